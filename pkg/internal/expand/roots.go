package expand

import (
	"cmp"
	"context"
	"path"

	"github.com/seatrial-dev/seatrial/pkg/internal/argo"
	"github.com/seatrial-dev/seatrial/pkg/internal/deploy"
	"github.com/seatrial-dev/seatrial/pkg/internal/discover"
	"github.com/seatrial-dev/seatrial/pkg/internal/flux"
	"github.com/seatrial-dev/seatrial/pkg/internal/helm"
	"github.com/seatrial-dev/seatrial/pkg/internal/kustomize"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/render"
	"github.com/seatrial-dev/seatrial/pkg/report"
)

func rootSteps(env *deploy.Env, start Start, sync *model.Object) (steps []*deploy.Step) {
	if sync != nil {
		declaration := model.NewObject(sync.Manifest, flux.Namespace, sync.Origin)
		declaration.Key = declaration.ID + "#declaration"
		steps = append(steps, flux.Declare(declaration))
	} else if len(start.Paths) > 0 {
		steps = append(steps, pathsStep(start.Entry))
	}
	for _, lone := range start.Charts {
		step := loneStep(env, lone)
		// A cluster's charts are installed in the order given, each once all before it is up.
		if last := len(steps) - 1; last >= 0 && start.Name != "" {
			step.Unit.After, steps[last].Unit.AwaitsChildren = []string{steps[last].Unit.ID}, true
		}
		steps = append(steps, step)
	}
	for _, release := range start.Releases {
		steps = append(steps, adaptedStep(release))
	}
	return steps
}

// pathsStep stands for the root Kustomization that is not in git, or for Applications applied by hand.
func pathsStep(entry *discover.Entry) *deploy.Step {
	unit := &model.Unit{Kind: model.Kustomization, Namespace: flux.Namespace, Name: flux.Namespace, Installer: model.ByFlux, Retries: true, Prunes: true, Status: report.Rendered}
	namespace := ""
	switch {
	case entry.Argo:
		unit.Kind, unit.Namespace, unit.Name, unit.Installer, unit.Prunes = model.Files, "", entry.Name, model.ByArgo, false
		namespace = argo.Namespace
	case entry.Source != nil:
		unit.Namespace, unit.Name = entry.Source.Namespace, entry.Source.Name
	}
	unit.ID = model.ID(unit.Kind, unit.Namespace, unit.Name)
	return &deploy.Step{Unit: unit, Render: func(ctx context.Context, env *deploy.Env) {
		files := flux.OwnFiles(env, entry.Argo)
		requests := []kustomize.Request{{Tree: files, Dir: ".", Paths: []string{}, SkipForeign: entry.Guessed || entry.Argo}}
		for _, name := range entry.Paths {
			if files.IsDir(name) && kustomize.Listing(files, name) == "" {
				requests = append(requests, kustomize.Request{Tree: files, Dir: name, SkipForeign: entry.Argo})
			} else if _, err := files.Resolve(name); err == nil {
				requests[0].Paths = append(requests[0].Paths, name)
			}
		}
		for _, req := range requests {
			built := env.Kustomize.Build(ctx, req)
			if unit.Place.File == "" && len(built.Files) > 0 {
				unit.Place.File = built.Files[0]
			}
			built.Into(unit, unit.Place, unit.Place)
			for _, object := range built.Entries {
				object.Manifest = flux.Substitute(object.Manifest, env.Settings.Variables)
				unit.Add(object.Object(namespace))
			}
		}
	}}
}

// loneStep installs a chart as helm install without --wait would.
func loneStep(env *deploy.Env, lone discover.Lone) *deploy.Step {
	name := lone.Path
	if lone.Variant != "" {
		name += ":" + lone.Variant
	}
	chartFile := model.Place{File: path.Join(lone.Path, "Chart.yaml")}
	release := &model.Release{
		Name: lone.ReleaseName, Namespace: lone.Namespace, ValuesName: cmp.Or(lone.File, "the chart's default values"), NeedsBump: true,
		Pin: model.Pin{Chart: lone.ReleaseName, ByPath: true, Place: chartFile.With("name")},
	}
	unit := &model.Unit{
		ID: model.ID(model.LoneChart, "", name), Kind: model.LoneChart, Name: name, Installer: model.ByHelm, Status: report.Rendered,
		Place: release.Pin.Place, Release: release, Prunes: true, CreatesNamespace: lone.Namespace, Charts: []string{lone.Path},
	}
	if env.Cluster.Name == "" {
		unit.Target = unit.ID
	}
	return &deploy.Step{Unit: unit, Render: func(ctx context.Context, env *deploy.Env) {
		for _, file := range lone.ValuesFiles {
			addValuesFile(env, unit, file)
		}
		helm.AddValues(release, model.Layer{Values: lone.Values})
		if release.Bare = len(lone.ValuesFiles)+len(lone.Values) == 0; release.Bare {
			release.Unknown = "values that the repository does not give"
		}
		if lone.Dormant {
			helm.LoseValues(release, "the unit that would deploy it")
		}
		installLocal(ctx, env, unit, lone.Path, render.Request{Lookups: lone.Lookups})
	}}
}

func addValuesFile(env *deploy.Env, unit *model.Unit, file string) {
	text, _ := env.Repo.Text(file)
	if values, opaque, templated := helm.ReadTemplatedValues(text); templated {
		helm.AddValues(unit.Release, model.Layer{Values: values, Place: model.Place{File: file}})
		if unit.Blur("its values file is a template, so some values are unknown"); opaque {
			helm.LoseValues(unit.Release, file)
		}
		return
	}
	layer, ok := helm.ReadValues(unit, env.Repo, file, unit.Place)
	if helm.AddValues(unit.Release, layer); !ok {
		helm.LoseValues(unit.Release, file)
	}
}

func installLocal(ctx context.Context, env *deploy.Env, unit *model.Unit, dir string, req render.Request) {
	unit.Release.Pin.Dir = dir
	c, err := env.Charts.FromTree(ctx, env.Repo, dir)
	if err != nil {
		helm.Unavailable(unit, unit.Release, err)
		return
	}
	unit.Release.Pin.Chart = c.Metadata.Name
	env.Install(ctx, unit, unit.Release, c, req)
}
