//go:build conformance

package conformance

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/chart/loader"
	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/engine"
	"helm.sh/helm/v3/pkg/release"
	"helm.sh/helm/v3/pkg/releaseutil"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"
)

const crdKind = "CustomResourceDefinition"

// An object is something that a chart's author wrote down and so expects to see.
type object struct {
	kind     schema.GroupVersionKind
	name     string
	events   []string // empty unless it is a hook
	provides string   // of a CRD: group/version/Kind, as .Capabilities spells it
}

func (o object) String() string { return o.kind.Kind + "/" + o.name }

func (o object) custom() bool { return strings.HasSuffix(o.kind.Group, ".example.com") }

func (o object) webhook() bool { return strings.HasSuffix(o.kind.Kind, "WebhookConfiguration") }

func (o object) hookJob() bool { return o.kind.Kind == "Job" && len(o.events) > 0 }

// holdsState is true of kinds whose contents go with them.
func (o object) holdsState() bool {
	return o.kind.Kind == "PersistentVolumeClaim" || o.kind.Kind == "Namespace" || o.kind.Kind == crdKind
}

// lasting is false for hooks that only serve other hooks, which may come and go.
func (o object) lasting() bool { return len(o.events) == 0 || o.custom() || o.holdsState() }

// runsAt counts the hook's events that belong to an install, an upgrade or a delete.
func (o object) runsAt(action string) int {
	count := 0
	for _, event := range o.events {
		if event == "pre-"+action || event == "post-"+action {
			count++
		}
	}
	return count
}

// intent renders the chart as its author pictures it: with its own CRDs in
// .Capabilities, and with the hooks that `helm template` would drop.
func intent(dir, namespace string, revision int) ([]object, error) {
	objects, err := render(dir, namespace, revision, nil)
	if err != nil {
		return nil, err
	}
	var apis []string
	for _, o := range objects {
		if o.provides != "" {
			apis = append(apis, o.provides, path.Dir(o.provides))
		}
	}
	return render(dir, namespace, revision, apis)
}

func render(dir, namespace string, revision int, apis []string) ([]object, error) {
	chart, err := loader.Load(dir)
	if err != nil {
		return nil, err
	}
	if err := chartutil.ProcessDependenciesWithMerge(chart, nil); err != nil {
		return nil, err
	}
	capabilities := chartutil.DefaultCapabilities.Copy()
	capabilities.APIVersions = slices.Concat(capabilities.APIVersions, apis)
	options := chartutil.ReleaseOptions{Name: releaseName, Namespace: namespace, Revision: revision}
	values, err := chartutil.ToRenderValues(chart, nil, options, capabilities)
	if err != nil {
		return nil, err
	}
	files, err := engine.Render(chart, values)
	if err != nil {
		return nil, err
	}
	for _, crd := range chart.CRDObjects() {
		files[crd.Filename] = string(crd.File.Data)
	}

	var objects []object
	for _, name := range slices.Sorted(maps.Keys(files)) {
		for _, document := range releaseutil.SplitManifests(files[name]) {
			var parsed unstructured.Unstructured
			if err := yaml.Unmarshal([]byte(document), &parsed.Object); err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
			if parsed.Object != nil {
				objects = append(objects, newObject(parsed))
			}
		}
	}
	return objects, nil
}

func newObject(parsed unstructured.Unstructured) object {
	field := func(path ...string) string {
		value, _, _ := unstructured.NestedString(parsed.Object, path...)
		return value
	}
	o := object{kind: parsed.GroupVersionKind(), name: parsed.GetName()}
	o.events = strings.Fields(strings.ToLower(strings.ReplaceAll(field("metadata", "annotations", release.HookAnnotation), ",", " ")))
	if o.kind.Kind == crdKind {
		// Every CRD among the cases serves v1.
		o.provides = field("spec", "group") + "/v1/" + field("spec", "names", "kind")
	}
	return o
}

func (o object) resource() schema.GroupVersionResource {
	plural, _ := meta.UnsafeGuessKindToResource(o.kind)
	return plural
}

func (o object) clusterScoped() bool {
	return o.kind.Kind == "Namespace" || o.kind.Kind == crdKind || o.webhook()
}
