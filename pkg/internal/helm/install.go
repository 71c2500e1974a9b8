// Package helm fills a unit with what installing a chart would apply, whichever deployer asks for it.
package helm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"helm.sh/helm/v3/pkg/releaseutil"

	"github.com/seatrial-dev/seatrial/pkg/internal/chart"
	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/kube"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/render"
	"github.com/seatrial-dev/seatrial/pkg/internal/sandbox"
	"github.com/seatrial-dev/seatrial/pkg/report"
)

// Installation is one chart on its way into a unit. Release must have its name, pin and layers of values.
type Installation struct {
	Pool    *sandbox.Pool
	Unit    *model.Unit
	Release *model.Release
	Chart   *chart.Chart
	// Request holds what the release does not: the cluster, and defaults that replace values.yaml.
	Request render.Request
	result  *render.Result
}

// Run renders the chart into the unit.
func (in *Installation) Run(ctx context.Context) {
	release, req := in.Release, &in.Request
	release.Pin.Version, release.Pin.Dir = in.Chart.Metadata.Version, in.Chart.Dir
	release.Files, release.Defaults = in.Chart.Bundle.Files, req.Defaults
	in.Unit.Charts = append(in.Unit.Charts, in.Chart.Uses...)
	req.Name, req.Namespace, req.SkipCRDs = release.Name, release.Namespace, release.SkipsCRDs
	req.Values = MergeLayers(release)
	if in.Unit.Doubt != "" {
		release.Unknown, release.Opaque = in.Unit.Doubt, true
	}
	in.checkKubeVersion()
	if file := in.Chart.Origins["values.yaml"]; file != "" {
		release.Layers = slices.Insert(release.Layers, 0, model.Layer{Place: model.Place{File: file}})
	}
	var err error
	if in.result, err = render.Render.Run(ctx, in.Pool, *req, in.Chart.Bundle); err != nil {
		place := release.Pin.Place
		if stopped := (*sandbox.Stopped)(nil); errors.As(err, &stopped) && stopped.Doing != "" {
			place, err = in.place(model.Place{File: stopped.Doing}), fmt.Errorf("%s: %w", stopped.Doing, err)
		}
		in.Unit.Report(model.Problem{Kind: model.Limit, Message: "rendering was stopped: " + err.Error(), Place: place})
		return
	}
	// What a vendored subchart depends on and does not hold, Helm does without.
	release.Charts = slices.DeleteFunc(slices.Clone(in.result.Charts), func(use model.ChartUse) bool { return use.Absent && in.Chart.Absent[use.Name] == "" })
	release.Unread, release.Rejected = in.result.Unread, in.result.Rejected
	release.Asked, release.FromCRDs = in.result.Asked, in.result.FromCRDs
	release.Trace, release.Try, release.GuardIn = in.trace, in.try, in.guardIn
	for _, unset := range in.result.Unset {
		if !in.Chart.ThirdParty(unset.Place.File) {
			unset.Place = in.place(unset.Place)
			release.Unset = append(release.Unset, unset)
		}
	}
	absent := in.noteAbsentCharts()
	for _, failure := range in.result.Failures {
		in.Unit.Report(in.problem(failure, absent))
	}
	in.addObjects()
}

// MergeLayers returns all the values given to a release, and sets those that rules may see.
func MergeLayers(release *model.Release) document.Map {
	all := document.Map{}
	for _, layer := range release.Layers {
		all = document.Merge(all, layer.Values)
		if !layer.Secret {
			release.Values = document.Merge(release.Values, layer.Values)
		}
	}
	return all
}

func (in *Installation) checkKubeVersion() {
	version, wanted := in.Request.KubeVersion, in.Chart.Metadata.KubeVersion
	in.Request.KubeVersion = cmp.Or(version, kube.DefaultVersion)
	if version != "" && wanted != "" && !kube.Satisfies(version, wanted) {
		in.Unit.Report(model.Problem{
			Kind: model.Build, Place: in.Release.Pin.Place,
			Message: fmt.Sprintf("chart %s requires Kubernetes %s, and the cluster runs %s", in.Chart.Metadata.Name, wanted, version),
		})
	}
}

