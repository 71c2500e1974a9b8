package order

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/seatrial-dev/seatrial/pkg/internal/flux"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/tables"
)

// supply is one way in which something comes into a cluster.
type supply struct {
	unit *model.Unit
	// object is nil where only a table, or an option of the deployer, says so.
	object *model.Object
	phase  phase
	// listed is the table's entry.
	listed *tables.Provider
}

func (s supply) vertex() vertex { return vertex{s.unit.ID, s.phase} }

// named is something in a target: a group's CRDs, a namespace, or an object that can be read.
type named struct{ target, name string }

type supplies struct {
	graph                     *Graph
	crds, namespaces, objects map[named][]supply
	listed                    []supply
	// creators are roles that may create CRDs, by the groups that they name.
	creators map[named]bool
	// wildcards are the units that could not be seen and are likely to hold CRDs or namespaces.
	wildcards []*model.Unit
	given     []tables.Provider
	byKind    map[[3]string][]supply
}

func newSupplies(g *Graph) *supplies {
	s := &supplies{
		graph: g, crds: map[named][]supply{}, namespaces: map[named][]supply{}, objects: map[named][]supply{},
		creators: map[named]bool{}, byKind: map[[3]string][]supply{},
	}
	byChart, byImage := map[string][]*tables.Provider{}, map[string][]*tables.Provider{}
	bootstrap := g.cluster.Preinstalled.Releases
	for i := range g.tables.Providers {
		provider := &g.tables.Providers[i]
		for _, chart := range provider.Charts {
			if byChart[chart] = append(byChart[chart], provider); slices.Contains(bootstrap, chart) {
				s.given = append(s.given, *provider)
			}
		}
		for _, image := range provider.Images {
			byImage[path.Base(image)] = append(byImage[path.Base(image)], provider)
		}
	}
	for _, unit := range g.cluster.Units {
		if unit.CreatesNamespace != "" {
			at := named{unit.Target, unit.CreatesNamespace}
			s.namespaces[at] = append(s.namespaces[at], supply{unit: unit, phase: started})
		}
		for _, o := range unit.Objects {
			s.addObject(unit, o, byImage)
		}
		isWildcard := unit.Incomplete && unit.Release == nil
		if release := unit.Release; release != nil {
			unit.Bootstrapped = slices.Contains(bootstrap, unit.Name) || slices.Contains(bootstrap, release.Name)
			for _, use := range release.Charts {
				isWildcard = isWildcard || use.Absent && strings.Contains(use.Name+unit.Name, "crd") && byChart[use.Name] == nil
				s.addChart(unit, use, byChart[use.Name])
			}
		}
		if isWildcard {
			s.wildcards = append(s.wildcards, unit)
		}
	}
	return s
}

func (s *supplies) addChart(unit *model.Unit, use model.ChartUse, providers []*tables.Provider) {
	for _, provider := range providers {
		if provider.Runtime {
			s.listed = append(s.listed, supply{unit: unit, phase: ready, listed: provider})
		} else if use.Absent || unit.Incomplete && len(unit.Problems) > 0 {
			s.listed = append(s.listed, supply{unit: unit, phase: applied, listed: provider})
		}
	}
}

func (s *supplies) addObject(unit *model.Unit, o *model.Object, byImage map[string][]*tables.Provider) {
	add := func(to map[named][]supply, name string, p phase) {
		to[named{unit.Target, name}] = append(to[named{unit.Target, name}], supply{unit: unit, object: o, phase: p})
	}
	early := applied
	if o.FromCRDs || unit.Installer == model.ByFlux {
		early = started
	}
	switch {
	case !o.AtInstall():
	case o.CRD != nil:
		add(s.crds, o.CRD.Group, early)
	case o.Is("apiextensions.crossplane.io", "CompositeResourceDefinition"):
		spec := o.Spec()
		s.listed = append(s.listed, supply{unit: unit, phase: applied, listed: &tables.Provider{
			Name: o.Name, Groups: []string{spec.Str("group")}, Kinds: []string{spec.Str("names", "kind"), spec.Str("claimNames", "kind")}, Runtime: true,
		}})
	case o.Is("", "Namespace"):
		add(s.namespaces, o.Name, early)
	case o.Is("rbac.authorization.k8s.io", "ClusterRole"):
		s.addCreator(unit, o)
	case o.Pod != nil:
		for _, image := range o.Pod.Images {
			name, _, _ := strings.Cut(path.Base(strings.Split(image, "@")[0]), ":")
			for _, provider := range byImage[name] {
				if slices.ContainsFunc(provider.Images, func(suffix string) bool { return strings.Contains(image, suffix) }) {
					s.listed = append(s.listed, supply{unit: unit, phase: ready, listed: provider})
				}
			}
		}
	default:
		for _, id := range flux.Readable(o) {
			add(s.objects, id, applied)
		}
	}
}

