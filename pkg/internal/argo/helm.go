package argo

import (
	"cmp"
	"context"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"helm.sh/helm/v3/pkg/strvals"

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

// renderChart renders the chart in dir of t, or with no tree the one that the source names.
func renderChart(ctx context.Context, env *deploy.Env, unit *model.Unit, s source, t *tree.Tree, root, dir string) {
	options := s.Map("helm")
	release := &model.Release{
		Name:      cmp.Or(options.Str("releaseName"), unit.Name),
		Namespace: cmp.Or(options.Str("namespace"), unit.Declaration.Spec().Str("destination", "namespace")),
		SkipsCRDs: options.Bool("skipCrds"), UpgradesCRDs: true, ValuesName: "the values of " + unit.ID,
		Pin: model.Pin{Chart: path.Base(dir), ByPath: true, Place: s.at.With("path")},
	}
	unit.Release = cmp.Or(unit.Release, release)
	var c *chart.Chart
	var err error
	if t != nil {
		c, err = env.Charts.FromTree(ctx, t, dir)
	} else if c, err = loadChart(ctx, env, release, s); err == nil {
		t, root, dir = tree.FromMemory(c.Bundle.Files), ".", "."
	}
	addValueFiles(ctx, env, unit, release, s, t, root, dir)
	addInlineValues(unit, release, s, t, dir)
	if err != nil {
		helm.Unavailable(unit, release, err)
		return
	}
	env.Install(ctx, unit, release, c, render.Request{KubeVersion: kube.Plain(options.Str("kubeVersion")), APIs: options.Strs("apiVersions"), MeasureCRDs: true})
	if options.Bool("skipSchemaValidation") {
		release.Rejected = nil
	}
}

func loadChart(ctx context.Context, env *deploy.Env, release *model.Release, s source) (*chart.Chart, error) {
	ref := fetch.Chart{Repository: strings.TrimSuffix(s.Str("repoURL"), "/"), Name: s.Str("chart"), Version: s.Str("targetRevision")}
	switch {
	case ref.Name == "":
		ref.Repository, ref.Name = strings.TrimSuffix(ref.Repository, "/"+path.Base(ref.Repository)), path.Base(ref.Repository)
	case !strings.Contains(ref.Repository, "://"):
		ref.Repository = "oci://" + ref.Repository
	}
	release.Pin = model.Pin{Chart: path.Base(ref.Name), Repository: fetch.Redact(ref.Repository), Wanted: ref.Version, Place: s.at.With("targetRevision")}
	release.NeedsBump = true
	if all := ref.Repository + ref.Name + ref.Version; document.IsUnknown(all) || strings.Contains(all, "{{") {
		return nil, errors.New("its chart depends on a value that is not in the repository")
	}
	return env.Charts.FromRepository(ctx, ref)
}

// referenced resolves a path that starts with $name to the source with that ref.
func referenced(o *model.Object, file string) (s source, name string, ok bool) {
	ref, name, _ := strings.Cut(file, "/")
	for _, s := range sourcesOf(o) {
		if "$"+s.Str("ref") == ref {
			return s, name, true
		}
	}
	return source{}, "", false
}

var buildVariable = regexp.MustCompile(`\$(\{(ARGOCD|KUBE)_\w+\}|(ARGOCD|KUBE)_\w+)`)

func withBuildVariables(unit *model.Unit, text string) string {
	known := map[string]string{"ARGOCD_APP_NAME": unit.Name, "ARGOCD_APP_NAMESPACE": unit.Declaration.Spec().Str("destination", "namespace")}
	return buildVariable.ReplaceAllStringFunc(text, func(name string) string { return cmp.Or(known[strings.Trim(name, "${}")], document.Unknown) })
}

func addValueFiles(ctx context.Context, env *deploy.Env, unit *model.Unit, release *model.Release, s source, t *tree.Tree, root, dir string) {
	for i, file := range s.Strs("helm", "valueFiles") {
		file = withBuildVariables(unit, file)
		from, name := t, path.Join(dir, file)
		if path.IsAbs(file) {
			name = tree.Clamp(root, file)
		}
		if ref, inner, ok := referenced(unit.Declaration, file); ok {
			var refRoot string
			var err error
			if from, refRoot, err = open(ctx, env, ref.Str("repoURL"), ref.Str("targetRevision"), inner); err != nil {
				from = nil
			}
			name = tree.Clamp(refRoot, inner)
		}
		if from == nil || strings.Contains(file, "://") || strings.Contains(file, "{{") || document.IsUnknown(file) {
			helm.LoseValues(release, fetch.Redact(file))
			unit.Blur("its values file " + fetch.Redact(file) + " could not be had")
			continue
		}
		names := []string{name}
		if strings.ContainsAny(name, "*?[") {
			names = slices.DeleteFunc(slices.Clone(from.Paths()), func(other string) bool { return !doublestar.MatchUnvalidated(name, other) })
		}
		for _, name := range names {
			if s.Bool("helm", "ignoreMissingValueFiles") && !from.IsFile(name) {
				continue
			}
			layer, ok := helm.ReadValues(unit, from, name, s.at.With("helm", "valueFiles", i))
			if !ok {
				helm.LoseValues(release, name)
			}
			if path.Base(name) == "values.yaml" && path.Dir(name) == dir && from == t {
				continue // the chart's defaults, named again
			}
			helm.AddValues(release, layer)
			release.ValuesName = name
		}
	}
}

func addInlineValues(unit *model.Unit, release *model.Release, s source, t *tree.Tree, dir string) {
	options, at := s.Map("helm"), s.at.With("helm")
	layer := model.Layer{Values: options.Map("valuesObject"), Place: at.With("valuesObject")}
	if text := options.Str("values"); layer.Values == nil && text != "" {
		var err error
		layer.Place = at.With("values")
		if layer.Values, err = document.Values([]byte(text)); err != nil {
			unit.Report(model.Problem{Kind: model.Build, Message: "helm.values does not parse: " + err.Error(), Place: layer.Place})
			helm.LoseValues(release, "helm.values")
		}
	}
	helm.AddValues(release, layer)
	// Parameters are set into the values so far, because they can reach into lists.
	set := func(place model.Place, assignment string, parse func(string, map[string]any) error) {
		values, alone := document.Merge(helm.MergeLayers(release).Clone(), nil), map[string]any{}
		if parse(assignment, values) != nil || parse(assignment, alone) != nil {
			unit.Report(model.Problem{Kind: model.Build, Message: "the parameter does not parse", Place: place})
		}
		if strings.Contains(assignment[:strings.Index(assignment, "=")], "[") {
			alone = values
		}
		helm.AddValues(release, model.Layer{Values: alone, Place: place})
	}
	for i, parameter := range options.Maps("parameters") {
		parse, value := strvals.ParseInto, withBuildVariables(unit, parameter.Str("value"))
		if parameter.Bool("forceString") {
			parse = strvals.ParseIntoString
		}
		if !strings.HasPrefix(value, "{") {
			value = strings.ReplaceAll(strings.ReplaceAll(value, `\,`, ","), ",", `\,`)
		}
		set(at.With("parameters", i), parameter.Str("name")+"="+value, parse)
	}
	for i, parameter := range options.Maps("fileParameters") {
		content := document.Unknown
		if t != nil && t.IsFile(path.Join(dir, parameter.Str("path"))) {
			text, _ := t.Text(path.Join(dir, parameter.Str("path")))
			content = string(text)
		}
		set(at.With("fileParameters", i), parameter.Str("name")+"="+content, strvals.ParseLiteralInto)
	}
}
