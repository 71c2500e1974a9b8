// Package expand turns entry points into clusters: it renders each unit, and then the units that it yields.
package expand

import (
	"cmp"
	"context"
	"path"
	"slices"

	"github.com/seatrial-dev/seatrial/pkg/internal/argo"
	"github.com/seatrial-dev/seatrial/pkg/internal/deploy"
	"github.com/seatrial-dev/seatrial/pkg/internal/discover"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/parallel"
)

// Start is an entry point, with the releases that an adapter declares for it.
type Start struct {
	*discover.Entry
	Releases []Adapted
}

// concurrentClusters is above the number of workers, so that a chart is loaded once for several clusters.
const concurrentClusters = 8

// Clusters expands each start.
func Clusters(ctx context.Context, w *deploy.Workspace, starts []Start) []*model.Cluster {
	return parallel.Map(starts, concurrentClusters, func(start Start) *model.Cluster { return cluster(ctx, w, start) })
}

// Rest expands the charts that the given clusters do not deploy. One that declares units begins a
// cluster for each of its values files; the others share the cluster with no name.
func Rest(ctx context.Context, index *discover.Index, known []*model.Cluster) []*model.Cluster {
	used, untainted := chartsUsed(known), index.Untainted()
	var starts []Start
	for _, entry := range index.Installable() {
		if used[entry.Dir] || !index.Yields(entry) {
			continue
		}
		for _, lone := range index.Variants(entry) {
			name := entry.Dir
			if lone.Variant != "" {
				name += ":" + lone.Variant
			}
			starts = append(starts, Start{Entry: &discover.Entry{Name: name, Dir: entry.Dir, Root: ".", Charts: []discover.Lone{lone}, Open: true, Untainted: untainted}})
		}
	}
	clusters := withoutNested(starts, Clusters(ctx, index.Workspace, starts))
	used = chartsUsed(slices.Concat(known, clusters))
	var undecided []*model.Unit
	for _, c := range slices.Concat(known, clusters) {
		undecided = append(undecided, slices.DeleteFunc(slices.Clone(c.Units), func(unit *model.Unit) bool { return unit.MayDeploy == nil })...)
	}
	rest := &discover.Entry{Dir: ".", Root: ".", Open: true, Untainted: untainted}
	for _, entry := range index.Installable() {
		if !used[entry.Dir] && !index.Yields(entry) {
			for _, lone := range index.Variants(entry) {
				lone.ByArgo = slices.ContainsFunc(undecided, func(unit *model.Unit) bool { return argo.MayDeploy(unit, entry.Dir) })
				rest.Charts = append(rest.Charts, lone)
			}
		}
	}
	if len(rest.Charts) > 0 {
		clusters = append(clusters, cluster(ctx, index.Workspace, Start{Entry: rest}))
	}
	return clusters
}

func chartsUsed(clusters []*model.Cluster) map[string]bool {
	used := map[string]bool{}
	for _, c := range clusters {
		for _, unit := range c.Units {
			for _, dir := range unit.Charts {
				used[dir] = true
			}
		}
	}
	return used
}

// withoutNested drops the clusters whose chart turns out to be deployed, in the same way, by another of them.
func withoutNested(starts []Start, clusters []*model.Cluster) (kept []*model.Cluster) {
	deployedBy := map[string]int{}
	for i, c := range clusters {
		for _, unit := range c.Units {
			if unit.Release == nil || unit.Release.Pin.Dir == starts[i].Dir || unit.Release.Pin.Dir == "" {
				continue
			}
			deployedBy[unit.Release.Pin.Dir] = i
			for _, layer := range unit.Release.Layers {
				if layer.Place.File != "" && layer.Place.File != path.Join(unit.Release.Pin.Dir, "values.yaml") {
					deployedBy[layer.Place.File] = i
				}
			}
		}
	}
	for i, c := range clusters {
		lone := starts[i].Charts[0]
		by, nested := deployedBy[cmp.Or(lone.File, lone.Path)]
		// Of two charts that deploy each other, the first stays.
		if !nested || by > i && chartsUsed(clusters[i : i+1])[starts[by].Dir] {
			kept = append(kept, c)
		}
	}
	return kept
}
