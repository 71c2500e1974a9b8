// Package config reads .seatrial.yaml. Text goes in; a checked Config comes out, or an error that
// names the line and the nearest valid key.
package config

import (
	"cmp"
	"maps"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/tables"
	"github.com/seatrial-dev/seatrial/pkg/internal/tree"
)

// FileName is the config's name at the repository root.
const FileName = ".seatrial.yaml"

// Config is the whole file. The jsonschema tags are the descriptions that editors show.
type Config struct {
	Version int `json:"version,omitempty" jsonschema:"Version of this format: 1."`
	Settings
	Clusters     []Cluster         `json:"clusters,omitempty" jsonschema:"Clusters. If any has paths or charts, entry points are no longer guessed."`
	Sources      []Source          `json:"sources,omitempty" jsonschema:"Sources that are directories of this repository, or that are not."`
	Charts       []Chart           `json:"charts,omitempty" jsonschema:"Values and lookup objects for charts in this repository."`
	Pins         []Pin             `json:"pins,omitempty" jsonschema:"Places that must agree on a version."`
	Exclude      []string          `json:"exclude,omitempty" jsonschema:"Paths or globs in which no entry point or chart is looked for, and no finding is reported."`
	Presets      []string          `json:"presets,omitempty" jsonschema:"Named sets of severities and rules."`
	Rules        map[string]any    `json:"rules,omitempty" jsonschema:"A severity for a rule: error, warning, note or off."`
	Policies     []string          `json:"policies,omitempty" jsonschema:"Directories of user rules and adapters."`
	Providers    []tables.Provider `json:"providers,omitempty" jsonschema:"Further charts that supply API groups."`
	Operators    []tables.Operator `json:"operators,omitempty" jsonschema:"Further operators that spawn pods."`
	Ignore       []Ignore          `json:"ignore,omitempty" jsonschema:"Findings to suppress."`
	Baseline     string            `json:"baseline,omitempty" jsonschema:"File of accepted findings; .seatrial-baseline.json by default."`
	AllowedHosts []string          `json:"allowedHosts,omitempty" jsonschema:"The only hosts to fetch from; --allow-host replaces the list."`

	// Name is what errors call the config, and File its path in the repository, or empty.
	Name, File string `json:"-"`
}

// Settings describe all clusters, or one.
type Settings struct {
	Nodes             []model.Node       `json:"nodes,omitempty" jsonschema:"The nodes, or one of each kind."`
	Distribution      string             `json:"distribution,omitempty" jsonschema:"A node profile: kubeadm, talos, openshift, k3s, rke2 or managed."`
	KubernetesVersion string             `json:"kubernetesVersion,omitempty" jsonschema:"Such as 1.34."`
	FluxVersion       string             `json:"fluxVersion,omitempty" jsonschema:"Such as 2.9."`
	Variables         map[string]string  `json:"variables,omitempty" jsonschema:"Flux substitution variables that come from outside the repository."`
	Preinstalled      model.Preinstalled `json:"preinstalled,omitzero" jsonschema:"API groups, namespaces and releases that are there before the first unit."`
	Lookups           []map[string]any   `json:"lookups,omitempty" jsonschema:"Objects that exist in the cluster, for lookup, valuesFrom and substituteFrom."`
	ExpectedGraph     string             `json:"expectedGraph,omitempty" jsonschema:"File of slots, each with name and depends_on."`
}

// Cluster is one cluster.
type Cluster struct {
	Name string `json:"name"`
	Settings
	Paths       []string          `json:"paths,omitempty" jsonschema:"Directories or files that are applied first."`
	Charts      []Chart           `json:"charts,omitempty" jsonschema:"Charts that are installed first."`
	SourceRoot  string            `json:"sourceRoot,omitempty" jsonschema:"The directory at which the paths in its Flux objects start."`
	Server      string            `json:"server,omitempty" jsonschema:"Its API server, for Argo CD's cluster generator."`
	Labels      map[string]string `json:"labels,omitempty" jsonschema:"Its labels, for Argo CD's cluster generator."`
	Annotations map[string]string `json:"annotations,omitempty" jsonschema:"Its annotations, for Argo CD's cluster generator."`
}

// Source says what a source is.
type Source struct {
	URL      string `json:"url,omitempty" jsonschema:"The URL of a git, OCI or Helm repository."`
	Name     string `json:"name,omitempty" jsonschema:"Or the name of a Flux source."`
	Path     string `json:"path,omitempty" jsonschema:"The directory that it holds; the root by default."`
	External bool   `json:"external,omitempty" jsonschema:"It is not this repository, whatever it looks like."`
}

