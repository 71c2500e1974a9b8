package chart

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	helmchart "helm.sh/helm/v3/pkg/chart"

	"github.com/seatrial-dev/seatrial/pkg/internal/archive"
	"github.com/seatrial-dev/seatrial/pkg/internal/fetch"
	"github.com/seatrial-dev/seatrial/pkg/internal/memo"
	"github.com/seatrial-dev/seatrial/pkg/internal/sandbox"
	"github.com/seatrial-dev/seatrial/pkg/internal/tree"
)

// Chart is a chart with its dependencies.
type Chart struct {
	Metadata *helmchart.Metadata
	// Dir is its directory in the repository, or empty.
	Dir    string
	Bundle *sandbox.Bundle
	// Origins maps the files of the bundle that are in the repository to their paths there.
	Origins map[string]string
	// Absent says, for each dependency that could not be had, why.
	Absent map[string]string
	// Uses lists the directories of the charts in the repository that it is made of.
	Uses []string
	// foreign lists the prefixes in the bundle of charts that are someone else's.
	foreign []string
}

// ThirdParty reports whether a file of the bundle is someone else's, even if a copy is kept here.
func (c *Chart) ThirdParty(file string) bool {
	return c.Origins[file] == "" || slices.ContainsFunc(c.foreign, func(prefix string) bool { return strings.HasPrefix(file, prefix) })
}

// Broken is the error for a chart that Helm could not load either.
type Broken struct {
	// File is in the repository, or empty.
	File    string
	Line    int
	Message string
}

func (b *Broken) Error() string { return b.Message }

// Loader loads each chart once.
type Loader struct {
	Catalog *Catalog
	Repo    *tree.Tree
	Fetch   *fetch.Client
	charts  memo.Map[location, *Chart]
	remote  memo.Map[fetch.Chart, location]
}

type location struct {
	tree *tree.Tree
	dir  string
}

// FromTree loads the chart in a directory, or in an archive file.
func (l *Loader) FromTree(ctx context.Context, t *tree.Tree, dir string) (*Chart, error) {
	return l.charts.Get(location{t, dir}, func() (*Chart, error) {
		at := location{t, dir}
		if t.IsFile(dir) {
			var err error
			if at, err = unpackFile(t, dir); err != nil {
				return nil, err
			}
		}
		g := gatherer{loader: l, files: map[string][]byte{}, chart: &Chart{Origins: map[string]string{}, Absent: map[string]string{}}}
		var err error
		if g.chart.Metadata, err = g.add(ctx, at, "", nil, nil); err != nil {
			return nil, err
		}
		if origin := g.chart.Origins["Chart.yaml"]; origin != "" {
			g.chart.Dir = path.Dir(origin)
		}
		g.chart.Bundle = sandbox.NewBundle(g.files)
		return g.chart, nil
	})
}

// FromRepository loads a chart that is named in a Helm repository or a registry.
func (l *Loader) FromRepository(ctx context.Context, ref fetch.Chart) (*Chart, error) {
	at, err := l.find(ctx, ref)
	if err != nil {
		return nil, err
	}
	return l.FromTree(ctx, at.tree, at.dir)
}

func (l *Loader) find(ctx context.Context, ref fetch.Chart) (location, error) {
	if entry := l.Catalog.Published(ref.Repository, ref.Name, ref.Version); entry != nil {
		return location{l.Repo, entry.Dir}, nil
	}
	return l.remote.Get(ref, func() (location, error) {
		data, err := l.Fetch.Chart(ctx, ref)
		if err != nil {
			return location{}, err
		}
		at, err := unpack(data)
		if err != nil {
			err = fmt.Errorf("chart %s %s: %w", ref.Name, cmp.Or(ref.Version, "*"), err)
		}
		return at, err
	})
}

func unpack(data []byte) (location, error) {
	files, err := archive.Unpack(data)
	if err != nil {
		return location{}, err
	}
	t := tree.FromMemory(files)
	for _, dir := range t.List(".") {
		if t.IsFile(dir + "/Chart.yaml") {
			return location{t, dir}, nil
		}
	}
	return location{}, fmt.Errorf("the archive holds no Chart.yaml")
}

func unpackFile(t *tree.Tree, name string) (at location, err error) {
	data, err := t.Read(name)
	if err == nil {
		at, err = unpack(data)
	}
	if err != nil {
		return at, &Broken{File: t.Origin(name), Message: fmt.Sprintf("%s cannot be unpacked: %v", path.Base(name), err)}
	}
	return at, nil
}
