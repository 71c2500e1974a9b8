package discover

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/seatrial-dev/seatrial/pkg/internal/argo"
	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/flux"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/tree"
)

// bootstrapped finds the entry points that the repository states: a Kustomization that applies
// itself, a FluxInstance's sync, and the directory in which flux bootstrap leaves its files.
func (x *Index) bootstrapped(ctx context.Context) (entries []*Entry) {
	add := func(entry *Entry) {
		if entry != nil && !slices.ContainsFunc(entries, func(other *Entry) bool { return other.Dir == entry.Dir }) {
			entries = append(entries, entry)
		}
	}
	for _, name := range x.Deployers {
		for _, o := range x.Units(name) {
			add(x.selfApplying(ctx, o))
		}
	}
	for _, name := range slices.Concat(x.Kinds["FluxInstance"], x.Kinds[model.HelmRelease]) {
		for _, o := range x.objectsIn(name) {
			add(x.instanceSync(o))
		}
	}
	for _, name := range x.Repo.Paths() {
		if dir := path.Dir(path.Dir(name)); strings.Contains("/"+name, "/flux-system/gotk-") && !isHidden(name) && !x.Config.Excludes(name) &&
			!slices.ContainsFunc(entries, func(e *Entry) bool { return slices.Contains(x.reach(ctx, e.Dir), name) }) {
			add(&Entry{Dir: dir, Root: x.rootFor(x.unitsBelow(ctx, []string{dir}), dir), Paths: []string{dir}})
		}
	}
	// A Kustomization may apply itself and still be the child of another.
	reached := map[*Entry]map[string]bool{}
	for _, entry := range entries {
		reached[entry] = x.closure(ctx, []string{entry.Dir}, entry.Root)
	}
	return slices.DeleteFunc(slices.Clone(entries), func(entry *Entry) bool {
		return entry.Sync != nil && slices.ContainsFunc(entries, func(other *Entry) bool {
			return reached[other][entry.Sync.Origin.File] && len(reached[other]) > len(reached[entry])
		})
	})
}

func (x *Index) selfApplying(ctx context.Context, o *model.Object) *Entry {
	file, written := o.Origin.File, o.Spec().Str("path")
	atRoot := tree.Clamp(".", written) == "."
	if !isKustomization(o) || atRoot && o.Name != flux.Namespace {
		return nil
	}
	for _, root := range ancestors(file) {
		dir := tree.Clamp(root, written)
		if isSync := strings.HasPrefix(path.Base(file), "gotk-sync"); isSync && x.Repo.IsDir(dir) || tree.Within(file, dir) && slices.Contains(x.reach(ctx, dir), file) {
			if isSync && !tree.Within(file, dir) && !slices.Contains(x.reach(ctx, dir), file) && root != "." {
				continue
			}
			entry := &Entry{Dir: dir, Root: root, Sync: o}
			ref := o.Spec().Map("sourceRef")
			for _, name := range slices.Concat([]string{file}, x.reach(ctx, dir)) {
				if !slices.Contains(x.Kinds[ref.Str("kind")], name) {
					continue
				}
				for _, source := range x.objectsIn(name) {
					if source.Is(flux.SourceGroup, ref.Str("kind")) && source.Name == ref.Str("name") {
						entry.Source = cmp.Or(entry.Source, source)
					}
				}
			}
			// From some directory or other, many a path leads back to its own file.
			if root == "." || entry.Source != nil || o.Name == flux.Namespace {
				return entry
			}
		}
	}
	return nil
}

// instanceSync reads a FluxInstance, or the values of the chart that makes one.
func (x *Index) instanceSync(o *model.Object) *Entry {
	instance := o.Spec().Map("values", "instance")
	if o.Is(flux.OperatorGroup, "FluxInstance") {
		instance = o.Spec()
	}
	sync := instance.Map("sync")
	if sync.Str("url") == "" {
		return nil
	}
	namespace := cmp.Or(o.Namespace, flux.Namespace)
	name := cmp.Or(sync.Str("name"), namespace)
	for _, root := range ancestors(o.Origin.File) {
		dir := tree.Clamp(root, sync.Str("path"))
		if !x.Repo.IsDir(dir) {
			continue
		}
		source := document.Map{
			"apiVersion": flux.SourceGroup + "/v1", "kind": cmp.Or(sync.Str("kind"), "GitRepository"), "metadata": document.Map{"name": name},
			"spec": document.Map{"url": sync["url"], "ref": document.Map{"name": sync["ref"]}},
		}
		return &Entry{Dir: dir, Root: root, Paths: []string{dir}, Source: model.NewObject(&document.Manifest{Body: source}, namespace, o.Origin)}
	}
	return nil
}

// pathsOf lists the paths that a unit's declaration refers to.
func pathsOf(o *model.Object) (paths []string) {
	if isKustomization(o) && o.Spec().Str("sourceRef", "kind") != "ExternalArtifact" {
		paths = append(paths, o.Spec().Str("path"))
	}
	for _, claim := range append(argo.Claims(o), argo.SetClaims(o.Spec().Maps("generators"))...) {
		paths = append(paths, claim.Path)
	}
	// The root of a source says nothing about which source it is.
	return slices.DeleteFunc(paths, func(name string) bool { return tree.Clamp(".", name) == "." })
}

// rootFor finds the directory above dir from which most of the units' paths exist.
func (x *Index) rootFor(units []*model.Object, dir string) string {
	best, most := ".", 0
	for _, root := range ancestors(dir + "/") {
		found := 0
		for _, o := range units {
			for _, name := range append(pathsOf(o), o.Spec().Str("chart", "spec", "chart")) {
				if name != "" && x.Repo.IsDir(tree.Clamp(root, name)) {
					found++
				}
			}
		}
		if found > most {
			best, most = root, found
		}
	}
	return best
}

// closure holds the files that are reached from paths, through the units in them.
func (x *Index) closure(ctx context.Context, paths []string, root string) map[string]bool {
	files, entered := map[string]bool{}, map[string]bool{}
	for len(paths) > 0 {
		name := paths[0]
		if paths = paths[1:]; entered[name] {
			continue
		}
		entered[name] = true
		for _, file := range x.reach(ctx, name) {
			if !files[file] {
				for _, o := range x.Units(file) {
					for _, next := range pathsOf(o) {
						paths = append(paths, tree.Clamp(root, next))
					}
				}
			}
			files[file] = true
		}
	}
	return files
}
