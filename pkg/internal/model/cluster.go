// Package model is what every deployer is turned into: clusters of units that hold objects. The
// stages fill it in turn, and its JSON form is the input of the rules.
package model

import "github.com/seatrial-dev/seatrial/pkg/internal/document"

// Input is what a rule sees. Rules of cluster scope run once for each cluster; rules of
// repository scope run once.
type Input struct {
	Cluster    *Cluster         `json:"cluster,omitempty"`
	Units      map[string]*Unit `json:"units,omitempty"`
	Repository *Repository      `json:"repository,omitempty"`
	Run        *Run             `json:"run,omitempty"`
}

// Cluster is the units that are reachable from one entry point, with its nodes.
type Cluster struct {
	// Name is empty for the charts that nothing deploys, each of which is then a target of its own.
	Name  string `json:"name"`
	Nodes []Node `json:"nodes"`
	// NodesAssumed is set when neither nodes nor a distribution are configured.
	NodesAssumed bool `json:"nodesAssumed"`
	// Untainted names the platforms without a tainted control plane that the repository's files point to.
	Untainted    string `json:"untainted"`
	Distribution string `json:"distribution"`
	// The versions are empty where the repository does not say.
	KubernetesVersion string `json:"kubernetesVersion"`
	FluxVersion       string `json:"fluxVersion"`
	// Open is set when the entry point is a fragment, so the cluster holds more than these units.
	Open bool `json:"open"`
	// Bootstrap is set when a script of the repository prepares the cluster, and may create more than is known.
	Bootstrap bool `json:"bootstrap"`
	// Unseen lists the units that are not fully rendered, and so may hold anything.
	Unseen        []string    `json:"unseen"`
	ExpectedOrder []Slot      `json:"expectedOrder"`
	Cycles        []Cycle     `json:"cycles"`
	Duplicates    []Duplicate `json:"duplicates"`
	Webhooks      []*Webhook  `json:"webhooks"`
	// Removed lists, with --base, the objects that the change takes out of the cluster.
	Removed []Removal `json:"removed"`

	Units        []*Unit      `json:"-"`
	Preinstalled Preinstalled `json:"-"`
	// Order is the order graph, reduced to edges between units.
	Order []Link `json:"-"`
}

// Node is a node, or a kind of node.
type Node struct {
	Name   string            `json:"name"`
	Labels map[string]string `json:"labels,omitempty"`
	Taints []Taint           `json:"taints,omitempty"`
}

// Taint is a node's taint.
type Taint struct {
	Key    string `json:"key"`
	Value  string `json:"value,omitempty"`
	Effect string `json:"effect"`
}

// Preinstalled is what a cluster has before its first unit is applied.
type Preinstalled struct {
	// APIs are groups, or group/Kind; a leading "*." matches any subdomain.
	APIs       []string `json:"apis,omitempty"`
	Namespaces []string `json:"namespaces,omitempty"`
	// Releases are Helm releases or charts, by name, that a bootstrap step installs.
	Releases []string `json:"releases,omitempty"`
}

// Slot is an entry of the expected order.
type Slot struct {
	Name      string   `json:"name"`
	DependsOn []string `json:"dependsOn"`
	Place     Place    `json:"place"`
}

// Place says where a finding belongs; locate turns it into a line. It is one of: Path in an Object;
// Path in the Values of a Unit; Line of the output of a Unit's Template; Line or Path in a File.
type Place struct {
	Object   string        `json:"object,omitempty"`
	Unit     string        `json:"unit,omitempty"`
	Values   bool          `json:"values,omitempty"`
	Template string        `json:"template,omitempty"`
	File     string        `json:"file,omitempty"`
	Line     int           `json:"line,omitempty"`
	Path     document.Path `json:"path,omitempty"`
	// Text narrows the place to the first occurrence of this text from there on.
	Text string `json:"text,omitempty"`
}

// With returns the place further down the path.
func (p Place) With(steps ...any) Place {
	p.Path = p.Path.With(steps...)
	return p
}

// ID joins a kind, a namespace if there is one, and a name.
func ID(kind, namespace, name string) string {
	if namespace == "" {
		return kind + "/" + name
	}
	return kind + "/" + namespace + "/" + name
}
