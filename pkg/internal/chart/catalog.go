// Package chart finds charts and gathers their files. A directory or a reference goes in; a bundle
// comes out, with each dependency that could be had unpacked under charts/.
package chart

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	helmchart "helm.sh/helm/v3/pkg/chart"
	"sigs.k8s.io/yaml"

	"github.com/seatrial-dev/seatrial/pkg/internal/config"
	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/kube"
	"github.com/seatrial-dev/seatrial/pkg/internal/tables"
	"github.com/seatrial-dev/seatrial/pkg/internal/tree"
)

// Catalog lists the charts in the repository.
type Catalog struct {
	// Entries is sorted by directory.
	Entries []*Entry
	byDir   map[string]*Entry
	byName  map[string][]*Entry
	sources []config.Source
}

// Entry is a chart in the repository.
type Entry struct {
	Dir string
	// Metadata is empty if Chart.yaml is broken.
	Metadata *helmchart.Metadata
	// Vendored is set for a chart in another's charts/.
	Vendored bool
	// Wraps is set when it depends on a chart of its own name.
	Wraps bool
}

// NewCatalog reads each Chart.yaml.
func NewCatalog(repo *tree.Tree, cfg *config.Config) *Catalog {
	c := &Catalog{byDir: map[string]*Entry{}, byName: map[string][]*Entry{}, sources: cfg.Sources}
	for _, name := range repo.Paths() {
		if path.Base(name) != "Chart.yaml" {
			continue
		}
		dir := path.Dir(name)
		read := func(file string) []byte {
			data, _ := repo.Text(path.Join(dir, file)) // loading the chart reports what is wrong with it
			return data
		}
		metadata, _ := ReadMetadata(read)
		entry := &Entry{Dir: dir, Metadata: metadata}
		entry.Vendored = path.Base(path.Dir(dir)) == "charts" && repo.IsFile(path.Join(dir, "../../Chart.yaml"))
		entry.Wraps = repo.IsDir(path.Join(dir, "charts", metadata.Name)) ||
			slices.ContainsFunc(metadata.Dependencies, func(d *helmchart.Dependency) bool { return d.Name == metadata.Name })
		c.Entries, c.byDir[dir] = append(c.Entries, entry), entry
		if !entry.Vendored && !entry.Wraps && !cfg.Excludes(dir) {
			c.byName[metadata.Name] = append(c.byName[metadata.Name], entry)
		}
	}
	return c
}

// ReadMetadata reads Chart.yaml and, for old charts, requirements.yaml. It never returns nil.
func ReadMetadata(read func(name string) []byte) (*helmchart.Metadata, error) {
	metadata := &helmchart.Metadata{}
	for _, name := range []string{"Chart.yaml", "requirements.yaml"} {
		data := read(name)
		if len(data) == 0 {
			continue
		}
		if err := yaml.Unmarshal(data, metadata); err != nil {
			_, syntax := document.Values(data) // it knows the line
			err = cmp.Or(syntax, err)
			return &helmchart.Metadata{}, &Broken{File: name, Line: document.LineOf(err), Message: fmt.Sprintf("%s does not parse: %v", name, err)}
		}
	}
	metadata.Dependencies = slices.DeleteFunc(metadata.Dependencies, func(d *helmchart.Dependency) bool { return d == nil })
	return metadata, nil
}

// At returns the chart in a directory, or nil.
func (c *Catalog) At(dir string) *Entry { return c.byDir[dir] }

// Holding returns the innermost chart that a file belongs to, or nil.
func (c *Catalog) Holding(file string) *Entry {
	for dir := path.Dir(file); ; dir = path.Dir(dir) {
		if entry := c.byDir[dir]; entry != nil || dir == "." {
			return entry
		}
	}
}

// Published returns the chart here from which a chart in a Helm repository is built, or nil.
// Nothing states that outright, so a shared name counts unless the versions are far apart or the
// Helm repository is known to be someone else's.
func (c *Catalog) Published(repository, name, wanted string) *Entry {
	candidates := c.byName[name]
	for _, source := range c.sources {
		if source.URL == "" || !tree.Within(strings.TrimSuffix(repository, "/"), strings.TrimSuffix(source.URL, "/")) {
			continue
		}
		i := slices.IndexFunc(candidates, func(e *Entry) bool { return tree.Within(e.Dir, path.Clean(source.Path)) })
		if source.External || i < 0 {
			return nil
		}
		return candidates[i]
	}
	public := slices.ContainsFunc(tables.Builtin().PublicRepositories, func(host string) bool { return strings.Contains(repository, host) })
	for _, entry := range candidates {
		if kube.Satisfies(entry.Metadata.Version, wanted) && (!public || wanted != "" && wanted != "*") {
			return entry
		}
	}
	if len(candidates) != 1 || public || farApart(candidates[0].Metadata.Version, wanted) {
		return nil
	}
	return candidates[0]
}

func farApart(version, wanted string) bool {
	own, errOwn := semver.NewVersion(version)
	other, errOther := semver.NewVersion(strings.NewReplacer("x", "0", "*", "0").Replace(strings.TrimLeft(wanted, "^~>= ")))
	if errOwn != nil || errOther != nil || kube.Plain(version) == "0.0.0" {
		return false
	}
	// What is published lags behind its source; it is never a major version ahead.
	return other.Major() > own.Major() || own.Major()-other.Major() > 1
}
