package analysis

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/seatrial-dev/seatrial/pkg/internal/chart"
	"github.com/seatrial-dev/seatrial/pkg/internal/config"
	"github.com/seatrial-dev/seatrial/pkg/internal/deploy"
	"github.com/seatrial-dev/seatrial/pkg/internal/discover"
	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/expand"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/policy"
	"github.com/seatrial-dev/seatrial/pkg/internal/tables"
	"github.com/seatrial-dev/seatrial/pkg/internal/tree"
)

// World is one tree, expanded.
type World struct {
	*discover.Index
	Clusters []*model.Cluster
	// Entries holds the names of the clusters that begin at an entry point; Partial is set when only some were expanded.
	Entries  map[string]bool
	Partial  bool
	rules    *Rules
	failures []model.Problem
	selected []string
}

// Selected reports whether --cluster asks for a cluster, or with "" for what belongs to none.
func (w *World) Selected(name string) bool {
	return len(w.selected) == 0 || slices.Contains(w.selected, name) || !w.Entries[name] && slices.Contains(w.selected, config.Rest)
}

func (s *Session) index(t *tree.Tree, c *config.Config) *discover.Index {
	return discover.NewIndex(&deploy.Workspace{
		Repo: t, Config: c, Tables: tables.Builtin().With(c.Providers, c.Operators), Pool: s.pool, Fetch: s.fetch, Remotes: s.remotes,
		Charts: &chart.Loader{Catalog: chart.NewCatalog(t, c), Repo: t, Fetch: s.fetch}, Kustomize: s.builder(),
	})
}

// Entries returns the entry points of the work tree.
func (s *Session) Entries(ctx context.Context) ([]*discover.Entry, error) {
	return s.index(s.disk.Tree, s.config).Entries(ctx)
}

// Expand expands the work tree.
func (s *Session) Expand(ctx context.Context) (*World, error) {
	rules, err := s.Rules(ctx)
	if err != nil {
		return nil, err
	}
	w, err := s.expand(ctx, s.disk.Tree, s.config, rules)
	if err != nil {
		return nil, err
	}
	names := []string{config.Rest}
	for _, c := range w.Clusters {
		if c.Name != "" {
			names = append(names, c.Name)
		}
	}
	for _, name := range s.Clusters {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("there is no cluster named %q; there are: %s", name, strings.Join(names, ", "))
		}
	}
	for _, cluster := range s.config.Clusters {
		// An entry without settings may be there for Argo CD's cluster generator.
		hasSettings := !reflect.ValueOf(cluster.Settings).IsZero() || cluster.SourceRoot != ""
		if hasSettings && !w.Partial && !slices.Contains(names, cluster.Name) {
			return nil, fmt.Errorf("%s: cluster %q has settings but no paths, and was not found; there are: %s", s.config.Name, cluster.Name, strings.Join(names, ", "))
		}
	}
	return w, nil
}

func (s *Session) expand(ctx context.Context, t *tree.Tree, c *config.Config, rules *Rules) (*World, error) {
	w := &World{Index: s.index(t, c), Entries: map[string]bool{}, rules: rules, selected: s.Clusters}
	entries, err := w.Index.Entries(ctx)
	if err != nil {
		return nil, err
	}
	var starts []expand.Start
	for _, entry := range entries {
		starts = append(starts, expand.Start{Entry: entry})
	}
	starts = w.adapt(ctx, rules.Engine, starts)
	for _, start := range starts {
		w.Entries[start.Name] = true
	}
	// Whether a chart is deployed shows only once all entry points are expanded.
	if w.Partial = len(s.Clusters) > 0 && !slices.ContainsFunc(s.Clusters, func(name string) bool { return !w.Entries[name] }); w.Partial {
		starts = slices.DeleteFunc(starts, func(start expand.Start) bool { return !w.Selected(start.Name) })
	}
	if w.Clusters = expand.Clusters(ctx, w.Workspace, starts); !w.Partial {
		w.Clusters = append(w.Clusters, expand.Rest(ctx, w.Index, w.Clusters)...)
	}
	return w, ctx.Err()
}

// adapt adds each adapter's releases to the cluster that they name, or to one named after the adapter.
func (w *World) adapt(ctx context.Context, engine *policy.Engine, starts []expand.Start) []expand.Start {
	for _, adapter := range engine.Adapters() {
		documents := w.documentsFor(adapter)
		if len(documents) == 0 {
			continue
		}
		var releases []expand.Adapted
		if err := engine.Adapt(ctx, adapter, documents, &releases); err != nil {
			w.failures = append(w.failures, model.Problem{
				Message: fmt.Sprintf("adapter %s was stopped: %v", adapter.ID, err), Place: model.Place{File: cmp.Or(adapter.File, documents[0].File)},
			})
		}
		slices.SortStableFunc(releases, func(a, b expand.Adapted) int { return cmp.Compare(a.Name, b.Name) })
		for _, release := range releases {
			name := cmp.Or(release.Cluster, adapter.ID)
			i := slices.IndexFunc(starts, func(start expand.Start) bool { return start.Name == name })
			if i < 0 {
				i, starts = len(starts), append(starts, expand.Start{Entry: &discover.Entry{Name: name, Dir: ".", Root: ".", Untainted: w.Untainted()}})
			}
			if release.Place.File == "" {
				release.Place.File = documents[0].File
			}
			starts[i].Releases = append(starts[i].Releases, release)
		}
	}
	return starts
}

func (w *World) documentsFor(adapter policy.Rule) (documents []policy.Document) {
	files := map[string]bool{}
	for _, kind := range adapter.Kinds {
		for _, name := range w.Kinds[kind] {
			files[name] = !discover.IsSample(name)
		}
	}
	for _, glob := range adapter.Files {
		for _, name := range w.Repo.Paths() {
			files[name] = files[name] || doublestar.MatchUnvalidated(glob, name) && !w.Config.Excludes(name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if !files[name] {
			continue
		}
		text, _ := w.Repo.Text(name)
		for _, doc := range document.Split(text) {
			content, err := doc.Decode()
			if err != nil {
				w.failures = append(w.failures, model.Problem{
					Message: fmt.Sprintf("adapter %s cannot read %s: %v", adapter.ID, name, err), Place: model.Place{File: name, Line: document.LineOf(err)},
				})
			} else if document.AsMap(content) != nil {
				documents = append(documents, policy.Document{File: name, Line: doc.Line, Content: document.AsMap(content)})
			}
		}
	}
	return documents
}
