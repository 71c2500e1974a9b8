// Package schema checks objects against Kubernetes' types and against the CRDs that the repository
// renders, and writes what they reject into the model.
package schema

import (
	"context"
	"runtime"
	"slices"

	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/memo"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/parallel"
	"github.com/seatrial-dev/seatrial/pkg/internal/sandbox"
)

// Checker checks each manifest once.
type Checker struct {
	Pool    *sandbox.Pool
	typed   memo.Map[*document.Manifest, []model.Violation]
	bundles memo.Map[*document.Manifest, *sandbox.Bundle]
}

// Check fills in the violations of every object. A chart that nothing deploys has no cluster to
// take CRDs from, so it borrows one from the others if they all agree on it.
func (c *Checker) Check(ctx context.Context, clusters []*model.Cluster) {
	var units []*model.Unit
	for _, cluster := range clusters {
		units = append(units, cluster.Units...)
	}
	lendable := map[[2]string]*model.Object{}
	for _, unit := range units {
		for _, o := range unit.Objects {
			if o.CRD == nil {
				continue
			}
			kind := [2]string{o.CRD.Group, o.CRD.Kind}
			if other, seen := lendable[kind]; !seen {
				lendable[kind] = o
			} else if other != nil && !slices.Equal(other.Manifest.Schema, o.Manifest.Schema) {
				lendable[kind] = nil
			}
		}
	}
	parallel.Each(units, 2*runtime.GOMAXPROCS(0), func(unit *model.Unit) {
		var crds []*model.Object
		resources := map[*model.Object][]*model.Object{}
		for _, o := range unit.Objects {
			o.Violations = c.typed.Must(o.Manifest, func() []model.Violation { return checkTyped(o) })
			crd := o.Definition
			if crd == nil && unit.Kind == model.LoneChart {
				crd = lendable[[2]string{o.Group, o.Kind}]
			}
			if crd != nil {
				if resources[crd] == nil {
					crds = append(crds, crd)
				}
				resources[crd] = append(resources[crd], o)
			} else if o.Custom {
				o.Violations = slices.Concat(o.Violations, checkFlux(o))
			}
		}
		for _, crd := range crds {
			c.checkCustom(ctx, crd, resources[crd])
		}
		traceToValues(unit)
	})
}

func (c *Checker) checkCustom(ctx context.Context, crd *model.Object, resources []*model.Object) {
	bundle := c.bundles.Must(crd.Manifest, func() *sandbox.Bundle {
		packed := crd.Manifest.Schema
		if packed == nil {
			packed = document.Pack([]byte(document.JSON(crd.Manifest.Body)))
		}
		return sandbox.NewBundle(map[string][]byte{crdFile: packed})
	})
	bodies := make([]document.Map, len(resources))
	for i, o := range resources {
		bodies[i] = document.Merge(o.Manifest.Body, document.Map{"metadata": nil}) // so that alike resources are checked once
	}
	found, _ := customTask.Run(ctx, c.Pool, bodies, bundle) // a schema that cannot be used rejects nothing
	for i, violations := range found {
		for _, violation := range violations {
			violation.Borrowed = resources[i].Definition == nil
			resources[i].Violations = append(slices.Clip(resources[i].Violations), violation)
		}
	}
}
