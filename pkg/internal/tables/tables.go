// Package tables reads the data in policies/, and adds a repository's own entries to it.
package tables

import (
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/policies"
)

// Tables is what rules and stages are told about the world. Each file in policies/ documents its part.
type Tables struct {
	Providers          []Provider          `json:"providers"`
	Platforms          map[string][]string `json:"platforms"`
	Operators          []Operator          `json:"operators"`
	NodeAgents         []NodeAgent         `json:"nodeAgents"`
	LabelWipers        []LabelWiper        `json:"labelWipers"`
	RemovedAPIs        []RemovedAPI        `json:"removedAPIs"`
	Profiles           document.Map        `json:"profiles"`
	UntaintedMarks     map[string][]string `json:"untaintedMarks"`
	SystemNamespaces   []string            `json:"systemNamespaces"`
	PublicRepositories []string            `json:"publicRepositories"`
	Companions         []Companion         `json:"companions"`
	ImmutableFields    document.Map        `json:"immutableFields"`
}

// Provider says which charts supply which API groups.
type Provider struct {
	Name      string   `json:"name"`
	Charts    []string `json:"charts,omitempty"`
	Groups    []string `json:"groups"`
	Kinds     []string `json:"kinds,omitempty"`
	Images    []string `json:"images,omitempty"`
	Runtime   bool     `json:"runtime,omitempty"`
	Templated bool     `json:"templated,omitempty"`
	Webhook   bool     `json:"webhook,omitempty"`
	Optional  bool     `json:"optional,omitempty"`
}

// Supplies reports whether the provider supplies a kind; an empty kind stands for any in the group.
func (p Provider) Supplies(group, kind string) bool {
	return InGroups(p.Groups, group) && (kind == "" || len(p.Kinds) == 0 || slices.Contains(p.Kinds, kind))
}

// InGroups reports whether a group is one of patterns, in which a leading "*." matches any subdomain.
func InGroups(patterns []string, group string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		suffix, wild := strings.CutPrefix(pattern, "*")
		return pattern == group || wild && strings.HasSuffix(group, suffix)
	})
}

// Operator describes pods that an operator spawns.
type Operator struct {
	Name         string      `json:"name"`
	Chart        string      `json:"chart,omitempty"`
	Versions     string      `json:"versions,omitempty"`
	Group        string      `json:"group,omitempty"`
	Kind         string      `json:"kind,omitempty"`
	Tolerations  [][]string  `json:"tolerations"`
	When         []Condition `json:"when,omitempty"`
	Unless       []Condition `json:"unless,omitempty"`
	ExcludeNodes []string    `json:"excludeNodes,omitempty"`
	Runs         string      `json:"runs"`
	Selector     []string    `json:"selector,omitempty"`
	Affinity     []string    `json:"affinity,omitempty"`
	NodeSelector []string    `json:"nodeSelector,omitempty"`
	Effect       string      `json:"effect"`
}

// Condition holds when the value at Path is Equals.
type Condition struct {
	Path   []string `json:"path"`
	Equals any      `json:"equals"`
}

// NodeAgent is a chart whose DaemonSet is meant to run on every node.
type NodeAgent struct {
	Chart       string      `json:"chart"`
	Pod         []string    `json:"pod"`
	Unless      []Condition `json:"unless,omitempty"`
	Untolerated bool        `json:"untolerated"`
}

// LabelWiper is an operator that removes foreign labels from what it generates.
type LabelWiper struct {
	Name      string   `json:"name"`
	Chart     string   `json:"chart"`
	Versions  string   `json:"versions"`
	Group     string   `json:"group"`
	Kinds     []string `json:"kinds"`
	Generates []string `json:"generates"`
	Cure      []string `json:"cure"`
}

// RemovedAPI is an API version that Kubernetes or Flux no longer serves.
type RemovedAPI struct {
	Product    string   `json:"product"`
	APIVersion string   `json:"apiVersion"`
	Kinds      []string `json:"kinds"`
	Removed    string   `json:"removed"`
	Use        string   `json:"use"`
}

// Companion is a file beside a chart that repeats its version.
type Companion struct {
	Name string `json:"name"`
	Path string `json:"path"`
}

// Builtin returns the tables that ship with seatrial.
var Builtin = sync.OnceValue(func() *Tables {
	names, _ := fs.Glob(policies.FS, "*.yaml")
	var tables Tables
	for _, name := range names {
		data, _ := policies.FS.ReadFile(name)
		table, err := document.Values(data)
		if err == nil {
			err = document.Convert(table, &tables)
		}
		if err != nil {
			panic("policies/" + name + ": " + err.Error())
		}
	}
	return &tables
})

// With returns the tables with further entries.
func (t Tables) With(providers []Provider, operators []Operator) *Tables {
	t.Providers = slices.Concat(providers, t.Providers)
	t.Operators = slices.Concat(operators, t.Operators)
	return &t
}

// Charts lists the charts whose values rules read.
func (t *Tables) Charts() []string {
	charts := []string{"argo-cd"} // for the settings that hold for all Applications
	for _, operator := range t.Operators {
		charts = append(charts, operator.Chart)
	}
	for _, agent := range t.NodeAgents {
		charts = append(charts, agent.Chart)
	}
	slices.Sort(charts)
	return slices.Compact(charts)
}
