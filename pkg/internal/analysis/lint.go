package analysis

import (
	"cmp"
	"context"
	"slices"

	"github.com/seatrial-dev/seatrial/pkg/internal/compare"
	"github.com/seatrial-dev/seatrial/pkg/internal/finding"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/parallel"
	"github.com/seatrial-dev/seatrial/pkg/internal/policy"
	"github.com/seatrial-dev/seatrial/pkg/internal/tree"
	"github.com/seatrial-dev/seatrial/pkg/report"
)

// Lint returns the report of the work tree.
func (s *Session) Lint(ctx context.Context) (*report.Report, error) {
	var commit string
	accepted, err := s.readBaseline()
	if err == nil && s.Base != "" {
		commit, err = s.git.MergeBase(ctx, s.Base)
	}
	if err != nil {
		return nil, err
	}
	return s.remembered(commit, func() (*report.Report, error) { return s.lint(ctx, commit, accepted) })
}

func (s *Session) lint(ctx context.Context, commit string, accepted map[string]bool) (*report.Report, error) {
	s.pool.StartAhead()
	policy.CompileAhead()
	head, err := s.Expand(ctx)
	if err != nil {
		return nil, err
	}
	r := &report.Report{SchemaVersion: report.SchemaVersion, Units: s.units(head)}
	var v verdict
	if commit == "" {
		v, err = s.judge(ctx, head)
	} else {
		v, r.Base, err = s.judgeSince(ctx, commit, head)
	}
	if err != nil {
		return nil, err
	}
	v.found = slices.DeleteFunc(v.found, func(f finding.Found) bool {
		if accepted[f.Identity()] {
			v.suppressed = append(v.suppressed, f)
		}
		return accepted[f.Identity()]
	})
	r.Findings, r.Suppressed = s.fold(v.found), len(s.fold(v.suppressed))
	for _, rule := range head.rules.Rules() {
		if slices.ContainsFunc(r.Findings, func(f report.Finding) bool { return f.Rule == rule.ID }) {
			r.Rules = append(r.Rules, head.rules.Describe(rule.ID))
		}
	}
	return r, nil
}

// judgeSince keeps only the findings that the merge base does not have.
func (s *Session) judgeSince(ctx context.Context, commit string, head *World) (verdict, *report.Base, error) {
	snapshot, err := s.git.Snapshot(ctx, commit)
	if err != nil {
		return verdict{}, nil, err
	}
	defer func() { _ = snapshot.Close() }()
	// The base is judged under its own config, so that a change to the nodes, say, shows its faults.
	// One that cannot be judged has no findings, and so hides none.
	base := &World{}
	if c, err := s.readConfig(snapshot.Tree); err == nil {
		if expanded, err := s.expand(ctx, snapshot.Tree, c, head.rules); err == nil {
			base = expanded
		}
	}
	compare.Annotate(head.Clusters, base.Clusters)
	var fault error
	verdicts := parallel.Map([]*World{head, base}, 2, func(w *World) (v verdict) {
		if w == head {
			v, fault = s.judge(ctx, w)
		} else if w.Index != nil {
			v, _ = s.judge(ctx, w)
		}
		return v
	})
	v := verdicts[0]
	added, unchanged, fixed := compare.Findings(
		compare.Side{Clusters: head.Clusters, Found: v.found}, compare.Side{Clusters: base.Clusters, Found: verdicts[1].found}, s.git.Renames(ctx, commit),
	)
	stillThere := map[string]bool{}
	for _, f := range v.suppressed {
		stillThere[f.Identity()] = true
	}
	fixed = slices.DeleteFunc(fixed, func(f finding.Found) bool { return stillThere[f.Identity()] })
	v.found = added
	return v, &report.Base{Commit: commit, Fixed: len(s.fold(fixed)), Unchanged: len(s.fold(unchanged))}, cmp.Or(fault, ctx.Err())
}

// fold folds findings, and keeps those that touch the paths asked for.
func (s *Session) fold(found []finding.Found) []report.Finding {
	return slices.DeleteFunc(finding.Fold(found), func(f report.Finding) bool {
		return !s.asked(f.File) && !slices.ContainsFunc(f.Related, func(related report.Related) bool { return s.asked(related.File) })
	})
}

func (s *Session) asked(file string) bool {
	return len(s.Paths) == 0 || file != "" && slices.ContainsFunc(s.Paths, func(dir string) bool { return tree.Within(file, dir) })
}

func (s *Session) units(w *World) []report.Unit {
	rows, redact := []report.Unit{}, finding.Redactor(w.Clusters)
	for _, c := range w.Clusters {
		for _, unit := range c.Units {
			row := report.Unit{Kind: unit.Kind, Namespace: redact(unit.Namespace), Name: redact(unit.Name), Cluster: c.Name, Status: unit.Status, Reason: redact(unit.Reason)}
			files := slices.Concat(unit.Files, unit.Charts, []string{unit.Place.File})
			if unit.Release != nil {
				row.Chart = unit.Release.Pin.Dir
			}
			if unit.Declaration != nil {
				files = append(files, unit.Declaration.Origin.File)
			}
			inChart := slices.ContainsFunc(s.Paths, func(name string) bool { return row.Chart != "" && tree.Within(name, row.Chart) })
			if unit.Kind != model.Files && w.Selected(c.Name) && (inChart || slices.ContainsFunc(files, s.asked)) {
				rows = append(rows, row)
			}
		}
	}
	slices.SortStableFunc(rows, func(a, b report.Unit) int {
		return cmp.Or(cmp.Compare(a.Cluster, b.Cluster), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	return rows
}
