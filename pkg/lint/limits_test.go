package lint_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatrial-dev/seatrial/pkg/lint"
	"github.com/seatrial-dev/seatrial/pkg/report"
)

func (f files) tgz(t *testing.T) string {
	t.Helper()
	var data bytes.Buffer
	zipped := gzip.NewWriter(&data)
	archive := tar.NewWriter(zipped)
	for _, name := range f.names() {
		require.NoError(t, archive.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(f[name]))}))
		_, err := archive.Write([]byte(f[name]))
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	require.NoError(t, zipped.Close())
	return data.String()
}

func kustomization(name, source, dir string) string {
	return fmt.Sprintf("---\napiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: %s, namespace: flux-system}\n"+
		"spec: {path: %s, sourceRef: {%s}}\n", name, dir, source)
}

const ownSource = "kind: GitRepository, name: flux-system"

// failing lists the errors and warnings as "RULE FILE: MESSAGE" lines.
func failing(r *report.Report) string {
	var text strings.Builder
	for _, f := range r.Findings {
		if f.Severity.AtLeast(report.Warning) {
			fmt.Fprintf(&text, "%s %s: %s\n", f.Rule, f.File, f.Message)
		}
	}
	return text.String()
}

const endlessLoop = `{{ range until 100000 }}{{ range until 100000 }}{{ range until 100000 }}{{ end }}{{ end }}{{ end }}`

// TestLimits puts each hostile input beside a sound chart, which must not suffer.
func TestLimits(t *testing.T) {
	t.Parallel()
	aliases := configMap("bomb", "x") + "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		aliases += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	deep := configMap("deep", strings.Repeat("[", 5000)+strings.Repeat("]", 5000))
	inChart := func(name, content string) files { return files{"bad/Chart.yaml": chart("bad"), "bad/" + name: content} }
	inCluster := func(content string) files {
		return files{"clusters/east/apps.yaml": kustomization("apps", ownSource, "./apps"), "apps/bad.yaml": content}
	}
	vendored := func(content files) files {
		return inChart("charts/sub-1.0.0.tgz", content.with(files{"sub/Chart.yaml": chart("sub")}).tgz(t))
	}
	for name, test := range map[string]struct {
		files files
		want  string
	}{
		"endless loop":       {inChart("templates/a.yaml", endlessLoop), `render-error bad/templates/a.yaml: .*limit`},
		"endless include":    {inChart("templates/a.yaml", `{{ define "a" }}{{ include "a" . }}{{ end }}{{ include "a" . }}`), `render-error bad/templates/a.yaml`},
		"endless template":   {inChart("templates/a.yaml", `{{ define "a" }}{{ template "a" . }}{{ end }}{{ template "a" . }}`), `render-error bad/templates/a.yaml`},
		"endless allocation": {inChart("templates/a.yaml", `{{ $s := "x" }}{{ range until 64 }}{{ $s = print $s $s }}{{ end }}`), `render-error bad/templates/a.yaml: .*limit`},
		"value that holds itself, which crashes the library": {
			inChart("templates/a.yaml", `{{ $d := dict }}{{ $_ := set $d "d" $d }}{{ $d }}`), `render-error bad/templates/a.yaml`,
		},
		"endless rule": {files{
			".seatrial.yaml":   "policies: [policy]\n",
			"policy/slow.rego": "package rules.slow\n\nfindings contains {\"message\": \"never\"} if {\n\tall := numbers.range(1, 10000)\n\tsome a in all\n\tsome b in all\n\tsome c in all\n\ta + b + c < 0\n}\n",
		}, `rule-error policy/slow.rego: rule slow was stopped: .*limit`},
		"release that yields releases for ever": {files{
			"clusters/east/first.yaml": selfRelease("a"), "bad/Chart.yaml": chart("bad"),
			"bad/templates/next.yaml": selfRelease("{{ .Release.Name }}a") + selfRelease("{{ .Release.Name }}b"),
		}, `render-error .*limit`},
		"kustomizations that list each other": {
			inCluster("").with(files{"apps/kustomization.yaml": "resources: [../other]\n", "other/kustomization.yaml": "resources: [../apps]\n"}),
			`render-error (apps|other)/kustomization.yaml`,
		},
		"large manifest":        {inCluster(configMap("large", strings.Repeat("x", 9<<20))), `render-error apps/bad.yaml: .*limit of 8 MiB`},
		"large chart file":      {inChart("values.yaml", strings.Repeat("#", 33<<20)), `render-error .*values.yaml.*limit of \d+ MiB`},
		"aliases in a manifest": {inCluster(aliases), `render-error apps/bad.yaml: .*aliases`},
		"aliases in values":     {inChart("values.yaml", aliases), `render-error bad/values.yaml: .*alias`},
		"aliases in a template": {inChart("templates/a.yaml", aliases), `render-error bad/templates/a.yaml: .*alias`},
		"aliases in a patch": {
			inCluster(configMap("bomb", "x")).with(files{"apps/kustomization.yaml": "resources: [bad.yaml]\npatches: [{path: patch.yaml}]\n", "apps/patch.yaml": aliases}),
			`render-error apps/patch.yaml: .*alias`,
		},
		"deep manifest":        {inCluster(deep), `render-error apps/bad.yaml: .*limit of 200 levels`},
		"deep template":        {inChart("templates/a.yaml", deep), `render-error bad/templates/a.yaml: .*limit of 200 levels`},
		"archive bomb":         {vendored(files{"sub/zeros": strings.Repeat("0", 33<<20)}), `render-error .*sub-1.0.0.tgz.*\d+ MiB`},
		"archive that escapes": {vendored(files{"sub/../../escaped": "x"}), `render-error .*sub-1.0.0.tgz`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := run(t, test.files.with(files{"sound/Chart.yaml": chart("sound"), "sound/templates/a.yaml": configMap("sound", "x")}).write(t, t.TempDir()))
			assert.Regexp(t, test.want, failing(r))
			assert.Equal(t, report.Rendered, statuses(r)["sound"])
		})
	}
}

func selfRelease(name string) string {
	return "---\napiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: " + name + ", namespace: flux-system}\n" +
		"spec: {chart: {spec: {chart: ./bad, sourceRef: {" + ownSource + "}}}}\n"
}

func TestLargeCRDIsWithinLimits(t *testing.T) {
	t.Parallel()
	var crd strings.Builder
	crd.WriteString(`apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
`)
	for i := 0; crd.Len() < 5_000_000; i++ {
		fmt.Fprintf(&crd, "          field%d:\n            type: string\n            description: %s\n", i, strings.Repeat("word ", 200))
	}
	r := run(t, files{
		"clusters/east/apps.yaml": kustomization("apps", ownSource, "./apps"), "apps/crd.yaml": crd.String(),
		"large/Chart.yaml": chart("large"), "large/crds/crd.yaml": crd.String(),
	}.write(t, t.TempDir()))
	assert.Empty(t, failing(r))
	assert.Subset(t, statuses(r), map[string]report.Status{"apps": report.Rendered, "large": report.Rendered})
}

func TestCancelledRunCachesNothingWrong(t *testing.T) {
	t.Parallel()
	o := load(t, "fleet.txtar").write(t, t.TempDir())
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := lint.Run(ctx, cached(o))
	require.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, written(t, run(t, o), "json"), written(t, run(t, cached(o)), "json"))
}
