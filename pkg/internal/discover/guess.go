package discover

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/seatrial-dev/seatrial/pkg/internal/kustomize"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/tree"
)

// guesser looks for entry points among the files that nothing refers to.
type guesser struct {
	*Index
	// referrers maps each file to the files whose kustomization or unit reaches it.
	referrers map[string][]string
}

func (x *Index) guessed(ctx context.Context, stated []*Entry) []*Entry {
	g := guesser{x, map[string][]string{}}
	g.findReferrers(ctx)
	claimed := map[string]bool{}
	for _, entry := range stated {
		maps.Copy(claimed, x.closure(ctx, []string{entry.Dir}, entry.Root))
	}
	clusters := g.clusterFolders(ctx, stated, claimed)
	hasFlux := len(stated) > 0 || slices.ContainsFunc(clusters, func(e *Entry) bool { return !e.Argo })
	roots := g.roots(ctx, claimed)
	if real := slices.DeleteFunc(slices.Clone(roots), func(e *Entry) bool { return IsSample(e.Dir) }); len(real)+len(stated)+len(clusters)+len(x.Charts.Catalog.Entries) > 0 {
		roots = real
	}
	// Beside a cluster, a release that nothing reaches is dead and not a further cluster.
	layered := slices.ContainsFunc(roots, func(e *Entry) bool { return !e.Argo && !e.Open })
	roots = slices.DeleteFunc(roots, func(e *Entry) bool { return !e.Argo && (hasFlux || layered && e.Open && !e.obstructed) })
	return append(clusters, g.join(ctx, roots)...)
}

var sampleFolders = strings.Fields("archive archived doc docs e2e example examples fixtures hack sample samples test testdata tests unittests")

// IsSample reports whether a path lies in a directory of tests, examples or retired files.
func IsSample(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(segment string) bool { return slices.Contains(sampleFolders, strings.TrimLeft(segment, "_")) })
}

func (g guesser) findReferrers(ctx context.Context) {
	refer := func(from, target string) {
		files := g.reach(ctx, target)
		if slices.Contains(files, from) && !kustomize.IsListing(from) {
			// An Application that manages its own directory is the root of the rest.
			files = slices.DeleteFunc(slices.Clone(files), func(file string) bool { return file == from || file == kustomize.Listing(g.Repo, target) })
		}
		for _, file := range files {
			if file != from {
				g.referrers[file] = append(g.referrers[file], from)
			}
		}
	}
	for _, listing := range g.Listings {
		refer(listing, path.Dir(listing))
	}
	for _, name := range g.Deployers {
		units := g.Units(name)
		root := g.rootFor(units, path.Dir(name))
		for _, o := range units {
			for _, target := range pathsOf(o) {
				refer(name, tree.Clamp(root, target))
			}
		}
	}
}

// unreferenced lists the kustomizations and files in dir that nothing refers to.
func (g guesser) unreferenced(dir string, recursive bool) (paths []string) {
	if listing := kustomize.Listing(g.Repo, dir); listing != "" {
		if g.referrers[listing] == nil {
			paths = []string{dir}
		}
		return paths
	}
	for _, name := range g.Repo.List(dir) {
		switch {
		case g.Config.Excludes(name) || strings.HasPrefix(path.Base(name), "."):
		case g.Repo.IsFile(name) && tree.IsYAML(name) && g.referrers[name] == nil:
			paths = append(paths, name)
		case recursive && g.Repo.Entry(name) == nil && g.Charts.Catalog.At(name) == nil:
			paths = append(paths, g.unreferenced(name, true)...)
		}
	}
	return paths
}

// entry returns nil if the paths declare no unit.
func (g guesser) entry(ctx context.Context, dir string, paths []string) *Entry {
	if !slices.ContainsFunc(paths, func(name string) bool { return slices.ContainsFunc(g.reach(ctx, name), g.mayDeclare) }) {
		return nil
	}
	units := g.unitsBelow(ctx, paths)
	entry := &Entry{Dir: dir, Root: g.rootFor(units, dir), Paths: paths, Guessed: true}
	entry.Argo = len(units) > 0 && !slices.ContainsFunc(units, isFlux)
	entry.Open = entry.Argo || !slices.ContainsFunc(units, isKustomization)
	return entry
}

// obstructed returns an entry for paths that would be dropped in silence because a kustomization
// on the way to their units is broken, or nil.
func (g guesser) obstructed(ctx context.Context, dir string, paths []string) *Entry {
	for _, name := range paths {
		if !g.Repo.IsDir(name) {
			continue
		}
		for _, problem := range g.Kustomize.Obstacles(ctx, g.Repo, name) {
			if text, _ := g.Repo.Text(problem.Place.File); !strings.Contains(string(text), "{{") {
				return &Entry{Dir: dir, Root: ".", Paths: paths, Guessed: true, Open: true, obstructed: true}
			}
		}
	}
	return nil
}

// mayDeclare reports whether a file declares a unit, or is too broken to tell.
func (g guesser) mayDeclare(name string) bool {
	if _, found := slices.BinarySearch(g.Deployers, name); !found {
		return false
	}
	text, _ := g.Repo.Text(name)
	return len(g.Units(name)) > 0 || len(g.Kustomize.Manifests.Read(g.Repo, name, g.Kustomize.Whole).Broken) > 0 && !strings.Contains(string(text), "{{")
}

