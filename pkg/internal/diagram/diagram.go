// Package diagram draws the order of clusters: as install waves, or in Mermaid, DOT or JSON.
package diagram

import (
	"cmp"
	"slices"

	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/report"
)

// Cluster is the graph of one cluster.
type Cluster struct {
	Name  string `json:"name"`
	Units []Unit `json:"units"`
	Edges []Edge `json:"edges"`
}

// Unit is a vertex. Its wave is one past the latest of all that it starts after; 0 if it never starts.
type Unit struct {
	ID     string        `json:"id"`
	Wave   int           `json:"wave"`
	Status report.Status `json:"status"`
}

// Edge leads from a unit to one that comes after it.
type Edge struct {
	From string `json:"from"`
	To   string `json:"to"`
	// Type is dependsOn, nested, missing for one that should be added, or dangling for one from no unit.
	Type string `json:"type"`
	// For is what a missing edge would bring in time.
	For   string `json:"for,omitempty"`
	Cycle bool   `json:"cycle,omitempty"`
}

const (
	missing  = "missing"
	dangling = "dangling"
)

// Of makes the graph of a cluster.
func Of(c *model.Cluster) Cluster {
	g := Cluster{Name: c.Name, Units: []Unit{}, Edges: []Edge{}}
	inCycle, exists := map[[2]string]bool{}, map[string]bool{}
	for _, cycle := range c.Cycles {
		for _, link := range cycle.Links {
			inCycle[[2]string{link.On, link.Unit}] = true
		}
	}
	for _, unit := range c.Units {
		exists[unit.ID] = true
	}
	for _, unit := range c.Units {
		for _, edge := range unit.DependsOn {
			if !exists[edge.ID] && unit.Kind != model.ResourceSet {
				g.Edges = append(g.Edges, Edge{From: edge.ID, To: unit.ID, Type: dangling})
			}
		}
		for _, need := range unit.Needs {
			if need.State == model.Unordered || need.State == model.Blocked {
				g.Edges = append(g.Edges, Edge{From: need.Provider, To: unit.ID, Type: missing, For: need.What, Cycle: need.State == model.Blocked})
			}
			for _, link := range need.Chain {
				inCycle[[2]string{link.On, link.Unit}] = true
			}
		}
	}
	for _, link := range c.Order {
		if link.Why != model.Awaited {
			g.Edges = append(g.Edges, Edge{From: link.On, To: link.Unit, Type: link.Why, Cycle: inCycle[[2]string{link.On, link.Unit}]})
		}
	}
	slices.SortStableFunc(g.Edges, func(a, b Edge) int {
		return cmp.Or(cmp.Compare(a.To, b.To), cmp.Compare(a.From, b.From), cmp.Compare(a.Type, b.Type))
	})
	g.Edges = slices.CompactFunc(g.Edges, func(a, b Edge) bool { return a.From == b.From && a.To == b.To && a.Type == b.Type })
	waves := newWaves(c, g.Edges)
	for _, unit := range c.Units {
		g.Units = append(g.Units, Unit{ID: unit.ID, Wave: max(waves.start(unit.ID), 0), Status: unit.Status})
	}
	slices.SortFunc(g.Units, func(a, b Unit) int {
		return cmp.Or(cmp.Compare(uint(a.Wave-1), uint(b.Wave-1)), cmp.Compare(a.ID, b.ID))
	})
	return g
}

const never = -1

type waves struct {
	links          map[string][]model.Link
	starts, readys map[string]int
}

func newWaves(c *model.Cluster, edges []Edge) *waves {
	w := &waves{map[string][]model.Link{}, map[string]int{}, map[string]int{}}
	for _, link := range c.Order {
		w.links[link.Unit] = append(w.links[link.Unit], link)
	}
	for _, edge := range edges {
		if edge.Type == dangling {
			w.starts[edge.To] = never
		}
	}
	return w
}

// latest returns the latest of first and of what each link gives. A unit that is met again on the
// way is in a cycle, and still counts as never.
func (w *waves) latest(id string, known map[string]int, first func() int, of func(model.Link) int) int {
	if wave, ok := known[id]; ok {
		return wave
	}
	known[id] = never
	all := []int{first()}
	for _, link := range w.links[id] {
		all = append(all, of(link))
	}
	if !slices.Contains(all, never) {
		known[id] = slices.Max(all)
	}
	return known[id]
}

func (w *waves) start(id string) int {
	return w.latest(id, w.starts, func() int { return 1 }, func(link model.Link) int {
		wave := 0
		switch link.Why {
		case model.Nested:
			wave = w.start(link.On)
		case model.DependsOn:
			wave = w.ready(link.On)
		}
		if wave == never {
			return never
		}
		return wave + 1
	})
}

func (w *waves) ready(id string) int {
	return w.latest(id, w.readys, func() int { return w.start(id) }, func(link model.Link) int {
		if link.Why == model.Awaited {
			return w.ready(link.On)
		}
		return 0
	})
}
