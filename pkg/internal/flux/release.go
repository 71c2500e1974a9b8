package flux

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/seatrial-dev/seatrial/pkg/internal/chart"
	"github.com/seatrial-dev/seatrial/pkg/internal/deploy"
	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/fetch"
	"github.com/seatrial-dev/seatrial/pkg/internal/helm"
	"github.com/seatrial-dev/seatrial/pkg/internal/kube"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/render"
	"github.com/seatrial-dev/seatrial/pkg/internal/tree"
)

func declareRelease(o *model.Object) *deploy.Step {
	unit, spec := newUnit(model.HelmRelease, model.ByHelm, o), o.Spec()
	install := spec.Map("install")
	unit.Waits, unit.WaitPlace = !install.Bool("disableWait"), o.At("spec", "install", "disableWait")
	unit.Retries = cmp.Or(install.Str("remediation", "retries"), "0") != "0" || install.Str("strategy", "name") == "RetryOnFailure"
	unit.Prunes, unit.Forces = true, spec.Bool("upgrade", "force")
	if install.Bool("createNamespace") {
		unit.CreatesNamespace = spec.Str("targetNamespace")
	}
	unit.Release = &model.Release{
		Name: releaseName(o), Namespace: cmp.Or(spec.Str("targetNamespace"), o.Namespace), ValuesName: "the values of " + unit.ID,
		SkipsCRDs: install.Str("crds") == "Skip", UpgradesCRDs: spec.Str("upgrade", "crds") == "CreateReplace",
		AddsCRDs: spec.Str("upgrade", "crds") != "Skip",
	}
	ref, at := spec.Map("chart", "spec", "sourceRef"), o.At("spec", "chart", "spec", "sourceRef", "name")
	if spec["chartRef"] != nil {
		ref, at = spec.Map("chartRef"), o.At("spec", "chartRef", "name")
	}
	source := unit.Read("source", refID(ref, "HelmRepository", o.Namespace), false, at)
	for i, from := range spec.Maps("valuesFrom") {
		unit.Read("values", model.ID(from.Str("kind"), o.Namespace, from.Str("name")), from.Bool("optional"), o.At("spec", "valuesFrom", i, "name"))
	}
	return &deploy.Step{
		Unit: unit,
		Claims: func(env *deploy.Env) []deploy.Claim {
			return claimOn(env, source.ID, spec.Str("chart", "spec", "chart"))
		},
		Render: func(ctx context.Context, env *deploy.Env) { renderRelease(ctx, env, unit, source) },
	}
}

func releaseName(o *model.Object) string {
	name := o.Name
	if target := o.Spec().Str("targetNamespace"); target != "" {
		name = target + "-" + name
	}
	if name = cmp.Or(o.Spec().Str("releaseName"), name); len(name) > 53 {
		name = fmt.Sprintf("%s-%.6x", name[:40], sha256.Sum256([]byte(name)))
	}
	return name
}

// errReported is for a chart whose fault is already a problem of the unit.
var errReported = errors.New("reported")

func renderRelease(ctx context.Context, env *deploy.Env, unit *model.Unit, source *model.Read) {
	spec, release := unit.Declaration.Spec(), unit.Release
	// Before Flux 2.8 Helm waited only for built-in kinds.
	unit.AwaitsChildren = unit.Waits && spec.Str("waitStrategy", "name") != "legacy" && !kube.Before(env.Cluster.FluxVersion, "2.8")
	c, defaults, err := loadChart(ctx, env, unit, source)
	addValues(env, unit)
	if err != nil {
		helm.Unavailable(unit, release, err)
		return
	}
	env.Install(ctx, unit, release, c, render.Request{Defaults: defaults})
	postRender(ctx, env, unit)
}

