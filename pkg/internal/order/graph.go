// Package order works out what comes before what in a cluster. Rendered units go in; what they need
// and no order sees to, the cycles, and the edits that would mend them are written into the model.
package order

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/dominikbraun/graph"

	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/tables"
)

// phase is a moment in a unit's life.
type phase int

const (
	// started: its CRDs and namespaces are in. Flux applies them, and Helm crds/, even if the rest fails.
	started phase = iota + 1
	applied
	ready
)

type vertex struct {
	unit  string
	phase phase
}

// dag has an edge from each moment to those that wait for it. It may have cycles, which are faults.
type dag struct {
	graph.Graph[vertex, vertex]
	// next keeps the edges in the order they were added, so that paths are the same from run to run.
	next map[vertex][]vertex
}

func newDAG() *dag {
	return &dag{graph.New(func(v vertex) vertex { return v }, graph.Directed()), map[vertex][]vertex{}}
}

// add ignores an edge that is there already, or that leads to no unit.
func (d *dag) add(from, to vertex, link *model.Link) {
	if d.AddEdge(from, to, graph.EdgeData(link)) == nil {
		d.next[from] = append(d.next[from], to)
	}
}

// search returns, for each vertex that can be reached, the one from which it is reached soonest.
func (d *dag) search(from vertex) map[vertex]vertex {
	via := map[vertex]vertex{}
	for queue := []vertex{from}; len(queue) > 0; queue = queue[1:] {
		for _, next := range d.next[queue[0]] {
			if _, seen := via[next]; !seen {
				via[next], queue = queue[0], append(queue, next)
			}
		}
	}
	return via
}

// chain returns the links by which to waits for from, starting at to. ok is false if it does not.
func (d *dag) chain(from, to vertex) (links []model.Link, ok bool) {
	via := d.search(from)
	if _, ok = via[to]; !ok {
		return nil, from == to
	}
	for at := to; ; at = via[at] {
		edge, _ := d.Edge(via[at], at)
		if link, _ := edge.Properties.Data.(*model.Link); link != nil {
			links = append(links, *link)
		}
		if via[at] == from {
			return links, true
		}
	}
}

// Graph is the order of one cluster.
type Graph struct {
	cluster *model.Cluster
	tables  *tables.Tables
	units   map[string]*model.Unit
	// declared holds the edges that the repository states. Once needs are known, implied also holds theirs.
	declared, implied *dag
	after             map[vertex]map[vertex]vertex
	supplies          *supplies
}

// New builds the graph of what the repository states.
func New(c *model.Cluster, t *tables.Tables) *Graph {
	g := &Graph{cluster: c, tables: t, units: map[string]*model.Unit{}, after: map[vertex]map[vertex]vertex{}}
	for _, unit := range c.Units {
		g.units[unit.ID] = unit
	}
	g.supplies = newSupplies(g)
	c.Order = g.links()
	g.declared = g.build()
	return g
}

func (g *Graph) links() (links []model.Link) {
	children := map[string][]*model.Unit{}
	for _, unit := range g.cluster.Units {
		children[unit.Parent] = append(children[unit.Parent], unit)
	}
	for _, unit := range g.cluster.Units {
		link := func(why, on string, place model.Place) {
			if g.units[on] != nil {
				links = append(links, model.Link{Unit: unit.ID, On: on, Why: why, Place: place})
			}
		}
		if !g.isAppliedByHand(unit) {
			link(model.Nested, unit.Parent, unit.Place)
		}
		for _, edge := range unit.DependsOn {
			if !edge.Weak {
				link(model.DependsOn, edge.ID, edge.Place)
			}
		}
		for _, id := range unit.After {
			link(model.DependsOn, id, unit.Place)
		}
		for _, id := range g.awaited(unit, children[unit.ID]) {
			link(model.Awaited, id, unit.WaitPlace)
		}
	}
	return links
}

// isAppliedByHand reports whether a unit is one that the root depends on and that is declared beside it.
// Whoever applies the root to an empty cluster applies that one too.
func (g *Graph) isAppliedByHand(unit *model.Unit) bool {
	root := g.units[unit.Parent]
	return root != nil && root.Parent == "" && root.Declaration != nil &&
		path.Dir(root.Declaration.Origin.File) == path.Dir(unit.Declaration.Origin.File) &&
		slices.ContainsFunc(root.DependsOn, func(edge *model.Edge) bool { return edge.ID == unit.ID })
}

