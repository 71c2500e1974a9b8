package expand

import (
	"cmp"
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/seatrial-dev/seatrial/pkg/internal/deploy"
	"github.com/seatrial-dev/seatrial/pkg/internal/discover"
	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/helm"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/render"
	"github.com/seatrial-dev/seatrial/pkg/report"
)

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
	if lone.ByArgo {
		unit.Installer, unit.Waits, unit.Retries = model.ByArgo, true, true
	}
	return &deploy.Step{Unit: unit, Render: func(ctx context.Context, env *deploy.Env) {
		if text, _ := env.Repo.Text(chartFile.File); unfilled.Match(text) {
			unit.Degrade(report.Skipped, "its Chart.yaml is filled in by a build")
			return
		}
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
		if lone.Helmfile != "" {
			helm.LoseValues(release, lone.Helmfile)
		}
		setUnknown(release, lone.Set)
		installLocal(ctx, env, unit, lone.Path, render.Request{Lookups: lone.Lookups})
		release.Unread = slices.DeleteFunc(slices.Clone(release.Unread), func(unread model.Unread) bool {
			return !unread.Default && slices.ContainsFunc(lone.Set, func(key string) bool { return strings.HasPrefix(key+".", unread.Path.String()+".") })
		})
	}}
}

// unfilled matches a version such as ${project.version}, @version@ or VERSION, and the like in a name.
var unfilled = regexp.MustCompile(`(?m)^(version: *["']?([$@{<%_]|[A-Z]{2})|(name|appVersion): *(@|\{\{))`)

// setUnknown gives a value that is not known to each key that the files leave out.
func setUnknown(release *model.Release, keys []string) {
	given := helm.MergeLayers(release)
	for _, key := range keys {
		steps := strings.Split(key, ".")
		var value any = document.Unknown
		for _, step := range slices.Backward(steps) {
			value = map[string]any{step: value}
		}
		if given.Get(document.Keys(steps...)...) == nil {
			helm.AddValues(release, model.Layer{Values: document.AsMap(value)})
		}
	}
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
