package chart

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	helmchart "helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/ignore"
	"sigs.k8s.io/yaml"

	"github.com/seatrial-dev/seatrial/pkg/internal/fetch"
	"github.com/seatrial-dev/seatrial/pkg/internal/kube"
	"github.com/seatrial-dev/seatrial/pkg/internal/tree"
)

// Limits on a chart together with its dependencies.
const (
	MaxBytes = 100 << 20
	MaxFiles = 20_000
	MaxDepth = 10
)

type gatherer struct {
	loader *Loader
	chart  *Chart
	files  map[string][]byte
	size   int
}

// ignored reports whether .helmignore leaves out a path within a chart.
type ignored func(rel string, isDir bool) bool

func readIgnore(at location) (ignored, error) {
	file := path.Join(at.dir, ignore.HelmIgnore)
	text, _ := at.tree.Text(file)
	rules, err := ignore.Parse(bytes.NewReader(text))
	if err != nil {
		return nil, &Broken{File: at.tree.Origin(file), Message: ".helmignore does not parse: " + err.Error()}
	}
	rules.AddDefaults()
	packaged := at.tree.Origin(path.Join(at.dir, "Chart.yaml")) == "" // and so has been through it already
	return func(rel string, isDir bool) bool { return !packaged && rules.Ignore(rel, entryInfo{isDir: isDir}) }, nil
}

// add puts a chart and its dependencies in the bundle, under prefix. A chart in another's charts/
// is taken as it is, under the other's .helmignore; for any other, skip is nil.
func (g *gatherer) add(ctx context.Context, at location, prefix string, above []location, skip ignored) (metadata *helmchart.Metadata, err error) {
	isVendored := skip != nil
	at.dir, _ = at.tree.Resolve(at.dir)
	origin := at.tree.Origin(path.Join(at.dir, "Chart.yaml"))
	if slices.Contains(above, at) || len(above) > MaxDepth {
		return nil, &Broken{File: origin, Message: fmt.Sprintf("the chart depends on itself, or nests past the limit of %d charts", MaxDepth)}
	}
	if origin != "" {
		g.chart.Uses = append(g.chart.Uses, path.Dir(origin))
	}
	if !isVendored {
		if skip, err = readIgnore(at); err != nil {
			return nil, err
		}
	}
	vendored, err := g.addFiles(at, prefix, skip)
	if err != nil {
		return nil, err
	}
	metadata, err = ReadMetadata(func(name string) []byte { return g.files[prefix+name] })
	if broken := (*Broken)(nil); errors.As(err, &broken) {
		broken.File = g.chart.Origins[prefix+broken.File]
		return nil, broken
	}
	above = append(slices.Clone(above), at)
	present := map[string]bool{}
	for _, name := range vendored {
		sub := location{at.tree, name}
		if at.tree.IsFile(name) {
			if sub, err = unpackFile(at.tree, name); err != nil {
				return nil, err
			}
		}
		inner := prefix + "charts/" + path.Base(name) + "/"
		subchart, err := g.add(ctx, sub, inner, above, func(rel string, isDir bool) bool {
			return sub.tree == at.tree && skip(path.Join("charts", path.Base(name), rel), isDir)
		})
		if err != nil {
			return nil, err
		}
		present[subchart.Name] = true
		// A link leads to a chart that is kept elsewhere in the repository.
		if entry := at.tree.Entry(name); entry == nil || entry.Link == "" {
			g.chart.foreign = append(g.chart.foreign, inner)
		}
	}
	if isVendored {
		return metadata, nil
	}
	return metadata, g.addDependencies(ctx, at, prefix, metadata, present, above)
}

// addFiles adds a chart's own files, and returns the charts in its charts/.
func (g *gatherer) addFiles(at location, prefix string, skip ignored) (vendored []string, fault error) {
	at.tree.Walk(at.dir, func(name string, isDir bool, err error) bool {
		rel := tree.Rel(name, at.dir)
		inCharts := path.Dir(rel) == "charts"
		// An archive that is ignored would be put back by helm dependency build.
		if fault != nil || skip(rel, isDir) && (isDir || !inCharts) || inCharts && strings.ContainsAny(path.Base(rel)[:1], "_.") {
			return false
		}
		switch {
		case err == nil && inCharts:
			if at.tree.IsFile(name+"/Chart.yaml") || path.Ext(name) == ".tgz" {
				vendored = append(vendored, name)
			}
			return false
		case err == nil && !isDir:
			err = g.addFile(at.tree, name, prefix+rel)
		}
		if err != nil {
			file := at.tree.Origin(name)
			if link := at.tree.Entry(name); link != nil {
				file = link.Origin
			}
			fault = &Broken{File: file, Message: fmt.Sprintf("%s %v", cmp.Or(file, rel), err)}
		}
		return true
	})
	return vendored, fault
}

