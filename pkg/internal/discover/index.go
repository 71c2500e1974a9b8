// Package discover finds where a repository's clusters begin. The tree and the config go in; entry
// points come out. It follows references, because many files that look like a release are patches or dead.
package discover

import (
	"context"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/seatrial-dev/seatrial/pkg/internal/deploy"
	"github.com/seatrial-dev/seatrial/pkg/internal/kustomize"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/parallel"
	"github.com/seatrial-dev/seatrial/pkg/internal/tree"
)

// Index says, from a glance at each YAML file, which may matter.
type Index struct {
	*deploy.Workspace
	// Kinds maps each kind to the files, other than templates, that seem to hold one.
	Kinds map[string][]string
	// Deployers lists the files outside charts that seem to declare a unit.
	Deployers []string
	// Listings lists the kustomization files outside charts.
	Listings []string
	// Suppressing lists the files that mention a suppression comment.
	Suppressing []string
	// yielding holds the directories of charts whose templates seem to declare units.
	yielding map[string]bool
	// named holds the paths that those templates name.
	named   map[string]bool
	facts   []stated
	scripts func() []script
}

// SuppressionMark starts a suppression comment.
const SuppressionMark = "seatrial:ignore"

// NewIndex reads each YAML file and template once.
func NewIndex(w *deploy.Workspace) *Index {
	x := &Index{Workspace: w, Kinds: map[string][]string{}, yielding: map[string]bool{}, named: map[string]bool{}}
	x.scripts = sync.OnceValue(x.readScripts)
	names := slices.DeleteFunc(slices.Clone(w.Repo.Paths()), func(name string) bool { return !x.mayMatter(name) })
	for i, seen := range parallel.Map(names, runtime.GOMAXPROCS(0), x.glanceAt) {
		x.add(names[i], seen)
	}
	return x
}

func (x *Index) add(name string, seen glance) {
	x.facts = append(x.facts, seen.facts...)
	if seen.suppresses {
		x.Suppressing = append(x.Suppressing, name)
	}
	switch {
	case seen.isTemplate && seen.declares:
		x.yielding[seen.chartDir] = true
		for _, named := range seen.paths {
			x.named[named] = true
		}
	case seen.chartDir != "" && seen.chartDir != "." || seen.isTemplate || seen.isSnapshot:
	case kustomize.IsListing(name):
		x.Listings = append(x.Listings, name)
	case seen.declares:
		x.Deployers = append(x.Deployers, name)
	}
	for _, kind := range seen.kinds {
		x.Kinds[kind] = append(x.Kinds[kind], name)
	}
}

func (x *Index) mayMatter(name string) bool {
	if !tree.IsYAML(name) && path.Ext(name) != ".tpl" && !kustomize.IsListing(name) || x.Config.Excludes(name) || isHidden(name) {
		return false
	}
	chart := x.Charts.Catalog.Holding(name)
	return chart == nil || !chart.Vendored && !tree.Within(name, path.Join(chart.Dir, "crds"))
}

func isHidden(name string) bool {
	return strings.Contains("/"+path.Dir(name), "/.") && path.Dir(name) != "."
}

// objectsIn returns the objects of a file as they are written.
func (x *Index) objectsIn(name string) (objects []*model.Object) {
	for _, entry := range x.Kustomize.Manifests.Read(x.Repo, name, x.Kustomize.Whole).Entries {
		objects = append(objects, entry.Object(""))
	}
	return objects
}

// Units returns the declarations of units in a file, leaving out those that are only patches.
func (x *Index) Units(name string) []*model.Object {
	if _, found := slices.BinarySearch(x.Deployers, name); !found {
		return nil
	}
	return slices.DeleteFunc(x.objectsIn(name), func(o *model.Object) bool {
		spec := o.Spec()
		complete := spec["sourceRef"] != nil || spec.Get("chart", "spec", "sourceRef") != nil || spec["chartRef"] != nil ||
			spec["destination"] != nil || spec["generators"] != nil || o.Kind == model.ResourceSet
		return unitGroups[o.Kind] != o.Group || !complete
	})
}

// reach lists the files that are read when a directory or file is applied.
func (x *Index) reach(ctx context.Context, name string) []string {
	if x.Repo.IsDir(name) {
		return x.Kustomize.Reach(ctx, x.Repo, name)
	}
	if x.Repo.IsFile(name) {
		return []string{name}
	}
	return nil
}
