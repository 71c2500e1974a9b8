package compare

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/seatrial-dev/seatrial/pkg/internal/finding"
	"github.com/seatrial-dev/seatrial/pkg/report"
)

// Findings splits those of the head into new and old ones, and returns those of the base that are gone.
// renames maps old paths to new; baseClusters holds the names of the base's clusters.
func Findings(head, base []finding.Found, renames map[string]string, baseClusters map[string]bool) (added, unchanged, fixed []finding.Found) {
	rename := renamer(renames)
	// A fault that spreads to another cluster, or gets worse, is new. One that a new cluster inherits is not.
	worst, anywhere, remaining := map[[2]string]report.Severity{}, map[string]report.Severity{}, map[string]bool{}
	for i := range base {
		f := &base[i]
		f.File, f.Unit, f.Key = rename(f.File), rename(f.Unit), rename(f.Key)
		id := f.Identity()
		if in := [2]string{id, f.Cluster}; f.Severity.AtLeast(worst[in]) {
			worst[in] = f.Severity
		}
		if f.Severity.AtLeast(anywhere[id]) {
			anywhere[id] = f.Severity
		}
	}
	for _, f := range head {
		id := f.Identity()
		known := worst[[2]string{id, f.Cluster}]
		if remaining[id] = true; !baseClusters[f.Cluster] {
			known = anywhere[id]
		}
		if known.AtLeast(f.Severity) {
			unchanged = append(unchanged, f)
		} else {
			added = append(added, f)
		}
	}
	return added, unchanged, slices.DeleteFunc(base, func(f finding.Found) bool { return remaining[f.Identity()] })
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
