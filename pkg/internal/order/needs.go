package order

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
)

// want is a need, with what could meet it.
type want struct {
	*model.Need
	unit *model.Unit
	// at is the moment that cannot come without it.
	at   vertex
	from []supply
}

func (g *Graph) findNeeds() {
	var wants []*want
	for _, unit := range g.cluster.Units {
		if !unit.Bootstrapped {
			wants = append(wants, g.wantsOf(unit)...)
		}
	}
	wants = slices.DeleteFunc(wants, g.isMet)
	if len(wants) == 0 {
		return
	}
	// With one supplier, a need is as binding as a dependsOn.
	implied := g.impliedDAG()
	for _, w := range wants {
		if len(w.from) == 1 && w.from[0].unit != w.unit && w.unit.Installer != model.ByArgo && !isOptional(w.from[0]) {
			implied.add(w.from[0].vertex(), w.at, &model.Link{Unit: w.unit.ID, On: w.from[0].unit.ID, Why: w.Type, What: w.What, Place: w.Place})
		}
	}
	// Edits add edges, so they come once every need is settled.
	for _, w := range slices.DeleteFunc(wants, func(w *want) bool { return !g.settle(w) }) {
		if w.unit.Needs = append(w.unit.Needs, w.Need); w.State == model.Unordered {
			w.Edit = g.edit(w.unit, g.units[w.Provider], false)
		}
	}
}

func (g *Graph) impliedDAG() *dag {
	if g.implied == nil {
		g.implied = g.build()
	}
	return g.implied
}

func isOptional(s supply) bool { return s.listed != nil && s.listed.Optional }

func (g *Graph) wantsOf(unit *model.Unit) (wants []*want) {
	byName := map[[2]string]*want{}
	add := func(kind, what string, o *model.Object, place model.Place, from []supply) {
		w := byName[[2]string{kind, what}]
		if w == nil {
			w = &want{Need: &model.Need{Type: kind, What: what, Place: place}, unit: unit, at: vertex{unit.ID, applied}, from: from}
			byName[[2]string{kind, what}], wants = w, append(wants, w)
		}
		w.Objects = append(w.Objects, o)
	}
	for _, o := range unit.Objects {
		if !o.AtInstall() {
			continue
		}
		if o.Custom && strings.Contains(o.Group, ".") && !document.IsUnknown(o.Group+o.Kind) && !g.supplies.isPreinstalled(o.Group, o.Kind) {
			add(model.NeedCRD, o.Group+"/"+o.Kind, o, o.At("kind"), g.supplies.kind(unit.Target, o.Group, o.Kind))
		}
		namespaced := !o.Custom || o.Definition != nil || strings.HasSuffix(o.Group, ".fluxcd.io")
		if namespaced && !g.namespaceIsThere(unit, o.Namespace) {
			place := o.At("metadata", "namespace")
			if unit.Declaration != nil && unit.Declaration.Spec().Str("targetNamespace") == o.Namespace {
				place = unit.Declaration.At("spec", "targetNamespace")
			}
			add(model.NeedNamespace, o.Namespace, o, place, g.supplies.namespaces[named{unit.Target, o.Namespace}])
		}
	}
	if release := unit.Release; release != nil && len(unit.Objects) == 0 && unit.Kind == model.HelmRelease && !g.namespaceIsThere(unit, release.Namespace) {
		need := &model.Need{Type: model.NeedNamespace, What: release.Namespace, Place: unit.Declaration.At("spec", "targetNamespace")}
		wants = append(wants, &want{need, unit, vertex{unit.ID, applied}, g.supplies.namespaces[named{unit.Target, release.Namespace}]})
	}
	for _, read := range unit.Reads {
		// What the root reads was there for it to start at all, and a key for decryption is always put in by hand.
		from := g.supplies.objects[named{"", read.ID}]
		if unit.Parent != "" && !read.Optional && from != nil && !g.rootReads(unit, read.ID) && (read.Role != "decryption" || !document.HoldsUnknown(from[0].object.Manifest.Body)) {
			wants = append(wants, &want{&model.Need{Type: read.Role, What: read.ID, Place: read.Place}, unit, vertex{unit.ID, started}, from})
		}
	}
	return wants
}

