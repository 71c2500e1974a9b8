package render

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/chartutil"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"

	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/kube"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/sandbox"
	"github.com/seatrial-dev/seatrial/pkg/internal/spell"
)

// probeCall starts a call of one of the probe's methods. Helm's engine takes no extra functions,
// and lookup is the one that can be made to return anything, from any scope.
const probeCall = `(lookup "" "" "" "p").p.`

// probe watches one run of the engine, and answers its lookups.
type probe struct {
	revision int
	objects  []map[string]any
	values   map[string]any
	release  map[string]any
	files    map[string]*source
	// template is the one being rendered.
	template string
	draws    map[string]uint64
	// lookedUp and askedInVain hold templates; asked holds APIs, and whether they are served.
	lookedUp, askedInVain, asked map[string]bool
	unset                        map[int]model.Unset
}

// watching is the probe of the run in progress; a worker does one at a time.
var watching *probe

// apis is Helm's VersionSet, which also notes what it is asked.
type apis []string

func (a apis) Has(api string) bool {
	_, served := slices.BinarySearch(a, api)
	watching.asked[api] = served
	if group, _, _ := strings.Cut(api, "/"); !served && !kube.IsBuiltin(group) {
		watching.askedInVain[watching.template] = true
	}
	return served
}

// Enter is called at the start of each template, which may be included by another.
func (p *probe) Enter(dot any) string {
	top, _ := dot.(chartutil.Values)
	if template, ok := top["Template"].(chartutil.Values); ok {
		p.template, _ = template["Name"].(string)
		if source := p.files[p.template]; source != nil {
			sandbox.Doing(source.file)
		}
	}
	return ""
}

// Print is called before key of holder is printed.
func (p *probe) Print(site int, holder any, key string) string {
	values, isValues := holder.(chartutil.Values)
	if !isValues {
		values, _ = holder.(map[string]any)
	}
	_, isSet := values[key]
	if _, known := p.unset[site]; known || isSet || values == nil || isValues && reflect.ValueOf(values).MethodByName(key).IsValid() {
		return ""
	}
	unset := model.Unset{Nearest: spell.Typo(key, slices.Collect(maps.Keys(values)))}
	if _, ok := pathOf(values, p.release, nil, 0); ok {
		unset.Key, unset.Builtin = ".Release."+key, true
	} else if path, ok := pathOf(values, p.values, nil, 0); ok {
		unset.Key = path.With(key).String()
	}
	p.unset[site] = unset // with no key for a map that the template made itself
	return ""
}

// pathOf finds a map, by identity, within a value.
func pathOf(wanted map[string]any, within any, at document.Path, depth int) (document.Path, bool) {
	if depth > 20 { // a template can make its values hold themselves
		return nil, false
	}
	switch v := within.(type) {
	case map[string]any:
		if reflect.ValueOf(v).Pointer() == reflect.ValueOf(wanted).Pointer() {
			return at, true
		}
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if path, ok := pathOf(wanted, v[key], at.With(key), depth+1); ok {
				return path, true
			}
		}
	case []any:
		for i, item := range v {
			if path, ok := pathOf(wanted, item, at.With(i), depth+1); ok {
				return path, true
			}
		}
	}
	return nil, false
}

// GetClientFor makes the probe the engine's cluster.
func (p *probe) GetClientFor(apiVersion, kind string) (dynamic.NamespaceableResourceInterface, bool, error) {
	return &lookup{probe: p, apiVersion: apiVersion, kind: kind}, true, nil
}

// lookup has the methods that the engine calls.
type lookup struct {
	dynamic.ResourceInterface
	probe                       *probe
	apiVersion, kind, namespace string
}

func (l *lookup) Namespace(namespace string) dynamic.ResourceInterface {
	l.namespace = namespace
	return l
}

func (l *lookup) Get(_ context.Context, name string, _ metav1.GetOptions, _ ...string) (*unstructured.Unstructured, error) {
	if l.kind == "" {
		return &unstructured.Unstructured{Object: map[string]any{"p": l.probe}}, nil
	}
	if found := l.find(name); len(found) > 0 {
		return &found[0], nil
	}
	return nil, apierrors.NewNotFound(schema.GroupResource{}, name)
}

func (l *lookup) List(context.Context, metav1.ListOptions) (*unstructured.UnstructuredList, error) {
	return &unstructured.UnstructuredList{Items: l.find("")}, nil
}

func (l *lookup) find(name string) (found []unstructured.Unstructured) {
	for _, object := range l.probe.objects {
		o := unstructured.Unstructured{Object: object}
		if o.GetAPIVersion() == l.apiVersion && o.GetKind() == l.kind && (name == "" || o.GetName() == name) &&
			(l.namespace == "" || o.GetNamespace() == "" || o.GetNamespace() == l.namespace) {
			found = append(found, *o.DeepCopy())
		}
	}
	if len(found) == 0 {
		l.probe.lookedUp[l.probe.template] = true
	}
	return found
}
