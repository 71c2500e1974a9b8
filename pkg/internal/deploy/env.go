// Package deploy is what every deployer needs in order to render a unit: the repository, the
// objects known so far, and the answer to "is this source the repository itself?".
package deploy

import (
	"context"

	"github.com/seatrial-dev/seatrial/pkg/internal/chart"
	"github.com/seatrial-dev/seatrial/pkg/internal/config"
	"github.com/seatrial-dev/seatrial/pkg/internal/fetch"
	"github.com/seatrial-dev/seatrial/pkg/internal/helm"
	"github.com/seatrial-dev/seatrial/pkg/internal/kustomize"
	"github.com/seatrial-dev/seatrial/pkg/internal/memo"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/render"
	"github.com/seatrial-dev/seatrial/pkg/internal/sandbox"
	"github.com/seatrial-dev/seatrial/pkg/internal/tables"
	"github.com/seatrial-dev/seatrial/pkg/internal/tree"
)

// Workspace is shared by all clusters of one tree.
type Workspace struct {
	Repo      *tree.Tree
	Config    *config.Config
	Tables    *tables.Tables
	Pool      *sandbox.Pool
	Fetch     *fetch.Client
	Charts    *chart.Loader
	Kustomize *kustomize.Builder
	// Remotes are the URLs of the repository's git remotes.
	Remotes []string
	// Trees holds the trees that are fetched or derived, by a key of the caller's own type.
	Trees memo.Map[any, *tree.Tree]
}

// Env is one cluster while it is expanded. It does not change while units are being rendered.
type Env struct {
	*Workspace
	Cluster  *model.Cluster
	Settings config.Cluster
	Identity *Identity
	// Root is the directory at which paths in the repository's own source start.
	Root string
	// Known maps IDs to the objects that deployers can read.
	Known map[string]*model.Object
	// APIs lists, for each unit, the APIs that it asked for and that are ready before it.
	APIs map[string][]string
}

// Step is a unit that is declared and not yet rendered.
type Step struct {
	Unit *model.Unit
	// Claims are the paths that it wants from git repositories, by which the repository's own URL is told.
	Claims func(*Env) []Claim
	Render func(context.Context, *Env)
}

// Resolve marks which of the objects that a unit reads are known.
func (e *Env) Resolve(unit *model.Unit) {
	for _, read := range unit.Reads {
		read.Found = e.Known[read.ID] != nil
	}
}

// Install renders a chart into a unit. req need hold only what is particular to the deployer.
func (e *Env) Install(ctx context.Context, unit *model.Unit, release *model.Release, c *chart.Chart, req render.Request) {
	if req.KubeVersion == "" {
		req.KubeVersion = e.Cluster.KubernetesVersion
	}
	req.APIs = append(req.APIs, e.APIs[unit.ID]...)
	req.Whole, req.ValuesOf = e.Kustomize.Whole, e.Tables.Charts()
	if unit.Installer == model.ByHelm { // Argo CD runs helm template, in which lookup finds nothing
		req.Lookups = append(append(req.Lookups, e.Config.Chart(c.Dir).Lookups...), e.Settings.Lookups...)
	}
	(&helm.Installation{Pool: e.Pool, Unit: unit, Release: release, Chart: c, Request: req}).Run(ctx)
}

// Git returns a fetched git repository as a tree.
func (w *Workspace) Git(ctx context.Context, ref fetch.Git) (*tree.Tree, error) {
	return w.Trees.Get(ref, func() (*tree.Tree, error) {
		files, err := w.Fetch.Git(ctx, ref)
		return tree.FromMemory(files), err
	})
}

// Artifact returns a fetched OCI artifact as a tree.
func (w *Workspace) Artifact(ctx context.Context, ref fetch.Artifact) (*tree.Tree, error) {
	return w.Trees.Get(ref, func() (*tree.Tree, error) {
		files, err := w.Fetch.Artifact(ctx, ref)
		return tree.FromMemory(files), err
	})
}
