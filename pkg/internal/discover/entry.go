package discover

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/seatrial-dev/seatrial/pkg/internal/config"
	"github.com/seatrial-dev/seatrial/pkg/internal/flux"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/tree"
)

// Entry is where a cluster begins.
type Entry struct {
	Name string
	// Dir is the directory that it is named after.
	Dir string
	// Root is the directory at which the paths of the repository's own source start.
	Root string
	// Sync is the root Kustomization, if that is in git. Otherwise Paths and Charts are applied first.
	Sync   *model.Object
	Paths  []string
	Charts []Lone
	// Source is the source that bootstrapping makes, where the repository tells of it.
	Source *model.Object
	// Argo is set when Paths hold Applications and nothing of Flux.
	Argo bool
	// Open is set when it is only a fragment of a cluster.
	Open bool
	// Guessed is set when nothing says that Paths are applied together.
	Guessed bool
	// obstructed is set when a broken kustomization hides whatever units it has.
	obstructed bool

	KubernetesVersion, FluxVersion, Untainted string
	// Bootstrapped lists the releases that a helmfile installs before Flux runs.
	Bootstrapped []string
}

// Entries returns the configured entry points or, without any, those that the files suggest.
func (x *Index) Entries(ctx context.Context) ([]*Entry, error) {
	entries, err := x.configured(ctx)
	if entries == nil && err == nil {
		entries = x.bootstrapped(ctx)
		entries = append(entries, x.guessed(ctx, entries)...)
		name(entries)
	}
	slices.SortFunc(entries, func(a, b *Entry) int { return cmp.Compare(a.Name, b.Name) })
	x.addContext(entries)
	return entries, err
}

func (x *Index) configured(ctx context.Context) (entries []*Entry, err error) {
	for _, cluster := range x.Config.Clusters {
		if len(cluster.Paths)+len(cluster.Charts) == 0 {
			continue
		}
		entry := &Entry{Name: cluster.Name, Dir: ".", Root: cmp.Or(cluster.SourceRoot, "."), Paths: cluster.Paths}
		for _, name := range cluster.Paths {
			if _, err := x.Repo.Resolve(name); err != nil {
				return nil, fmt.Errorf("%s: path %s of cluster %s %w", x.Config.Name, name, cluster.Name, err)
			}
			entry.Dir = cluster.Paths[0]
		}
		for _, chart := range cluster.Charts {
			if x.Charts.Catalog.At(chart.Path) == nil {
				return nil, fmt.Errorf("%s: cluster %s names chart %s, which has no Chart.yaml", x.Config.Name, cluster.Name, chart.Path)
			}
			entry.Charts = append(entry.Charts, x.lone(chart, ""))
		}
		units := x.unitsBelow(ctx, entry.Paths)
		entry.Argo = len(units) > 0 && !slices.ContainsFunc(units, isFlux)
		for _, o := range units {
			if len(entry.Paths) == 1 && isKustomization(o) && tree.Clamp(entry.Root, o.Spec().Str("path")) == entry.Dir && o.Spec().Str("path") != "" {
				entry.Sync = o
			}
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

func isFlux(o *model.Object) bool { return strings.Contains(o.Group, "fluxcd") }

func isKustomization(o *model.Object) bool { return o.Is(flux.KustomizeGroup, model.Kustomization) }

func (x *Index) unitsBelow(ctx context.Context, paths []string) (units []*model.Object) {
	for _, name := range paths {
		for _, file := range x.reach(ctx, name) {
			units = append(units, x.Units(file)...)
		}
	}
	return units
}

var generic = strings.Fields("base bootstrap cluster clusters config flux flux-system k8s kubernetes manifests")

// name calls each entry after its directory, or by its whole path where two would be alike.
func name(entries []*Entry) {
	taken := map[string]int{}
	for _, entry := range entries {
		dir := entry.Dir
		for slices.Contains(generic, path.Base(dir)) {
			dir = path.Dir(dir)
		}
		if entry.Name = path.Base(dir); dir == "." {
			entry.Name = "default"
		}
		taken[entry.Name]++
	}
	used := map[string]int{}
	for _, entry := range entries {
		if taken[entry.Name] > 1 && entry.Dir != "." || entry.Name == config.Rest {
			entry.Name = entry.Dir
		}
		if used[entry.Name]++; used[entry.Name] > 1 {
			entry.Name = fmt.Sprintf("%s-%d", entry.Name, used[entry.Name])
		}
	}
}

// ancestors lists the directories above a path, from the root down.
func ancestors(name string) []string {
	dirs := []string{"."}
	for i, c := range name {
		if c == '/' {
			dirs = append(dirs, name[:i])
		}
	}
	return dirs
}
