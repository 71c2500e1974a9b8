package compare

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/seatrial-dev/seatrial/pkg/internal/finding"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/report"
)

// clearer holds the units, by cluster and ID, that did not change but are better understood now: a
// unit of their cluster failed at the base, and so might have supplied anything, and no longer does.
func clearer(head, base []*model.Cluster) map[[2]string]bool {
	old, units := map[[2]string]*model.Unit{}, map[[2]string]bool{}
	for _, c := range base {
		for _, unit := range c.Units {
			old[[2]string{c.Name, unit.ID}] = unit
		}
	}
	for _, c := range head {
		mended := slices.ContainsFunc(c.Units, func(unit *model.Unit) bool {
			was := old[[2]string{c.Name, unit.ID}]
			return was != nil && was.Status == report.Failed && unit.Status != report.Failed
		})
		for _, unit := range c.Units {
			id := [2]string{c.Name, unit.ID}
			was := old[id]
			units[id] = mended && was != nil && was.Declaration != nil && unit.Declaration != nil && same(was.Declaration, unit.Declaration) && len(unit.Changes) == 0
		}
	}
	return units
}

// Side is a tree's clusters and findings.
type Side struct {
	Clusters []*model.Cluster
	Found    []finding.Found
}

// Findings splits those of the head into new and old ones, and returns those of the base that are gone.
// renames maps old paths to new.
func Findings(head, base Side, renames map[string]string) (added, unchanged, fixed []finding.Found) {
	rename, doubted, baseClusters := renamer(renames), clearer(head.Clusters, base.Clusters), map[string]bool{}
	for _, c := range base.Clusters {
		baseClusters[c.Name] = true
	}
	// A fault that spreads to another cluster, or gets worse, is new. One that a new cluster inherits is not.
	worst, anywhere, remaining := map[[2]string]report.Severity{}, map[string]report.Severity{}, map[string]bool{}
	for i := range base.Found {
		f := &base.Found[i]
		f.File, f.Unit, f.Key = rename(f.File), rename(f.Unit), rename(f.Key)
		id := f.Identity()
		if in := [2]string{id, f.Cluster}; f.Severity.AtLeast(worst[in]) {
			worst[in] = f.Severity
		}
		if f.Severity.AtLeast(anywhere[id]) {
			anywhere[id] = f.Severity
		}
	}
	for _, f := range head.Found {
		id := f.Identity()
		known := worst[[2]string{id, f.Cluster}]
		if remaining[id] = true; !baseClusters[f.Cluster] {
			known = anywhere[id]
		}
		if known.AtLeast(f.Severity) || doubted[[2]string{f.Cluster, f.Unit}] && (known != "" || f.Severity != report.Error) {
			unchanged = append(unchanged, f)
		} else {
			added = append(added, f)
		}
	}
	return added, unchanged, slices.DeleteFunc(base.Found, func(f finding.Found) bool { return remaining[f.Identity()] })
}

// renamer also moves a chart's directory, which is part of the name of a chart that nothing deploys.
func renamer(renames map[string]string) func(string) string {
	var pairs []string
	for _, old := range slices.Backward(slices.Sorted(maps.Keys(renames))) {
		if pairs = append(pairs, old, renames[old]); path.Base(old) == "Chart.yaml" {
			pairs = append(pairs, "Chart/"+path.Dir(old), "Chart/"+path.Dir(renames[old]))
		}
	}
	return strings.NewReplacer(pairs...).Replace
}