func (g *Graph) rootReads(unit *model.Unit, id string) bool {
	lineage := g.lineage(unit)
	root := lineage[len(lineage)-1]
	return slices.ContainsFunc(root.Reads, func(read *model.Read) bool { return read.ID == id }) ||
		root.Declaration == nil && strings.HasSuffix(id, "Repository/"+root.Namespace+"/"+root.Name)
}

func (g *Graph) namespaceIsThere(unit *model.Unit, namespace string) bool {
	matches := func(pattern string) bool {
		matched, _ := path.Match(pattern, namespace)
		return matched
	}
	// A unit's declaration was applied, so its namespace is there; if not, that is its parent's fault.
	for above := unit; above != nil; above = g.units[above.Parent] {
		holder := cmp.Or(g.units[above.Parent], &model.Unit{})
		if above.Namespace == namespace && above.Kind != model.Adapted && holder.Target == unit.Target {
			return true
		}
	}
	return namespace == "" || document.IsUnknown(namespace) ||
		slices.ContainsFunc(g.tables.SystemNamespaces, matches) || slices.ContainsFunc(g.cluster.Preinstalled.Namespaces, matches)
}

// isMet reports whether the repository sees to a need, as far as can be told.
func (g *Graph) isMet(w *want) bool {
	start := vertex{w.unit.ID, started}
	for _, s := range w.from {
		switch {
		case s.unit.Bootstrapped || s.unit != w.unit && g.before(s.vertex(), start):
			return true
		case s.unit != w.unit || w.at == start:
		case w.Type == model.NeedNamespace || w.unit.Installer != model.ByHelm:
			return true
		case s.object != nil && s.object.FromCRDs, s.listed != nil && (s.listed.Optional || !s.listed.Runtime && !s.listed.Templated):
			return true
		}
	}
	return w.at != start && slices.ContainsFunc(g.supplies.wildcards, func(unit *model.Unit) bool {
		return unit.Target == w.unit.Target && (unit == w.unit || g.before(vertex{unit.ID, started}, start))
	})
}

// settle decides how a need that is not met stands. It returns false if there is nothing to tell.
func (g *Graph) settle(w *want) bool {
	group, _, _ := strings.Cut(w.What, "/")
	from := slices.DeleteFunc(slices.Clone(w.from), isOptional)
	if len(from) == 0 {
		w.State = model.Absent
		return len(w.from) == 0 && (w.Type != model.NeedCRD || !g.supplies.mayBeThere(w.unit.Target, group))
	}
	// The unit's own supply decides; then one that it does not block.
	rank := func(s supply) (int, []model.Link) {
		if s.unit == w.unit {
			return 0, nil
		}
		if chain, blocked := g.implied.chain(w.at, s.vertex()); blocked && w.unit.Installer != model.ByArgo {
			return 2, chain
		}
		return 1, nil
	}
	best := slices.MinFunc(from, func(a, b supply) int {
		rankA, _ := rank(a)
		rankB, _ := rank(b)
		return cmp.Compare(rankA, rankB)
	})
	state, chain := rank(best)
	w.State, w.Chain = []string{model.Own, model.Unordered, model.Blocked}[state], chain
	w.Provider, w.Supply, w.Listed = best.unit.ID, best.object, best.listed != nil
	w.Runtime = best.listed != nil && best.listed.Runtime
	isRead := w.at.phase == started
	if isRead && w.State == model.Own {
		w.State = model.Blocked
	}
	if w.State == model.Blocked {
		return len(from) == len(w.from) // else an optional supplier may yet do
	}
	return !isRead // what is read comes in time by itself
}