func (g *gatherer) addFile(t *tree.Tree, name, as string) error {
	data, err := t.Read(name)
	if err != nil {
		return err
	}
	if g.size += len(data); g.size > MaxBytes || len(g.files) >= MaxFiles {
		return fmt.Errorf("takes the chart past the limit of %d MiB or %d files", MaxBytes>>20, MaxFiles)
	}
	g.files[as] = bytes.TrimPrefix(data, []byte("\ufeff")) // as Helm's loader does
	if origin := t.Origin(name); origin != "" {
		g.chart.Origins[as] = origin
	}
	return nil
}

// entryInfo has the one method that Helm's ignore rules call.
type entryInfo struct {
	fs.FileInfo
	isDir bool
}

func (e entryInfo) IsDir() bool { return e.isDir }

// addDependencies adds those that are not in charts/, as helm dependency build would.
func (g *gatherer) addDependencies(ctx context.Context, at location, prefix string, metadata *helmchart.Metadata, present map[string]bool, above []location) error {
	lock := ReadLock(func(name string) []byte { return g.files[prefix+name] })
	added := map[location]bool{}
	for i, dependency := range metadata.Dependencies {
		if present[dependency.Name] {
			continue
		}
		sub, err := g.findDependency(ctx, at, dependency, lock)
		if broken := (*Broken)(nil); errors.As(err, &broken) {
			broken.File = g.chart.Origins[prefix+"Chart.yaml"]
			before, _, _ := bytes.Cut(g.files[prefix+"Chart.yaml"], []byte(dependency.Repository))
			broken.Line = 1 + bytes.Count(before, []byte("\n"))
			return broken
		}
		if err != nil {
			g.chart.Absent[dependency.Name] = err.Error()
			continue
		}
		if added[sub] {
			continue
		}
		added[sub] = true
		subchart, err := g.add(ctx, sub, fmt.Sprintf("%scharts/%s-%d/", prefix, path.Base(sub.dir), i), above, nil)
		if err != nil {
			return err
		}
		// The chart here stands in for the published version, so aliases and conditions must apply to it.
		if !kube.Satisfies(subchart.Version, dependency.Version) {
			dependency.Version = subchart.Version
			g.files[prefix+"Chart.yaml"], _ = yaml.Marshal(metadata)
			delete(g.files, prefix+"requirements.yaml")
		}
	}
	return nil
}

func (g *gatherer) findDependency(ctx context.Context, at location, dependency *helmchart.Dependency, lock *helmchart.Lock) (location, error) {
	if rel, ok := strings.CutPrefix(dependency.Repository, "file://"); ok {
		dir, err := at.tree.Resolve(at.dir + "/" + rel)
		switch {
		case path.IsAbs(rel):
			err = tree.ErrOutside
		case err == nil && !at.tree.IsFile(path.Join(dir, "Chart.yaml")):
			err = errors.New("holds no chart")
		}
		if err != nil {
			return location{}, &Broken{Message: fmt.Sprintf("dependency %s: %s %v", dependency.Name, dependency.Repository, err)}
		}
		return location{at.tree, dir}, nil
	}
	ref := fetch.Chart{Repository: dependency.Repository, Name: dependency.Name, Version: dependency.Version}
	for _, locked := range lock.Dependencies {
		if locked.Name == dependency.Name && kube.Satisfies(locked.Version, dependency.Version) {
			ref.Version = locked.Version
		}
	}
	sub, err := g.loader.find(ctx, ref)
	if err == nil && sub == at {
		err = errors.New("it has the name of the chart that needs it")
	}
	return sub, err
}

// ReadLock reads Chart.lock or requirements.lock; it is empty if there is none.
func ReadLock(read func(name string) []byte) *helmchart.Lock {
	lock := &helmchart.Lock{}
	for _, name := range []string{"requirements.lock", "Chart.lock"} {
		_ = yaml.Unmarshal(read(name), lock) // rendering reports a broken one
	}
	lock.Dependencies = slices.DeleteFunc(lock.Dependencies, func(d *helmchart.Dependency) bool { return d == nil })
	return lock
}
