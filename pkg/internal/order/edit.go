package order

import (
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
)

// edit finds the least change that has a provider ready before a consumer starts, or nil. dependsOn
// joins only units of one kind, so it may have to go on units above them, which must then wait.
// Each edit is added to the implied graph, so that no set of edits closes a cycle.
func (g *Graph) edit(consumer, provider *model.Unit, serving bool) *model.Edit {
	// An edge that is there already and only lacks a wait is the least change of all.
	for _, stated := range []bool{true, false} {
		for _, unit := range g.lineage(consumer) {
			for depth, on := range g.lineage(provider) {
				if g.descends(consumer, on.ID) || g.descends(provider, unit.ID) {
					continue
				}
				if stated && g.before(vertex{on.ID, ready}, vertex{unit.ID, started}) || !stated && canDepend(unit, on) {
					if edit := g.plan(unit, g.lineage(provider)[:depth+1], stated, serving); edit != nil {
						return edit
					}
				}
			}
		}
	}
	return nil
}

func canDepend(unit, on *model.Unit) bool {
	editable := unit.Kind == model.Adapted || unit.Declaration != nil && unit.Installer != model.ByArgo
	return editable && (unit.Kind == on.Kind || unit.Kind == model.ResourceSet && on.Declaration != nil)
}

// plan orders unit after the last of providers, each of which holds the one before it.
func (g *Graph) plan(unit *model.Unit, providers []*model.Unit, stated, serving bool) *model.Edit {
	implied, on := g.impliedDAG(), providers[len(providers)-1]
	edit := &model.Edit{}
	if !stated {
		edit.Unit, edit.On = unit.ID, on.ID
	}
	if serving && !providers[0].Waits {
		edit.Wait = []string{providers[0].ID}
	}
	later := implied.search(vertex{unit.ID, started})
	var edges [][2]vertex
	for i, provider := range providers {
		if _, closes := later[vertex{provider.ID, ready}]; closes {
			return nil
		}
		if i == 0 {
			continue
		}
		if child, parent := (vertex{providers[i-1].ID, ready}), (vertex{provider.ID, ready}); !g.before(child, parent) {
			if _, closes := implied.chain(parent, child); closes || provider.Installer != model.ByFlux || provider.Declaration == nil {
				return nil
			}
			edit.Wait, edges = append(edit.Wait, provider.ID), append(edges, [2]vertex{child, parent})
		}
	}
	if stated && edit.Wait == nil {
		return nil
	}
	for _, edge := range append(edges, [2]vertex{{on.ID, ready}, {unit.ID, started}}) {
		implied.add(edge[0], edge[1], nil)
	}
	return edit
}
