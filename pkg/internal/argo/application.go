// Package argo turns Argo CD's Applications and ApplicationSets into units, and renders them as its
// repo server would.
package argo

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"

	"github.com/seatrial-dev/seatrial/pkg/internal/deploy"
	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
)

// Group is Argo CD's API group, and Namespace where it is installed by default.
const (
	Group     = "argoproj.io"
	Namespace = "argocd"
)

const inCluster = "https://kubernetes.default.svc"

type fields = document.Map

// source is one source of an Application.
type source struct {
	fields
	at model.Place
}

func sourcesOf(o *model.Object) (sources []source) {
	for i, s := range o.Spec().Maps("sources") {
		sources = append(sources, source{s, o.At("spec", "sources", i)})
	}
	if single := o.Spec().Map("source"); sources == nil && single != nil {
		sources = []source{{single, o.At("spec", "source")}}
	}
	return sources
}

// Declare returns the step for an Application, or nil.
func Declare(o *model.Object) *deploy.Step {
	if !o.Is(Group, model.Application) {
		return nil
	}
	unit, spec := model.NewUnit(model.Application, model.ByArgo, o), o.Spec()
	options := spec.Strs("syncPolicy", "syncOptions")
	unit.Waits, unit.Retries, unit.WaitPlace = true, true, unit.Place
	unit.Prunes = spec.Bool("syncPolicy", "automated", "prune")
	unit.Forces = slices.Contains(options, "Replace=true") && slices.Contains(options, "Force=true")
	if target := cmp.Or(spec.Str("destination", "name"), spec.Str("destination", "server")); target != inCluster && target != "in-cluster" {
		unit.Target = target
	}
	if slices.Contains(options, "CreateNamespace=true") {
		unit.CreatesNamespace = spec.Str("destination", "namespace")
	}
	return &deploy.Step{
		Unit:   unit,
		Claims: func(*deploy.Env) []deploy.Claim { return Claims(o) },
		Render: func(ctx context.Context, env *deploy.Env) {
			for _, s := range sourcesOf(o) {
				renderSource(ctx, env, unit, s)
			}
			keepLastDuplicates(unit)
		},
	}
}

// Claims lists the paths that an Application wants from git repositories.
func Claims(o *model.Object) (claims []deploy.Claim) {
	for _, s := range sourcesOf(o) {
		if s.Str("path") != "" {
			claims = append(claims, deploy.Claim{URL: s.Str("repoURL"), Path: s.Str("path")})
		}
		for _, file := range s.Strs("helm", "valueFiles") {
			if ref, name, ok := referenced(o, file); ok {
				claims = append(claims, deploy.Claim{URL: ref.Str("repoURL"), Path: name})
			}
		}
	}
	return claims
}

func keepLastDuplicates(unit *model.Unit) {
	last := map[string]*model.Object{}
	for _, o := range unit.Objects {
		last[o.Group+"/"+o.ID] = o
	}
	unit.Objects = slices.DeleteFunc(unit.Objects, func(o *model.Object) bool {
		return last[o.Group+"/"+o.ID] != o && o.Body.Str("metadata", "name") != ""
	})
}

// OrderWaves puts each Application after its siblings of the wave before. Waves wait for an
// Application only if argocd-cm gives that kind a health check.
func OrderWaves(units []*model.Unit) {
	waves := map[string]map[int][]*model.Unit{}
	healthy := false
	for _, unit := range units {
		for _, o := range unit.Objects {
			healthy = healthy || o.Is("", "ConfigMap") && o.Name == "argocd-cm" &&
				o.Body.Get("data", "resource.customizations.health.argoproj.io_Application") != nil
		}
		if unit.Kind == model.Application && unit.Declaration.Origin.Within == nil {
			wave, _ := strconv.Atoi(unit.Declaration.Annotations.Str("argocd.argoproj.io/sync-wave"))
			if waves[unit.Parent] == nil {
				waves[unit.Parent] = map[int][]*model.Unit{}
			}
			waves[unit.Parent][wave] = append(waves[unit.Parent][wave], unit)
		}
	}
	if !healthy {
		return
	}
	for _, siblings := range waves {
		var before []string
		for _, wave := range slices.Sorted(maps.Keys(siblings)) {
			var ids []string
			for _, unit := range siblings[wave] {
				unit.After, ids = before, append(ids, unit.ID)
			}
			before = ids
		}
	}
}