// loadChart finds a release's chart, and the values that replace its values.yaml.
func loadChart(ctx context.Context, env *deploy.Env, unit *model.Unit, source *model.Read) (*chart.Chart, document.Map, error) {
	o, pin := unit.Declaration, &unit.Release.Pin
	template, at := o.Spec().Map("chart", "spec"), o.At("spec", "chart", "spec")
	if template == nil {
		pin.Chart, pin.Place = path.Base(source.ID), source.Place
		switch known := env.Known[source.ID]; {
		case o.Spec()["chartRef"] == nil:
			unit.Reads = unit.Reads[1:]
			unit.Report(model.Problem{Kind: model.Build, Message: unit.ID + " has neither chart nor chartRef", Place: o.At("spec")})
			return nil, nil, errReported
		case known != nil && known.Kind == "OCIRepository":
			c, err := loadFromRegistry(ctx, env, pin, known)
			return c, nil, err
		case known != nil && known.Kind == "HelmChart":
			template, at = known.Spec(), known.At("spec")
			source = unit.Read("source", refID(template.Map("sourceRef"), "HelmRepository", known.Namespace), false, at.With("sourceRef", "name"))
			env.Resolve(unit)
		default:
			template, at = document.Map{"chart": "."}, source.Place
		}
	}
	pin.Chart, pin.Place = path.Base(template.Str("chart")), at.With("chart")
	if strings.HasPrefix(source.ID, "HelmRepository/") {
		c, err := loadFromRepository(ctx, env, unit, source, template, at)
		if err != nil {
			return nil, nil, err
		}
		files := artifact{tree: env.Repo, root: c.Dir}
		if c.Dir == "" {
			files = artifact{tree: tree.FromMemory(c.Bundle.Files), root: "."}
		}
		return c, readValuesFiles(unit, files, template, at), nil
	}
	files, err := openSource(ctx, env, source, template.Str("chart"))
	if err != nil {
		return nil, nil, err
	}
	dir, ok := files.find(unit, "chart", template.Str("chart"), pin.Place)
	if ok && files.tree.IsDir(dir) && !files.tree.IsFile(path.Join(dir, "Chart.yaml")) {
		_, ok = files.find(unit, "chart", path.Join(template.Str("chart"), "Chart.yaml"), pin.Place)
	}
	if !ok {
		return nil, nil, errReported
	}
	pin.ByPath = true
	unit.Release.NeedsBump = template.Str("reconcileStrategy") != "Revision" && !strings.HasPrefix(source.ID, "ExternalArtifact/")
	c, err := env.Charts.FromTree(ctx, files.tree, dir)
	return c, readValuesFiles(unit, files, template, at), err
}

func loadFromRepository(ctx context.Context, env *deploy.Env, unit *model.Unit, source *model.Read, template document.Map, at model.Place) (*chart.Chart, error) {
	pin := &unit.Release.Pin
	pin.Wanted, unit.Release.NeedsBump = cmp.Or(template.Str("version"), "*"), true
	if template["version"] != nil {
		pin.Place = at.With("version")
	}
	if _, isNumber := template["version"].(float64); isNumber {
		unit.Report(model.Problem{
			Kind: model.Build, Message: "the chart version is read as a number, and the API server takes only a string",
			Place: pin.Place, Hint: "put the version in quotes",
		})
		return nil, errReported
	}
	if repository := env.Known[source.ID]; repository != nil {
		pin.Repository = repository.Spec().Str("url")
	}
	c, err := loadPinned(ctx, env, pin, fetch.Chart{Repository: pin.Repository, Name: template.Str("chart"), Version: pin.Wanted})
	if broken := (*chart.Broken)(nil); err != nil && !source.Found && !errors.As(err, &broken) {
		err = fmt.Errorf("its source %s is not in the repository", source.ID)
	}
	return c, err
}

func loadFromRegistry(ctx context.Context, env *deploy.Env, pin *model.Pin, source *model.Object) (*chart.Chart, error) {
	ref := source.Spec().Map("ref")
	pin.Repository, pin.Chart = path.Split(strings.TrimSuffix(source.Spec().Str("url"), "/"))
	pin.Repository, pin.Wanted, pin.Place = strings.TrimSuffix(pin.Repository, "/"), "latest", source.At("spec", "url")
	for _, field := range []string{"digest", "tag", "semver"} {
		if ref[field] != nil {
			// A registry's tags cannot hold "+".
			pin.Wanted, pin.Place = strings.ReplaceAll(ref.Str(field), "_", "+"), source.At("spec", "ref", field)
		}
	}
	return loadPinned(ctx, env, pin, fetch.Chart{Repository: pin.Repository, Name: pin.Chart, Version: pin.Wanted, Digest: ref.Str("digest")})
}

func loadPinned(ctx context.Context, env *deploy.Env, pin *model.Pin, ref fetch.Chart) (*chart.Chart, error) {
	pin.Repository = fetch.Redact(pin.Repository)
	if document.IsUnknown(ref.Repository) {
		ref.Repository = "" // the repository itself or the mirror may still have it
	}
	if document.IsUnknown(ref.Name+ref.Version) && env.Charts.Catalog.Published(ref.Repository, ref.Name, ref.Version) == nil {
		return nil, errors.New("its chart version depends on a variable that is not in the repository")
	}
	return env.Charts.FromRepository(ctx, ref)
}
