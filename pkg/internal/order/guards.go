package order

import (
	"context"
	"slices"
	"strings"

	"github.com/seatrial-dev/seatrial/pkg/internal/kube"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
)

// suppliersOf takes an API as templates ask for it: group/version, or group/version/Kind.
func (g *Graph) suppliersOf(unit *model.Unit, api string) (found []supply, preinstalled bool) {
	parts := append(strings.SplitN(api, "/", 3), "", "")
	group, version, kind := parts[0], parts[1], parts[2]
	if kube.IsBuiltin(group) || version == "" {
		return nil, false
	}
	found = slices.DeleteFunc(slices.Clone(g.supplies.kind(unit.Target, group, kind)), func(s supply) bool {
		return s.object != nil && !slices.Contains(s.object.CRD.Served, version)
	})
	return found, g.supplies.isPreinstalled(group, kind)
}

// ReadyAPIs lists the APIs that a unit's templates asked for in vain, and that it would in fact see.
func (g *Graph) ReadyAPIs(unit *model.Unit) []string {
	if unit.Release == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(unit.Release.Asked), func(api string) bool {
		found, preinstalled := g.suppliersOf(unit, api)
		return !preinstalled && !slices.ContainsFunc(found, func(s supply) bool {
			// Argo CD renders again whenever the cluster's APIs change.
			return s.unit.Bootstrapped || unit.Installer == model.ByArgo || s.unit != unit && g.before(s.vertex(), vertex{unit.ID, started})
		})
	})
}

// findGuards renders a chart again with the APIs that come too late, to see what it loses.
func (g *Graph) findGuards(ctx context.Context) {
	for _, unit := range g.cluster.Units {
		release := unit.Release
		if release == nil || release.Try == nil || unit.Installer != model.ByHelm {
			continue
		}
		late, providers := map[*model.Unit][]string{}, []*model.Unit{}
		for _, api := range release.Asked {
			found, _ := g.suppliersOf(unit, api)
			if found = slices.DeleteFunc(found, isOptional); len(found) > 0 {
				if late[found[0].unit] == nil {
					providers = append(providers, found[0].unit)
				}
				late[found[0].unit] = append(late[found[0].unit], api)
			}
		}
		for _, provider := range providers {
			guard := addGuard(unit, provider, late[provider][0], release.Try(ctx, late[provider], nil), unit.Objects)
			if guard != nil && provider != unit {
				guard.Edit = g.edit(unit, provider, false)
			}
		}
		if len(release.FromCRDs) > 0 && !unit.Waits {
			if guard := addGuard(unit, unit, release.FromCRDs[0], unit.Objects, release.Try(ctx, nil, release.FromCRDs)); guard != nil {
				guard.FromCRDs = true
			}
		}
	}
}

func addGuard(unit, provider *model.Unit, api string, with, without []*model.Object) *model.Guard {
	kept := map[[2]string]bool{}
	for _, o := range without {
		kept[[2]string{o.Kind, o.Name}] = true
	}
	var guard *model.Guard
	for _, o := range with {
		// Charts also test for their own CRDs in order not to install them twice; that drops no custom resource.
		if kept[[2]string{o.Kind, o.Name}] || !o.Custom {
			continue
		}
		// A hook of later events loses nothing: the API is there by then, and so is the hook.
		if !o.AtInstall() {
			if o.Unit == "" {
				unit.Add(o)
				unit.Release.Hooks = append(unit.Release.Hooks, o)
			}
			continue
		}
		if guard == nil {
			guard = &model.Guard{API: api, Provider: provider.ID, Place: unit.Release.GuardIn(o)}
			unit.Release.Guards = append(unit.Release.Guards, guard)
		}
		guard.Dropped = append(guard.Dropped, o.Kind+"/"+o.Name)
	}
	return guard
}
