package analysis

import (
	"context"
	"fmt"
	"runtime"
	"slices"

	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/finding"
	"github.com/seatrial-dev/seatrial/pkg/internal/inventory"
	"github.com/seatrial-dev/seatrial/pkg/internal/locate"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/parallel"
	"github.com/seatrial-dev/seatrial/pkg/internal/policy"
	"github.com/seatrial-dev/seatrial/pkg/internal/schema"
	"github.com/seatrial-dev/seatrial/pkg/internal/suppress"
	"github.com/seatrial-dev/seatrial/pkg/report"
)

// judge evaluates the rules on one world.
type judge struct {
	*World
	files    *locate.Files
	locators map[string]*locate.Locator
}

// verdict holds a world's findings, and those that it suppresses.
type verdict struct{ found, suppressed []finding.Found }

func (s *Session) judge(ctx context.Context, w *World) (verdict, error) {
	rules := w.rules
	j := &judge{World: w, files: &locate.Files{Repo: w.Repo}, locators: map[string]*locate.Locator{}}
	for _, c := range w.Clusters {
		if file := w.Config.Cluster(c.Name).ExpectedGraph; file != "" && w.Entries[c.Name] {
			var err error
			if c.ExpectedOrder, err = inventory.ExpectedOrder(w.Repo, file); err != nil {
				return verdict{}, fmt.Errorf("%s:%d: the expectedGraph file: %w", file, document.LineOf(err), err)
			}
		}
		j.locators[c.Name] = j.files.In(c)
	}
	(&schema.Checker{Pool: s.pool}).Check(ctx, w.Clusters)
	results := j.evaluate(ctx)
	suppressions := suppress.New(w.Index, j.files, s.today, rules.Has)
	var v verdict
	all := j.locate(ctx, results)
	j.readAnnotations(ctx, suppressions)
	for _, f := range all {
		if suppressions.Covers(f) {
			v.suppressed = append(v.suppressed, f)
		} else {
			v.found = append(v.found, f)
		}
	}
	run := &model.Run{Failures: w.failures, Complete: !slices.ContainsFunc(w.Clusters, func(c *model.Cluster) bool { return len(c.Unseen) > 0 })}
	if !w.Partial && w.Selected("") {
		run.Suppressions = slices.DeleteFunc(suppressions.All, func(one *model.Suppression) bool {
			return slices.ContainsFunc(one.Rules, func(id string) bool { return rules.Off[id] })
		})
	}
	last, _ := rules.Evaluate(ctx, policy.RunScope, model.Input{Run: run})
	unselected := func(f finding.Found) bool { return !w.Selected(f.Cluster) || w.Config.Excludes(f.File) }
	v.found = append(slices.DeleteFunc(v.found, unselected), j.locate(ctx, last)...)
	v.suppressed = slices.DeleteFunc(v.suppressed, unselected)
	return v, ctx.Err()
}

// evaluate runs the rules on each cluster, and on the repository.
func (j *judge) evaluate(ctx context.Context) (all []policy.Result) {
	type outcome struct {
		results  []policy.Result
		failures []model.Problem
	}
	outcomes := parallel.Map(append(slices.Clone(j.Clusters), nil), runtime.GOMAXPROCS(0), func(c *model.Cluster) (o outcome) {
		if c == nil {
			o.results, o.failures = j.rules.Evaluate(ctx, policy.RepositoryScope, model.Input{Repository: inventory.Take(j.Index, j.Clusters, j.rules.HasUserRules())})
			return o
		}
		units := map[string]*model.Unit{}
		for _, unit := range c.Units {
			units[unit.ID] = unit
		}
		o.results, o.failures = j.rules.Evaluate(ctx, policy.ClusterScope, model.Input{Cluster: c, Units: units})
		for i := range o.results {
			o.results[i].Cluster = c.Name
		}
		return o
	})
	for _, o := range outcomes {
		all, j.failures = append(all, o.results...), append(j.failures, o.failures...)
	}
	return all
}

func (j *judge) locator(cluster string) *locate.Locator {
	if l := j.locators[cluster]; l != nil {
		return l
	}
	return j.files.In(nil)
}

func (j *judge) locate(ctx context.Context, results []policy.Result) []finding.Found {
	for _, result := range results {
		l := j.locator(result.Cluster)
		l.Expect(result.Place)
		for _, related := range result.Related {
			l.Expect(related.Place)
		}
	}
	redact := finding.Redactor(j.Clusters)
	return parallel.Map(results, 2*runtime.GOMAXPROCS(0), func(result policy.Result) finding.Found {
		l := j.locator(result.Cluster)
		at := j.position(ctx, l, result)
		f := finding.Found{Cluster: result.Cluster, Key: result.Key, Annotated: annotated(l, result), Finding: report.Finding{
			Rule: result.Rule, Severity: j.rules.severity(result), Message: result.Message, Fix: result.Fix, Object: result.Object, Unit: result.Unit,
			File: at.File, Line: at.Line, Column: at.Column, EndColumn: at.EndColumn, Excerpt: at.Excerpt,
		}}
		if result.Shared {
			f.Cluster = ""
		}
		for _, related := range result.Related {
			if other := l.Find(ctx, related.Place); other.File != "" && (other.File != at.File || other.Line != at.Line) {
				f.Related = append(f.Related, report.Related{File: other.File, Line: other.Line, Message: related.Message})
			}
		}
		f.Map(redact)
		return f
	})
}

// position falls back to the finding's unit and those above it, then to any file, as every finding needs one.
func (j *judge) position(ctx context.Context, l *locate.Locator, result policy.Result) locate.Position {
	places := []model.Place{result.Place}
	for unit := l.Unit(result.Unit); unit != nil; unit = l.Unit(unit.Parent) {
		places = append(places, unit.Place)
	}
	places = append(places, model.Place{File: j.Config.File})
	for _, name := range j.Repo.Paths()[:min(len(j.Repo.Paths()), 20)] {
		places = append(places, model.Place{File: name})
	}
	for _, place := range places {
		if at := l.Find(ctx, place); at.File != "" {
			return at
		}
	}
	return locate.Position{File: ".", Line: 1}
}

// annotated lists the objects whose annotations speak for a finding.
func annotated(l *locate.Locator, result policy.Result) (objects []*model.Object) {
	if o := l.Object(result.Place.Object); o != nil {
		objects = append(objects, o)
	}
	if unit := l.Unit(result.Unit); unit != nil {
		for _, o := range unit.Objects {
			if o.ID == result.Object {
				objects = append(objects, o)
			}
		}
		objects = append(objects, unit.Declaration)
	}
	return objects
}

func (j *judge) readAnnotations(ctx context.Context, suppressions *suppress.Set) {
	for _, c := range j.Clusters {
		for _, o := range j.locators[c.Name].Annotated(suppress.Annotation) {
			at := j.locators[c.Name].Find(ctx, o.At("metadata", "annotations", suppress.Annotation))
			suppressions.Annotate(o, model.Place{File: at.File, Line: at.Line})
		}
	}
}
