//go:build differential

package differential

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/kustomize/api/konfig"
)

const fluxGroup = "kustomize.toolkit.fluxcd.io"

// urlCredentials matches the user and password of a URL, which seatrial never prints.
var urlCredentials = regexp.MustCompile(`://[^/\s:@]+:[^\s@]*@`)

func TestFlux(t *testing.T) {
	t.Logf("%s", run(t, "flux", "--version"))
	for _, repository := range []struct {
		name string
		// clusters maps seatrial's name for each cluster to the path that Flux is bootstrapped with.
		clusters map[string]string
		floors   map[string]int
	}{
		{"home-ops", map[string]string{"default": "kubernetes/flux/cluster"}, map[string]int{"Kustomizations": 75, "objects": 500}},
		{"radix", map[string]string{
			"c2-production": "clusters/c2-production", "c3": "clusters/c3", "development": "clusters/development",
			"monitoring": "clusters/monitoring", "playground": "clusters/playground", "production": "clusters/production",
		}, map[string]int{"Kustomizations": 145, "objects": 900}},
	} {
		t.Run(repository.name, func(t *testing.T) {
			t.Parallel()
			sum := newTally(t, repository.floors)
			// flux build edits the kustomization files while it runs, so seatrial goes first and builds go one by one.
			root := filepath.Join(t.TempDir(), repository.name)
			prepare(t, filepath.Join(fromEnv(t, "SHARED"), "corpus", "checkout"), repository.name, root)
			clusters := render(t, root)
			for _, name := range slices.Sorted(maps.Keys(repository.clusters)) {
				t.Run(name, func(t *testing.T) { compareCluster(t, sum, root, repository.clusters[name], clusters[name]) })
			}
		})
	}
}

// compareCluster finds each Kustomization in the output of flux for its parent, so that nothing
// of seatrial's goes into what it is compared with.
func compareCluster(t *testing.T, sum *tally, root, dir string, units map[string]unit) {
	t.Helper()
	pending := []object{{
		"apiVersion": fluxGroup + "/v1", "kind": "Kustomization", "metadata": object{"name": "flux-system", "namespace": "flux-system"},
		"spec": object{"path": dir, "sourceRef": object{"kind": "GitRepository", "name": "flux-system"}},
	}}
	seen, applied := map[string]bool{id(pending[0]): true}, map[string]object{}
	for ; len(pending) > 0; pending = pending[1:] {
		kustomization := pending[0]
		name := id(kustomization)
		got, found := units[name]
		assert.True(t, found, "seatrial has no %s", name)
		if reason := remote(t, root, kustomization); reason != "" {
			t.Logf("skipped %s: %s", name, reason)
			assert.NotEqual(t, "rendered", got.status, name)
			sum.add("skipped as remote", 1)
			continue
		}
		variables, unknown := inlineVariables(t, root, kustomization, applied)
		want := build(t, root, variables)
		for _, o := range want {
			applied[id(o)] = runtime.DeepCopyJSON(o)
			if strings.HasPrefix(str(o, "apiVersion"), fluxGroup+"/") && !seen[id(o)] {
				seen[id(o)], pending = true, append(pending, o)
			}
		}
		sum.add("masked values", maskSecrets(want))
		differences := slices.DeleteFunc(compare(want, got.objects), func(d difference) bool {
			text, isString := d.want.(string)
			masked := isString && d.got == urlCredentials.ReplaceAllString(text, "://")
			if masked {
				sum.add("URLs with credentials", 1)
			}
			return masked
		})
		for _, d := range differences {
			t.Errorf("%s: %s", name, d)
		}
		sum.add("Kustomizations", 1)
		sum.add("objects", len(want))
		sum.add("differences", len(differences))
		sum.add("Kustomizations with variables from the cluster", min(unknown, 1))
	}
	for name := range units {
		assert.True(t, seen[name] || !strings.HasPrefix(name, "Kustomization/"), "only seatrial has %s", name)
	}
}

// dirOf keeps a path inside the source, as kustomize-controller does.
func dirOf(root string, kustomization object) string {
	return filepath.Join(root, path.Clean("/"+str(kustomization, "spec", "path")))
}