// Chart gives a chart what its installer would.
type Chart struct {
	Path        string           `json:"path" jsonschema:"The chart's directory; in the top-level list, also a glob."`
	ReleaseName string           `json:"releaseName,omitempty"`
	Namespace   string           `json:"namespace,omitempty"`
	ValuesFiles []string         `json:"valuesFiles,omitempty" jsonschema:"Merged in order."`
	Values      map[string]any   `json:"values,omitempty"`
	Lookups     []map[string]any `json:"lookups,omitempty" jsonschema:"Objects that lookup finds."`
}

// Pin is a set of places that hold one version.
type Pin struct {
	Name   string     `json:"name"`
	Chart  string     `json:"chart,omitempty" jsonschema:"A chart directory whose version they must have; else they must agree with the first place."`
	Places []PinPlace `json:"places"`
}

// PinPlace finds a version in files.
type PinPlace struct {
	File  string `json:"file" jsonschema:"A path or glob."`
	Path  string `json:"path,omitempty" jsonschema:"A YAML key path, such as spec.images[0].tag."`
	Regex string `json:"regex,omitempty" jsonschema:"Or a regular expression whose first group is the version."`
}

// Ignore suppresses findings.
type Ignore struct {
	Rule    string `json:"rule"`
	Path    string `json:"path,omitempty" jsonschema:"A path or glob."`
	Object  string `json:"object,omitempty" jsonschema:"A glob of an object or unit, as Kind/namespace/name."`
	Reason  string `json:"reason"`
	Expires string `json:"expires,omitempty" jsonschema:"The last day on which it holds, as YYYY-MM-DD."`
}

// Cluster returns what is configured for a cluster, laid over the general settings.
func (c *Config) Cluster(name string) Cluster {
	cluster := Cluster{Name: name}
	if i := slices.IndexFunc(c.Clusters, func(own Cluster) bool { return own.Name == name }); i >= 0 {
		cluster = c.Clusters[i]
	}
	own, all := &cluster.Settings, c.Settings
	if own.Nodes == nil && own.Distribution == "" {
		own.Nodes, own.Distribution = all.Nodes, all.Distribution
	}
	own.KubernetesVersion = cmp.Or(own.KubernetesVersion, all.KubernetesVersion)
	own.FluxVersion = cmp.Or(own.FluxVersion, all.FluxVersion)
	own.ExpectedGraph = cmp.Or(own.ExpectedGraph, all.ExpectedGraph)
	own.Lookups = slices.Concat(all.Lookups, own.Lookups)
	own.Preinstalled = model.Preinstalled{
		APIs:       slices.Concat(all.Preinstalled.APIs, own.Preinstalled.APIs),
		Namespaces: slices.Concat(all.Preinstalled.Namespaces, own.Preinstalled.Namespaces),
		Releases:   slices.Concat(all.Preinstalled.Releases, own.Preinstalled.Releases),
	}
	variables := map[string]string{}
	maps.Copy(variables, all.Variables)
	maps.Copy(variables, own.Variables)
	own.Variables = variables
	return cluster
}

// Chart merges the entries that match a chart's directory.
func (c *Config) Chart(dir string) Chart {
	merged := Chart{Path: dir}
	for _, chart := range c.Charts {
		if matched, _ := doublestar.Match(chart.Path, dir); matched {
			merged.ReleaseName = cmp.Or(chart.ReleaseName, merged.ReleaseName)
			merged.Namespace = cmp.Or(chart.Namespace, merged.Namespace)
			merged.ValuesFiles = append(merged.ValuesFiles, chart.ValuesFiles...)
			merged.Lookups = append(merged.Lookups, chart.Lookups...)
			merged.Values = document.Merge(merged.Values, chart.Values)
		}
	}
	return merged
}

// Excludes reports whether a path is excluded.
func (c *Config) Excludes(name string) bool {
	return slices.ContainsFunc(c.Exclude, func(pattern string) bool { return Matches(pattern, name) })
}

// Matches reports whether a path, or a directory above it, matches a path or glob.
func Matches(pattern, name string) bool {
	matched, _ := doublestar.Match(pattern+"/**", name)
	return matched || tree.Within(name, pattern) || doublestar.MatchUnvalidated(pattern, name)
}

// Profile returns the nodes of a distribution, or nil.
func Profile(distribution string) []model.Node {
	var nodes []model.Node
	_ = document.Convert(tables.Builtin().Profiles[distribution], &nodes) // the tests check the tables
	return nodes
}

// Rest is the name under which --cluster selects all that belongs to no entry point.
const Rest = "rest"
