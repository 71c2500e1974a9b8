package order

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/kube"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
)

// admission is what the API server matches a webhook against.
type admission struct {
	group, version, resource, namespace string
	labels                              map[string]string
}

// anyNamespace stands for an ordinary namespace, with no labels.
const anyNamespace = "\x00"

type webhookSearch struct {
	*Graph
	// created holds the objects of a first install, by target and group.
	created   map[named][]*model.Object
	services  map[named]*model.Object
	workloads map[named][]*model.Object
}

func (g *Graph) findWebhooks() {
	s := webhookSearch{g, map[named][]*model.Object{}, map[named]*model.Object{}, map[named][]*model.Object{}}
	var configurations []*model.Object
	for _, unit := range g.cluster.Units {
		for _, o := range unit.Objects {
			switch {
			case !o.AtInstall():
				continue
			case o.Group == "admissionregistration.k8s.io" && strings.HasSuffix(o.Kind, "WebhookConfiguration"):
				configurations = append(configurations, o)
				continue
			case o.Is("", "Service"):
				s.services[named{unit.Target, o.ID}] = o
			case o.Pod != nil && o.Hook == nil && o.Group != "batch":
				s.workloads[named{unit.Target, o.Namespace}] = append(s.workloads[named{unit.Target, o.Namespace}], o)
			}
			for _, group := range []string{o.Group, "*"} {
				s.created[named{unit.Target, group}] = append(s.created[named{unit.Target, group}], o)
			}
		}
	}
	for _, o := range configurations {
		for i, spec := range o.Body.Maps("webhooks") {
			s.add(o, i, spec)
		}
	}
	s.addListed()
}

func (s webhookSearch) add(o *model.Object, index int, spec document.Map) {
	target := s.units[o.Unit].Target
	hook := &model.Webhook{
		Name: spec.Str("name"), Object: o, Index: index, Mutating: strings.HasPrefix(o.Kind, "Mutating"),
		FailsClosed: cmp.Or(spec.Str("failurePolicy"), "Fail") == "Fail", Backends: s.backends(target, spec.Map("clientConfig", "service")),
	}
	s.cluster.Webhooks = append(s.cluster.Webhooks, hook)
	if spec["matchConditions"] != nil { // CEL may exempt anything
		return
	}
	for _, resource := range []string{"configmaps", "secrets", "services"} {
		if s.matches(target, spec, "UPDATE", admission{version: "v1", resource: resource, namespace: anyNamespace}) {
			hook.Updates = append(hook.Updates, resource)
		}
	}
	for _, backend := range hook.Backends {
		if s.matches(target, spec, "CREATE", admission{"", "v1", "pods", backend.Namespace, backend.Pod.Labels}) {
			hook.Intercepted = append(hook.Intercepted, backend)
		}
	}
	if !hook.FailsClosed || len(hook.Backends) == 0 {
		return
	}
	groups := map[string]bool{}
	for _, rule := range spec.Maps("rules") {
		for _, group := range rule.Strs("apiGroups") {
			groups[group] = true
		}
	}
	if groups["*"] {
		groups = map[string]bool{"*": true}
	}
	for _, group := range slices.Sorted(maps.Keys(groups)) {
		for _, object := range s.created[named{target, group}] {
			if s.matches(target, spec, "CREATE", admissionOf(object)) {
				s.meet(object, hook.Name, o, s.units[hook.Backends[0].Unit])
			}
		}
	}
}

// addListed covers the webhooks of charts that could not be had.
func (s webhookSearch) addListed() {
	for _, supply := range s.supplies.listed {
		if !supply.listed.Webhook || supply.listed.Optional || !supply.unit.Incomplete {
			continue
		}
		for _, group := range supply.listed.Groups {
			for _, object := range s.created[named{supply.unit.Target, group}] {
				if supply.listed.Supplies(group, object.Kind) {
					s.meet(object, supply.listed.Name, nil, supply.unit)
				}
			}
		}
	}
}

func (s webhookSearch) backends(target string, ref document.Map) []*model.Object {
	service := s.services[named{target, model.ID("Service", ref.Str("namespace"), ref.Str("name"))}]
	if service == nil || len(service.Spec().Map("selector")) == 0 {
		return nil
	}
	selector := service.Spec().StrMap("selector")
	return slices.DeleteFunc(slices.Clone(s.workloads[named{target, service.Namespace}]), func(o *model.Object) bool {
		for key, value := range selector {
			if o.Pod.Labels[key] != value {
				return true
			}
		}
		return false
	})
}