// awaited lists the units that must be ready for this one to be.
func (g *Graph) awaited(unit *model.Unit, children []*model.Unit) (ids []string) {
	for _, check := range unit.HealthChecks {
		if g.units[check] != nil && check != unit.ID {
			ids = append(ids, check)
		}
	}
	for _, child := range children {
		// A check on a workload stands for the release that makes it, even one that could not be rendered.
		checked := slices.ContainsFunc(unit.HealthChecks, func(check string) bool {
			return g.units[check] == nil && (child.Incomplete || slices.ContainsFunc(child.Objects, func(o *model.Object) bool { return o.ID == check }))
		})
		if unit.AwaitsChildren || checked {
			ids = append(ids, child.ID)
		}
		child.Waits = child.Waits || checked && !child.Incomplete
	}
	return ids
}

func (g *Graph) build() *dag {
	d := newDAG()
	for _, unit := range g.cluster.Units {
		for _, p := range []phase{started, applied, ready} {
			_ = d.AddVertex(vertex{unit.ID, p}) // IDs are unique
			d.add(vertex{unit.ID, p - 1}, vertex{unit.ID, p}, nil)
		}
	}
	for i := range g.cluster.Order {
		switch link := &g.cluster.Order[i]; link.Why {
		case model.Nested:
			d.add(vertex{link.On, applied}, vertex{link.Unit, started}, link)
		case model.DependsOn:
			d.add(vertex{link.On, ready}, vertex{link.Unit, started}, link)
		case model.Awaited:
			d.add(vertex{link.On, ready}, vertex{link.Unit, ready}, link)
		}
	}
	for _, unit := range g.cluster.Units {
		for _, edge := range unit.DependsOn {
			// A readyExpr is mostly a stricter test than Ready, so it orders; but it may be laxer, so it closes no cycle.
			if edge.Weak && g.units[edge.ID] != nil && unit.Kind != model.ResourceSet {
				if _, closes := d.chain(vertex{unit.ID, started}, vertex{edge.ID, ready}); !closes {
					d.add(vertex{edge.ID, ready}, vertex{unit.ID, started}, &model.Link{Unit: unit.ID, On: edge.ID, Why: model.DependsOn, Place: edge.Place})
				}
			}
		}
	}
	return d
}

// before reports whether the repository sees to it that a has passed when b comes.
func (g *Graph) before(a, b vertex) bool {
	if a.phase <= applied && a.unit != b.unit && g.descends(g.units[b.unit], a.unit) {
		return true
	}
	if g.after[a] == nil {
		g.after[a] = g.declared.search(a)
	}
	_, reached := g.after[a][b]
	return reached
}

// lineage lists a unit and those above it.
func (g *Graph) lineage(unit *model.Unit) (units []*model.Unit) {
	for ; unit != nil; unit = g.units[unit.Parent] {
		units = append(units, unit)
	}
	return units
}

func (g *Graph) descends(unit *model.Unit, ancestor string) bool {
	for ; unit != nil && unit.ID != ancestor; unit = g.units[unit.Parent] {
	}
	return unit != nil
}

// Complete writes the facts about order into the cluster.
func (g *Graph) Complete(ctx context.Context) {
	c := g.cluster
	for _, unit := range c.Units {
		if unit.Incomplete && !unit.Sourceless() {
			c.Unseen = append(c.Unseen, unit.ID)
		}
	}
	g.supplies.define()
	c.Cycles = g.cycles()
	g.findNeeds()
	g.findWebhooks()
	g.findGuards(ctx)
	c.Duplicates = duplicates(c)
}

// cycles returns the shortest cycle through each link that is in one and not yet in one that was returned.
func (g *Graph) cycles() (cycles []model.Cycle) {
	components, _ := graph.StronglyConnectedComponents(g.declared.Graph) // fails only for undirected graphs
	var members []vertex
	for _, component := range components {
		if len(component) > 1 {
			members = append(members, component...)
		}
	}
	found, covered := map[string]model.Cycle{}, map[[2]string]bool{}
	slices.SortFunc(members, func(a, b vertex) int {
		return strings.Compare(a.unit+string(rune(a.phase)), b.unit+string(rune(b.phase)))
	})
	for _, from := range members {
		for _, to := range g.declared.next[from] {
			edge, _ := g.declared.Edge(from, to)
			link, _ := edge.Properties.Data.(*model.Link)
			if link == nil || link.Why != model.DependsOn || covered[[2]string{link.Unit, link.On}] {
				continue
			}
			if back, ok := g.declared.chain(to, from); ok {
				links := append([]model.Link{*link}, back...)
				least := 0
				for i, link := range links {
					if covered[[2]string{link.Unit, link.On}] = true; link.Why == model.DependsOn && link.Unit < links[least].Unit {
						least = i
					}
				}
				links = slices.Concat(links[least:], links[:least])
				found[links[0].Unit+" "+links[0].On+" "+link.Unit+" "+link.On] = model.Cycle{Links: links}
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(found)) {
		cycles = append(cycles, found[key])
	}
	return cycles
}
