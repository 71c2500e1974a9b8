// Package finding shapes located results into a report's findings: it gives each an identity, keeps
// secrets out of it, and folds together those that have one cause.
package finding

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/report"
)

// Found is a finding in one cluster, or in none.
type Found struct {
	report.Finding
	Cluster string
	// Key tells it from the rule's other findings on the same object or unit.
	Key string
	// Annotated are the objects whose annotations can suppress it.
	Annotated []*model.Object
}

// Identity leaves out lines, files and wording, so that it survives edits and later releases.
// Baselines store it, so it must not change.
func (f Found) Identity() string {
	subject := f.Unit + "\x00" + f.Object
	if f.Unit == "" && f.Object == "" {
		subject = f.File
	}
	return fmt.Sprintf("%.10x", sha256.Sum256([]byte(f.Rule+"\x00"+subject+"\x00"+f.Key)))
}

// Fold makes one finding of those that have the same place and the same fix, and sorts the result.
func Fold(all []Found) []report.Finding {
	slices.SortStableFunc(all, func(a, b Found) int {
		return cmp.Or(
			cmp.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Fix, b.Fix), cmp.Compare(a.Severity, b.Severity),
			cmp.Compare(a.Message, b.Message), cmp.Compare(a.Unit, b.Unit), cmp.Compare(a.Object, b.Object), cmp.Compare(a.Cluster, b.Cluster), cmp.Compare(a.Key, b.Key),
		)
	})
	findings := []report.Finding{}
	for len(all) > 0 {
		first := all[0]
		folded, messages := first.Finding, map[string]bool{}
		folded.Fingerprint, folded.Clusters, folded.Related = first.Identity(), []string{}, []report.Related{}
		for ; len(all) > 0 && sameCause(all[0], first); all = all[1:] {
			if messages[all[0].Message] = true; all[0].Cluster != "" {
				folded.Clusters = append(folded.Clusters, all[0].Cluster)
			}
			for _, related := range all[0].Related {
				if !slices.ContainsFunc(folded.Related, func(known report.Related) bool { return known.Message == related.Message }) && all[0].Message == first.Message {
					folded.Related = append(folded.Related, related)
				}
			}
		}
		slices.Sort(folded.Clusters)
		if folded.Clusters = slices.Compact(folded.Clusters); len(messages) > 1 {
			folded.Message += fmt.Sprintf(" (and %d more like it)", len(messages)-1)
		}
		findings = append(findings, folded)
	}
	return findings
}

func sameCause(a, b Found) bool {
	return a.File == b.File && a.Line == b.Line && a.Rule == b.Rule && a.Severity == b.Severity && a.Fix == b.Fix && (a.Fix != "" || a.Message == b.Message)
}

// Map passes each text of a finding through edit.
func (f *Found) Map(edit func(string) string) {
	f.Message, f.Fix, f.Object, f.Unit, f.Key = edit(f.Message), edit(f.Fix), edit(f.Object), edit(f.Unit), edit(f.Key)
	if excerpt := edit(f.Excerpt); excerpt != f.Excerpt {
		f.Excerpt = "" // the span would be off
	}
	for i := range f.Related {
		f.Related[i].Message = strings.TrimSpace(edit(f.Related[i].Message))
	}
}