func admissionOf(o *model.Object) admission {
	plural, _ := meta.UnsafeGuessKindToResource(schema.GroupVersionKind{Kind: o.Kind})
	a := admission{o.Group, o.Version, plural.Resource, o.Namespace, o.Body.StrMap("metadata", "labels")}
	if o.Definition != nil {
		a.resource = o.Definition.CRD.Plural
	}
	if o.Is("", "Namespace") {
		a.namespace = o.Name
	}
	return a
}

func (s webhookSearch) matches(target string, spec document.Map, operation string, a admission) bool {
	ruled := slices.ContainsFunc(spec.Maps("rules"), func(rule document.Map) bool {
		has := func(field string, values ...string) bool {
			return slices.ContainsFunc(rule.Strs(field), func(v string) bool { return v == "*" || slices.Contains(values, v) })
		}
		return has("resources", a.resource, "*/*", a.resource+"/*") && has("apiGroups", a.group) && has("operations", operation) &&
			(has("apiVersions", a.version) || spec.Str("matchPolicy") != "Exact") &&
			inScope(rule.Str("scope"), a)
	})
	if !ruled || !kube.Selects(spec.Map("objectSelector"), a.labels) {
		return false
	}
	labels := map[string]string{"kubernetes.io/metadata.name": a.namespace}
	creators := s.supplies.namespaces[named{target, a.namespace}]
	known := a.namespace == anyNamespace || creators == nil && slices.Contains(s.tables.SystemNamespaces, a.namespace)
	for _, creator := range creators {
		if creator.object != nil {
			maps.Copy(labels, creator.object.Body.StrMap("metadata", "labels"))
		} else if creator.unit.Kind == model.HelmRelease {
			labels["name"] = a.namespace // as Helm labels a namespace that it creates
		}
		known = known || creator.object != nil || creator.unit.Declaration != nil
	}
	// Whoever makes a namespace that is not seen may well give it the label that exempts it.
	selector := spec.Map("namespaceSelector")
	byLabel := slices.ContainsFunc(selector.Maps("matchExpressions"), func(term document.Map) bool { return labels[term.Str("key")] == "" })
	return a.namespace == "" || kube.Selects(selector, labels) && (known || !byLabel)
}

func inScope(scope string, a admission) bool {
	namespaced := a.namespace != "" && a.resource != "namespaces"
	return scope == "" || scope == "*" || (scope == "Namespaced") == namespaced
}

// meet records that an object may reach a webhook before the provider's pods serve it.
func (s webhookSearch) meet(o *model.Object, name string, configuration *model.Object, provider *model.Unit) {
	unit := s.units[o.Unit]
	start := vertex{unit.ID, started}
	if provider.Bootstrapped || unit.Bootstrapped || unit != provider && (provider.Waits || provider.Installer == model.ByFlux && provider.HealthChecks != nil) && s.before(vertex{provider.ID, ready}, start) {
		return
	}
	if configuration != nil && configuration.Unit != unit.ID && s.before(vertex{unit.ID, applied}, vertex{configuration.Unit, started}) {
		return
	}
	for _, need := range unit.Needs {
		if need.Provider == provider.ID && need.Type == model.NeedWebhook {
			if !slices.Contains(need.Objects, o) {
				need.Objects = append(need.Objects, o)
			}
			return
		}
		// The edge that is missing for the CRD is the same edge.
		if need.Type == model.NeedCRD && need.What == o.Group+"/"+o.Kind && (need.State != model.Own || o.Hook == nil) {
			return
		}
	}
	need := &model.Need{
		Type: model.NeedWebhook, What: name, State: model.Own, Objects: []*model.Object{o}, Place: o.At("kind"),
		Provider: provider.ID, Supply: configuration, Listed: configuration == nil,
	}
	if unit != provider {
		need.State, need.Follows = model.Unordered, s.before(vertex{provider.ID, applied}, start)
		need.Edit = s.edit(unit, provider, true)
	}
	unit.Needs = append(unit.Needs, need)
}
