//go:build differential

package differential

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	kubernetesVersion = "1.34.0"
	releaseName       = "trial"
	releaseNamespace  = "harbour"
)

func TestHelm(t *testing.T) {
	archives, err := filepath.Glob(filepath.Join(fromEnv(t, "SHARED"), "charts", "*.tgz"))
	require.NoError(t, err)
	t.Logf("helm %s", run(t, "helm", "version", "--short"))
	sum := newTally(t, map[string]int{"charts": 19, "objects": 1000})
	apis := builtinAPIs(t)

	for _, archive := range archives {
		t.Run(filepath.Base(archive), func(t *testing.T) {
			t.Parallel()
			root := t.TempDir()
			dir := filepath.Join(root, "chart")
			require.NoError(t, os.Mkdir(dir, 0o700))
			prepare(t, "tar", "-xzf", archive, "-C", dir, "--strip-components=1")

			// helm install serves what is in crds/ before it renders; helm template has to be told.
			apis := slices.Concat(apis, servedBy(decode(t, run(t, "helm", "show", "crds", archive))))
			files := valuesFiles(t, root)
			clusters := renderChart(t, root, files)
			for i, file := range files {
				t.Run(strings.TrimPrefix(file, "chart/"), func(t *testing.T) {
					got := clusters[fmt.Sprint(i)]["Chart/chart"]
					compareChart(t, sum, got, archive, "--values", filepath.Join(root, file), "--api-versions", strings.Join(apis, ","))
				})
			}
			sum.add("charts", 1)
		})
	}
}

func compareChart(t *testing.T, sum *tally, got unit, args ...string) {
	t.Helper()
	// Checking values against their schema changes no object, and may fetch the schema's references.
	args = append([]string{
		"template", releaseName, "--namespace", releaseNamespace, "--kube-version", kubernetesVersion, "--include-crds", "--skip-schema-validation",
	}, args...)
	template := func() (objects []object, tests, masked int) {
		all := decode(t, run(t, "helm", args...))
		objects = slices.DeleteFunc(all, isTestHook)
		return objects, len(all) - len(objects), maskSecrets(objects)
	}
	want, tests, masked := template()
	assert.Equal(t, "rendered", got.status)

	found := compare(want, got.objects)
	if len(found) > 0 {
		// A random value is a string on which Helm disagrees with itself.
		again, _, _ := template()
		random := compare(want, again)
		found = slices.DeleteFunc(found, func(d difference) bool {
			_, wantsString := d.want.(string)
			_, gotString := d.got.(string)
			isRandom := wantsString && gotString && slices.ContainsFunc(random, func(r difference) bool { return r.path == d.path })
			if isRandom {
				t.Logf("random: %s", d.path)
				sum.add("random values", 1)
			}
			return isRandom
		})
	}
	for _, d := range found {
		t.Error(d)
	}
	sum.add("releases", 1)
	sum.add("objects", len(want))
	sum.add("differences", len(found))
	sum.add("test hooks", tests)
	sum.add("masked values", masked)
}

// isTestHook reports whether only helm test creates an object.
func isTestHook(o object) bool {
	return !slices.ContainsFunc(strings.Split(str(o, "metadata", "annotations", "helm.sh/hook"), ","), func(event string) bool {
		return !strings.HasPrefix(strings.TrimSpace(event), "test")
	})
}

// valuesFiles lists, from root, an empty values file and those that the chart comes with.
func valuesFiles(t *testing.T, root string) []string {
	t.Helper()
	files := []string{"defaults.yaml"}
	writeYAML(t, filepath.Join(root, files[0]), object{})
	for _, pattern := range []string{"chart/values-*.yaml", "chart/ci/*.yaml"} {
		matches, err := fs.Glob(os.DirFS(root), pattern)
		require.NoError(t, err)
		files = append(files, matches...)
	}
	return files
}

// renderChart installs root/chart once for each values file, in a cluster named after the file's index.
func renderChart(t *testing.T, root string, files []string) map[string]map[string]unit {
	t.Helper()
	var clusters []object
	for i, file := range files {
		chart := object{"path": "chart", "releaseName": releaseName, "namespace": releaseNamespace, "valuesFiles": []string{file}}
		clusters = append(clusters, object{"name": fmt.Sprint(i), "charts": []object{chart}})
	}
	writeYAML(t, filepath.Join(root, ".seatrial.yaml"), object{"kubernetesVersion": kubernetesVersion, "clusters": clusters})
	return render(t, root)
}

// builtinAPIs asks seatrial, through a chart, what it takes an empty cluster to serve.
func builtinAPIs(t *testing.T) (apis []string) {
	t.Helper()
	root := t.TempDir()
	require.NoError(t, os.CopyFS(filepath.Join(root, "chart"), fstest.MapFS{
		"Chart.yaml":          {Data: []byte("{apiVersion: v2, name: apis, version: 1.0.0}")},
		"templates/apis.yaml": {Data: []byte("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: apis}\napis: {{ toJson .Capabilities.APIVersions }}")},
	}))
	objects := renderChart(t, root, valuesFiles(t, root))["0"]["Chart/chart"].objects
	require.Len(t, objects, 1)
	for _, api := range list(objects[0], "apis") {
		apis = append(apis, api.(string))
	}
	require.Contains(t, apis, "apps/v1/Deployment")
	return apis
}

func servedBy(crds []object) (apis []string) {
	for _, crd := range crds {
		for _, version := range list(crd, "spec", "versions") {
			if version := version.(object); version["served"] == true {
				api := str(crd, "spec", "group") + "/" + str(version, "name")
				apis = append(apis, api, api+"/"+str(crd, "spec", "names", "kind"))
			}
		}
	}
	return apis
}