// noteAbsentCharts returns why an enabled dependency is absent, if one is.
func (in *Installation) noteAbsentCharts() (reason string) {
	for _, use := range in.Release.Charts {
		if use.Absent && reason == "" {
			reason = in.Chart.Absent[use.Name]
			in.Unit.Degrade(report.Partial, reason)
		}
	}
	return reason
}

// place turns a place in the bundle into one in the repository, else the line that pulls the chart in.
func (in *Installation) place(at model.Place) model.Place {
	if at.File = in.Chart.Origins[at.File]; at.File == "" {
		return in.Release.Pin.Place
	}
	return at
}

func (in *Installation) objects(result *render.Result) (objects []*model.Object) {
	for _, output := range result.Outputs {
		for _, doc := range output.Documents {
			o := model.NewObject(doc.Manifest, in.Release.Namespace, model.Origin{
				File: in.Chart.Origins[output.File], Template: output.Template, Line: doc.Line, Values: output.Values, Release: in.Release,
			})
			o.FromCRDs, o.ThirdParty = output.FromCRDs, in.Chart.ThirdParty(output.File)
			if o.CRD != nil {
				o.CRD.Bytes = doc.Bytes
			}
			if o.Pod != nil {
				o.Pod.TolerationsKey = output.Tolerations
			}
			if !o.FromCRDs {
				o.Hook = model.DescribeHook(o.Annotations)
			}
			if o.Hook != nil {
				o.Hook.Renamed, o.Hook.Varies = doc.Renamed || o.Body.Str("metadata", "name") == "", doc.Varies
			}
			objects = append(objects, o)
		}
	}
	return objects
}

func (in *Installation) addObjects() {
	var hooks []*model.Object
	for _, o := range in.objects(in.result) {
		if o.Hook != nil {
			hooks = append(hooks, o)
		}
		switch {
		case o.FromCRDs && o.CRD == nil && in.Unit.Kind == model.HelmRelease: // Flux applies only the CRDs there
		case o.Hook == nil || o.Hook.Deploys() || in.Unit.Installer == model.ByArgo && o.Annotations["argocd.argoproj.io/hook"] != nil:
			in.Unit.Add(o)
		default:
			in.Unit.Own(o)
		}
	}
	slices.SortStableFunc(hooks, func(a, b *model.Object) int {
		return cmp.Or(cmp.Compare(a.Hook.Weight, b.Hook.Weight), cmp.Compare(a.Name, b.Name), kindOrder(a.Kind)-kindOrder(b.Kind), cmp.Compare(a.Kind, b.Kind))
	})
	for i, o := range hooks {
		o.Hook.Order = i
	}
	in.Release.Hooks = hooks
}

func kindOrder(kind string) int {
	if i := slices.Index(releaseutil.InstallOrder, kind); i >= 0 {
		return i
	}
	return len(releaseutil.InstallOrder)
}

// Unavailable records why a unit's chart could not be loaded. A chart that is merely out of reach
// stays known by its name and values, for the tables to judge.
func Unavailable(unit *model.Unit, release *model.Release, err error) {
	if broken := (*chart.Broken)(nil); errors.As(err, &broken) {
		place := model.Place{File: broken.File, Line: broken.Line}
		if broken.File == "" {
			place = release.Pin.Place
		}
		unit.Report(model.Problem{Kind: model.Syntax, Message: broken.Message, Place: place})
	} else {
		unit.Degrade(report.Skipped, err.Error())
	}
	values := MergeLayers(release)
	release.Charts = []model.ChartUse{{Name: release.Pin.Chart, Version: release.Pin.Wanted, Path: document.Path{}, Absent: true, Values: values}}
}
