package expand

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"

	"github.com/seatrial-dev/seatrial/pkg/internal/argo"
	"github.com/seatrial-dev/seatrial/pkg/internal/config"
	"github.com/seatrial-dev/seatrial/pkg/internal/deploy"
	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/flux"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/order"
)

// maxPasses bounds how often a cluster is expanded again with what the last pass learnt.
const maxPasses = 4

// cluster expands a start. A unit may read an object, or ask for an API, that a later unit turns out
// to supply; the cluster is then expanded again, and only that unit is rendered anew.
func cluster(ctx context.Context, w *deploy.Workspace, start Start) *model.Cluster {
	known, apis, sync := map[string]*model.Object{}, map[string][]string{}, start.Sync
	for pass := 1; ; pass++ {
		env := newEnv(w, start, known, apis)
		e := &expansion{Env: env, declared: map[string]*model.Unit{}}
		e.run(ctx, rootSteps(env, start, sync))
		linkAdapted(env.Cluster.Units)
		argo.OrderWaves(env.Cluster.Units)
		graph := order.New(env.Cluster, w.Tables)

		again := false
		for _, unit := range env.Cluster.Units {
			again = again || slices.ContainsFunc(unit.Reads, func(read *model.Read) bool { return !read.Found && env.Known[read.ID] != nil })
			if ready := graph.ReadyAPIs(unit); len(ready) > 0 {
				apis[unit.ID], again = slices.Concat(apis[unit.ID], ready), true
			}
		}
		// The root Kustomization takes over the patches that it applies to itself.
		if e.ownRoot != nil && !reflect.DeepEqual(e.ownRoot.Spec(), sync.Spec()) {
			sync, again = e.ownRoot, true
		}
		if !again || pass == maxPasses || ctx.Err() != nil {
			graph.Complete(ctx)
			return env.Cluster
		}
		known = env.Known
	}
}

func newEnv(w *deploy.Workspace, start Start, known map[string]*model.Object, apis map[string][]string) *deploy.Env {
	settings := w.Config.Cluster(start.Name)
	c := &model.Cluster{
		Name: start.Name, Nodes: settings.Nodes, Distribution: settings.Distribution, Open: start.Open, Untainted: start.Untainted, Bootstrap: start.Bootstrapped != nil,
		KubernetesVersion: cmp.Or(settings.KubernetesVersion, start.KubernetesVersion), FluxVersion: cmp.Or(settings.FluxVersion, start.FluxVersion),
		Preinstalled: settings.Preinstalled,
	}
	c.Preinstalled.Releases = append(c.Preinstalled.Releases, start.Bootstrapped...)
	if c.Nodes == nil {
		c.Nodes, c.NodesAssumed = config.Profile(cmp.Or(c.Distribution, "assumed")), c.Distribution == ""
	}
	env := &deploy.Env{
		Workspace: w, Cluster: c, Settings: settings, Identity: &deploy.Identity{},
		Root: cmp.Or(settings.SourceRoot, start.Root), Known: maps.Clone(known), APIs: apis,
	}
	given := []*model.Object{}
	for _, body := range settings.Lookups {
		given = append(given, model.NewObject(&document.Manifest{Body: body}, "", model.Origin{}))
	}
	if source := start.Source; source != nil {
		given = append(given, model.NewObject(source.Manifest, cmp.Or(source.Namespace, flux.Namespace), source.Origin))
		env.Identity.Add(source.Spec().Str("url"), flux.Branch(source))
		env.Identity.Stated = true
	}
	for _, o := range given {
		for _, id := range flux.Readable(o) {
			env.Known[id] = o
		}
	}
	return env
}