// clusterFolders takes each directory in one named clusters for a cluster, as Flux's guides lay it out.
func (g guesser) clusterFolders(ctx context.Context, stated []*Entry, claimed map[string]bool) (entries []*Entry) {
	folders := map[string]bool{}
	for _, name := range slices.Concat(g.Deployers, g.Listings) {
		for _, dir := range ancestors(name) {
			if path.Base(path.Dir(dir)) == "clusters" && (!IsSample(path.Dir(dir)) || len(stated) == 0) {
				folders[dir] = true
			}
		}
	}
	var visit func(dir string)
	visit = func(dir string) {
		if slices.ContainsFunc(stated, func(e *Entry) bool { return tree.Within(e.Dir, dir) || e.Dir != "." && tree.Within(dir, e.Dir) }) {
			return
		}
		paths := slices.DeleteFunc(g.unreferenced(dir, true), func(name string) bool { return claimed[name] })
		// Below clusters/REGION, the clusters show themselves by declaring the same units.
		if len(g.unreferenced(dir, false)) == 0 && g.clash(ctx, paths) {
			for _, child := range g.Repo.List(dir) {
				visit(child)
			}
		} else if entry := g.entry(ctx, dir, paths); entry != nil {
			entry.Open = entry.Argo
			entries = append(entries, entry)
			maps.Copy(claimed, g.closure(ctx, paths, entry.Root))
		} else if entry := g.obstructed(ctx, dir, paths); entry != nil && len(g.Deployers) > 0 {
			entries = append(entries, entry)
			maps.Copy(claimed, g.closure(ctx, paths, entry.Root))
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(folders)) {
		if !slices.ContainsFunc(entries, func(e *Entry) bool { return tree.Within(dir, e.Dir) }) {
			visit(dir)
		}
	}
	return entries
}

func (g guesser) clash(ctx context.Context, paths []string) bool {
	seen := map[string]bool{}
	return slices.ContainsFunc(g.unitsBelow(ctx, paths), func(o *model.Object) bool {
		again := seen[o.ID]
		seen[o.ID] = true
		return again
	})
}

// roots makes an entry of each top kustomization, and of each directory of loose files, that declares units.
func (g guesser) roots(ctx context.Context, claimed map[string]bool) (entries []*Entry) {
	var obstructed []*Entry
	dirs := map[string]bool{}
	for _, name := range slices.Concat(g.Deployers, g.Listings) {
		if !claimed[name] && g.referrers[name] == nil {
			dirs[path.Dir(name)] = true
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(dirs)) {
		paths := g.unreferenced(dir, false)
		if listing := kustomize.Listing(g.Repo, dir); listing != "" {
			if text, _ := g.Repo.Text(listing); strings.Contains(string(text), "kind: Component") {
				continue
			}
			// An Application is often kept, unlisted, beside the kustomization that it deploys.
			for _, name := range g.Repo.List(dir) {
				if units := g.Units(name); g.referrers[name] == nil && len(units) > 0 && !slices.ContainsFunc(units, isFlux) {
					paths = append(paths, name)
				}
			}
		}
		groups := [][]string{paths}
		if g.clash(ctx, paths) {
			groups = slices.Collect(slices.Chunk(paths, 1))
		}
		for _, group := range groups {
			if entry := g.entry(ctx, dir, group); entry != nil {
				entries = append(entries, entry)
			} else if entry := g.obstructed(ctx, dir, group); entry != nil {
				obstructed = append(obstructed, entry)
			}
		}
	}
	// A broken kustomization may have nothing to do with a deployer, unless it holds units or stands beside a root.
	return append(entries, slices.DeleteFunc(obstructed, func(broken *Entry) bool {
		return !slices.ContainsFunc(g.Deployers, func(name string) bool { return tree.Within(name, broken.Dir) }) &&
			!slices.ContainsFunc(entries, func(e *Entry) bool { return path.Dir(e.Dir) == path.Dir(broken.Dir) && path.Dir(e.Dir) != "." })
	})...)
}

// join merges roots into one cluster where one depends on or complements another and, for Argo CD, wherever they do not clash.
func (g guesser) join(ctx context.Context, roots []*Entry) (joined []*Entry) {
	for _, root := range roots {
		for i := 0; i < len(joined); i++ {
			other := joined[i]
			paths := slices.Concat(other.Paths, root.Paths)
			related := root.Argo && other.Argo || g.dependsOn(ctx, root, other) || g.dependsOn(ctx, other, root) || g.complement(ctx, root, other)
			if !related || root.Root != other.Root || g.clash(ctx, paths) {
				continue
			}
			for !tree.Within(other.Dir, root.Dir) {
				root.Dir = path.Dir(root.Dir)
			}
			root.Paths, joined = paths, slices.Delete(joined, i, i+1)
			i = -1
		}
		joined = append(joined, root)
	}
	return joined
}

// complement reports whether two neighbouring sets of layers deploy nothing in common, as two clusters would.
func (g guesser) complement(ctx context.Context, a, b *Entry) bool {
	if a.Open || b.Open || !tree.Within(b.Dir, path.Dir(a.Dir)) || path.Dir(a.Dir) == "." {
		return false
	}
	theirs := map[string]bool{}
	for file := range g.closure(ctx, b.Paths, b.Root) {
		for _, o := range g.Units(file) {
			theirs[o.ID] = true
		}
	}
	for file := range g.closure(ctx, a.Paths, a.Root) {
		if slices.ContainsFunc(g.Units(file), func(o *model.Object) bool { return theirs[o.ID] }) {
			return false
		}
	}
	return true
}

func (g guesser) dependsOn(ctx context.Context, a, b *Entry) bool {
	declared := map[string]bool{}
	for _, o := range g.unitsBelow(ctx, b.Paths) {
		declared[o.Kind+"/"+o.Name] = true
	}
	for _, o := range g.unitsBelow(ctx, a.Paths) {
		for _, dependency := range o.Spec().Maps("dependsOn") {
			if declared[o.Kind+"/"+dependency.Str("name")] {
				return true
			}
		}
	}
	return false
}