// build returns the output of flux without the two labels by which it marks what it owns.
func build(t *testing.T, root string, kustomization object) []object {
	t.Helper()
	objects := decode(t, run(t, "flux", "build", "kustomization", str(kustomization, "metadata", "name"), "--dry-run",
		"--namespace", str(kustomization, "metadata", "namespace"), "--path", dirOf(root, kustomization),
		"--kustomization-file", writeYAML(t, filepath.Join(t.TempDir(), "kustomization.yaml"), kustomization)))
	for _, o := range objects {
		labels := mapping(o, "metadata", "labels")
		delete(labels, fluxGroup+"/name")
		delete(labels, fluxGroup+"/namespace")
		if len(labels) == 0 {
			delete(mapping(o, "metadata"), "labels")
		}
	}
	return objects
}

// variableUse also captures the operator that gives a variable a default.
var variableUse = regexp.MustCompile(`\$\{(\w+)(:?[-=])?`)

// inlineVariables replaces substituteFrom, which a dry run does not read, with what it would supply.
// A variable that only the cluster has, and that has no default, is set to ${NAME}, as seatrial shows it.
func inlineVariables(t *testing.T, root string, kustomization object, applied map[string]object) (_ object, unknown int) {
	t.Helper()
	sources := list(kustomization, "spec", "postBuild", "substituteFrom")
	if len(sources) == 0 {
		return kustomization, 0
	}
	variables, inCluster := object{}, false
	for _, source := range sources {
		ref := source.(object)
		found := applied[str(ref, "kind")+"/"+str(kustomization, "metadata", "namespace")+"/"+str(ref, "name")]
		require.NotEqual(t, "Secret", found["kind"], "variables from a Secret in git are masked, and cannot be compared")
		maps.Copy(variables, mapping(found, "data"))
		inCluster = inCluster || found == nil
	}
	maps.Copy(variables, mapping(kustomization, "spec", "postBuild", "substitute"))

	inlined := runtime.DeepCopyJSON(kustomization)
	delete(mapping(inlined, "spec"), "postBuild")
	if inCluster {
		text, err := json.Marshal(build(t, root, inlined))
		require.NoError(t, err)
		for _, use := range variableUse.FindAllStringSubmatch(string(text), -1) {
			if name := use[1]; variables[name] == nil && use[2] == "" {
				variables[name] = "${" + name + "}"
				unknown++
			}
		}
	}
	mapping(inlined, "spec")["postBuild"] = object{"substitute": variables}
	return inlined, unknown
}

// remote says what a Kustomization needs from outside the repository, if anything.
func remote(t *testing.T, root string, kustomization object) string {
	t.Helper()
	source := mapping(kustomization, "spec", "sourceRef")
	if source["kind"] != "GitRepository" || source["name"] != "flux-system" {
		return "its source is " + str(source, "kind") + "/" + str(source, "name")
	}
	dir := dirOf(root, kustomization)
	return cmp.Or(remoteIn(t, dir), remoteAmong(t, dir, list(kustomization, "spec", "components")))
}

// remoteIn returns the first resource that a build of dir would have to fetch.
func remoteIn(t *testing.T, dir string) string {
	t.Helper()
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		if text, err := os.ReadFile(filepath.Join(dir, name)); err == nil {
			var entries []any
			for _, listing := range decode(t, text) {
				entries = slices.Concat(entries, list(listing, "resources"), list(listing, "bases"), list(listing, "components"))
			}
			return remoteAmong(t, dir, entries)
		}
	}
	children, err := os.ReadDir(dir)
	require.NoError(t, err)
	var entries []any
	for _, child := range children {
		entries = append(entries, child.Name())
	}
	return remoteAmong(t, dir, entries)
}

func remoteAmong(t *testing.T, dir string, entries []any) string {
	t.Helper()
	for _, entry := range entries {
		name, _ := entry.(string)
		info, err := os.Stat(filepath.Join(dir, name))
		if err != nil {
			return name
		}
		if name != "" && info.IsDir() {
			if found := remoteIn(t, filepath.Join(dir, name)); found != "" {
				return found
			}
		}
	}
	return ""
}
