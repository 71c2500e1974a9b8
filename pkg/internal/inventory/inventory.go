// Package inventory gathers the facts about a repository that belong to no one cluster: its charts
// and their locks, every version pin, and the files that nothing applies.
package inventory

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"strings"

	helmchart "helm.sh/helm/v3/pkg/chart"

	"github.com/seatrial-dev/seatrial/pkg/internal/chart"
	"github.com/seatrial-dev/seatrial/pkg/internal/discover"
	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/fetch"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/tree"
)

// Take makes the inventory. With detail it also has the file list and each chart's values.
func Take(x *discover.Index, clusters []*model.Cluster, detail bool) *model.Repository {
	r := &model.Repository{Charts: map[string]*model.Chart{}, PinSets: configuredPins(x)}
	for _, entry := range x.Charts.Catalog.Entries {
		if entry.Vendored || x.Config.Excludes(entry.Dir) || entry.Metadata.Name == "" {
			continue
		}
		r.Charts[entry.Dir] = describe(x, entry, detail)
		sets, broken := companions(x, entry)
		r.PinSets, r.Problems = append(r.PinSets, sets...), append(r.Problems, broken...)
	}
	for _, c := range clusters {
		for _, unit := range c.Units {
			if unit.Release != nil && !unit.Release.Pin.ByPath && unit.Release.Pin.Wanted != "" {
				r.Releases = append(r.Releases, model.ReleasePin{Cluster: c.Name, Unit: unit.ID, Pin: unit.Release.Pin})
			}
		}
	}
	files, broken := unlisted(x, clusters)
	r.Unlisted, r.Problems = files, append(r.Problems, broken...)
	if detail {
		r.Files = map[string]model.File{}
		for _, name := range x.Repo.Paths() {
			file := model.File{Mode: "100644"}
			if mode := x.Repo.Entry(name).Mode; mode&fs.ModeSymlink != 0 {
				file.Mode = "120000"
			} else if mode&0o100 != 0 {
				file = model.File{Mode: "100755", Executable: true}
			}
			r.Files[name] = file
		}
	}
	return r
}

func describe(x *discover.Index, entry *chart.Entry, detail bool) *model.Chart {
	read := func(name string) []byte {
		text, _ := x.Repo.Text(path.Join(entry.Dir, name))
		return text
	}
	c := &model.Chart{Dir: entry.Dir, Name: entry.Metadata.Name, Version: entry.Metadata.Version}
	if detail {
		c.Values, _ = document.Values(read("values.yaml"))
	}
	file, lockFile := path.Join(entry.Dir, "Chart.yaml"), path.Join(entry.Dir, "Chart.lock")
	if x.Repo.IsFile(path.Join(entry.Dir, "requirements.yaml")) {
		file, lockFile = path.Join(entry.Dir, "requirements.yaml"), path.Join(entry.Dir, "requirements.lock")
	}
	lock := chart.ReadLock(read)
	if lock.Digest != "" {
		c.Lock = &model.Lock{File: lockFile, Current: isCurrent(entry.Metadata, lock)}
	}
	for i, declared := range entry.Metadata.Dependencies {
		dependency := model.Dependency{
			Pin: model.Pin{
				Chart: declared.Name, Repository: fetch.Redact(declared.Repository), Wanted: declared.Version,
				Place: model.Place{File: file, Path: document.Path{"dependencies", i, "version"}},
			},
			Vendored: vendoredVersions(x, entry.Dir, declared.Name),
		}
		source := x.Charts.Catalog.Published(declared.Repository, declared.Name, declared.Version)
		if rel, ok := strings.CutPrefix(declared.Repository, "file://"); ok || declared.Repository == "" {
			source, dependency.Pin.ByPath = x.Charts.Catalog.At(path.Join(entry.Dir, rel)), true
		}
		if source != nil && source != entry {
			dependency.Pin.Dir, dependency.Pin.Version = source.Dir, source.Metadata.Version
		}
		for _, locked := range lock.Dependencies {
			if locked.Name == declared.Name {
				dependency.Locked = append(dependency.Locked, locked.Version)
			}
		}
		c.Dependencies = append(c.Dependencies, dependency)
	}
	return c
}

// isCurrent makes the test of helm dependency build, whose hash function Helm does not export.
func isCurrent(metadata *helmchart.Metadata, lock *helmchart.Lock) bool {
	for _, dependency := range metadata.Dependencies {
		// Helm hashes the URL behind an alias, which only the author's machine knows.
		if strings.HasPrefix(dependency.Repository, "@") || strings.HasPrefix(dependency.Repository, "alias:") {
			return true
		}
	}
	for _, hashed := range []any{
		[2][]*helmchart.Dependency{metadata.Dependencies, lock.Dependencies},
		map[string]any{"dependencies": metadata.Dependencies}, // Helm 2
	} {
		if data, _ := json.Marshal(hashed); fmt.Sprintf("sha256:%x", sha256.Sum256(data)) == lock.Digest {
			return true
		}
	}
	return false
}

func vendoredVersions(x *discover.Index, dir, name string) (versions []string) {
	for _, file := range x.Repo.List(path.Join(dir, "charts")) {
		target, _ := x.Repo.Resolve(file)
		if entry := x.Charts.Catalog.At(target); entry != nil && entry.Metadata.Name == name {
			versions = append(versions, entry.Metadata.Version)
		}
		rest, named := strings.CutPrefix(tree.Rel(file, path.Join(dir, "charts")), name+"-")
		if version, packed := strings.CutSuffix(rest, ".tgz"); named && packed && isVersion(version) {
			versions = append(versions, version)
		}
	}
	return versions
}