func (s *supplies) addCreator(unit *model.Unit, role *model.Object) {
	var groups []string
	creates := false
	for _, rule := range role.Body.Maps("rules") {
		has := func(field, value string) bool {
			return slices.Contains(rule.Strs(field), value) || slices.Contains(rule.Strs(field), "*")
		}
		creates = creates || has("apiGroups", "apiextensions.k8s.io") && has("resources", "customresourcedefinitions") && has("verbs", "create")
		groups = append(groups, rule.Strs("apiGroups")...)
	}
	for _, group := range groups {
		s.creators[named{unit.Target, group}] = s.creators[named{unit.Target, group}] || creates
	}
}

// kind lists what supplies a kind, rendered CRDs first. An empty kind stands for any in the group.
func (s *supplies) kind(target, group, kind string) []supply {
	key := [3]string{target, group, kind}
	found, known := s.byKind[key]
	if !known {
		for _, crd := range s.crds[named{target, group}] {
			if kind == "" || crd.object.CRD.Kind == kind {
				found = append(found, crd)
			}
		}
		for _, listed := range s.listed {
			if listed.unit.Target == target && listed.listed.Supplies(group, kind) {
				found = append(found, listed)
			}
		}
		s.byKind[key] = found
	}
	return found
}

// isPreinstalled reports whether a kind is there before any unit is.
func (s *supplies) isPreinstalled(group, kind string) bool {
	c := s.graph.cluster
	isDeployer := strings.HasSuffix(group, ".fluxcd.io") && group != "infra.contrib.fluxcd.io" ||
		group == "argoproj.io" && (strings.HasPrefix(kind, "Application") || kind == "AppProject")
	return isDeployer || tables.InGroups(c.Preinstalled.APIs, group) || slices.Contains(c.Preinstalled.APIs, group+"/"+kind) ||
		tables.InGroups(s.graph.tables.Platforms[c.Distribution], group) ||
		slices.ContainsFunc(s.given, func(p tables.Provider) bool { return p.Supplies(group, kind) })
}

// mayBeThere reports whether a group that no unit is seen to supply could come from the platform or an operator.
func (s *supplies) mayBeThere(target, group string) bool {
	c := s.graph.cluster
	platforms := []string{"eks", "gke", "aks"}
	if c.Distribution == "" {
		platforms = slices.Collect(maps.Keys(s.graph.tables.Platforms))
	} else if c.Distribution != "managed" {
		platforms = nil
	}
	return s.creators[named{target, group}] || s.creators[named{target, "*"}] ||
		slices.ContainsFunc(platforms, func(name string) bool { return tables.InGroups(s.graph.tables.Platforms[name], group) })
}

// define ties each custom resource to its CRD, which also settles whether it has a namespace.
func (s *supplies) define() {
	for _, unit := range s.graph.cluster.Units {
		for _, o := range unit.Objects {
			if !o.Custom {
				continue
			}
			found := s.kind(unit.Target, o.Group, o.Kind)
			for _, crd := range found {
				switch {
				case crd.object == nil:
					o.Unserved = nil // the CRD that is not seen may serve it
				case slices.Contains(crd.object.CRD.Served, o.Version):
					if o.Definition == nil || crd.unit == unit {
						o.Definition = crd.object
					}
				default:
					o.Unserved = &model.Unserved{Served: crd.object.CRD.Served, Place: crd.object.At("spec", "versions")}
				}
			}
			if o.Definition != nil {
				if o.Unserved = nil; !o.Definition.CRD.Namespaced {
					o.SetNamespace("")
				}
			}
		}
	}
}
