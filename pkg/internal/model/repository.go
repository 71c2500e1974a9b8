package model

import "github.com/seatrial-dev/seatrial/pkg/internal/document"

// Repository holds the facts that belong to no one cluster.
type Repository struct {
	Charts map[string]*Chart `json:"charts"`
	// Releases lists the chart reference of each release in each cluster.
	Releases []ReleasePin `json:"releases"`
	PinSets  []PinSet     `json:"pinSets"`
	Unlisted []Unlisted   `json:"unlisted"`
	// Problems are faults in files that no unit reads, but that may have declared one.
	Problems []Problem `json:"problems"`
	// Files maps each path to its mode. It is present when there are user rules.
	Files map[string]File `json:"files,omitempty"`
}

// File describes a file of the repository.
type File struct {
	// Mode is as git writes it: 100644, 100755 or 120000.
	Mode       string `json:"mode"`
	Executable bool   `json:"executable"`
}

// Chart is a chart in the repository.
type Chart struct {
	Dir     string `json:"dir"`
	Name    string `json:"name"`
	Version string `json:"version"`
	// Vendored is set for a copy in another chart's charts/.
	Vendored     bool         `json:"vendored"`
	Dependencies []Dependency `json:"dependencies"`
	Lock         *Lock        `json:"lock,omitempty"`
	// Values is values.yaml. It is present when there are user rules.
	Values document.Map `json:"values,omitempty"`
}

// Dependency is an entry of a chart's dependencies.
type Dependency struct {
	Pin Pin `json:"pin"`
	// Locked and Vendored are the versions in the lock file and in charts/.
	Locked   []string `json:"locked"`
	Vendored []string `json:"vendored"`
}

// Lock is a chart's lock file.
type Lock struct {
	File string `json:"file"`
	// Current is set when its digest is that of the dependencies.
	Current bool `json:"current"`
}

// ReleasePin is a release's chart reference in one cluster.
type ReleasePin struct {
	Cluster string `json:"cluster"`
	Unit    string `json:"unit"`
	Pin     Pin    `json:"pin"`
}

// PinSet is a group of places that must agree with a chart or, without one, with the first.
type PinSet struct {
	Name  string   `json:"name"`
	Chart string   `json:"chart"`
	Pins  []Pinned `json:"pins"`
}

// Pinned is a version found in a file. It is empty where a configured pin finds nothing.
type Pinned struct {
	Version string `json:"version"`
	Place   Place  `json:"place"`
}

// Unlisted is a manifest that sits beside a kustomization file and that nothing applies.
type Unlisted struct {
	File    string `json:"file"`
	Listing string `json:"listing"`
	// Object is the first object in the file.
	Object string `json:"object"`
	Line   int    `json:"line"`
	// Mentioned is set when a kustomization file names it, in a comment for example.
	Mentioned bool `json:"mentioned"`
	// Applied is set when an object of that kind and name is applied from another file.
	Applied bool `json:"applied"`
}

// Run holds what is known only once all other rules have run.
type Run struct {
	Suppressions []*Suppression `json:"suppressions"`
	// Complete is set when every unit was fully seen, so that no finding can be hiding.
	Complete bool `json:"complete"`
	// Failures are rules that could not be evaluated.
	Failures []Problem `json:"failures"`
}

// Suppression is a comment, annotation or config entry that hides findings.
type Suppression struct {
	Rules   []string `json:"rules"`
	Reason  string   `json:"reason"`
	Expires string   `json:"expires"`
	Expired bool     `json:"expired"`
	// Invalid says what is wrong with it, if anything.
	Invalid string `json:"invalid"`
	Used    bool   `json:"used"`
	Place   Place  `json:"place"`
}
