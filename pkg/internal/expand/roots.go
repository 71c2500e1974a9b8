package expand

import (
	"context"

	"github.com/seatrial-dev/seatrial/pkg/internal/argo"
	"github.com/seatrial-dev/seatrial/pkg/internal/deploy"
	"github.com/seatrial-dev/seatrial/pkg/internal/discover"
	"github.com/seatrial-dev/seatrial/pkg/internal/flux"
	"github.com/seatrial-dev/seatrial/pkg/internal/kustomize"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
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
