package model

import (
	"context"

	"github.com/seatrial-dev/seatrial/pkg/internal/document"
)

// Release is the Helm side of a unit.
type Release struct {
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
	Pin       Pin    `json:"pin"`
	// Charts lists the chart and its enabled subcharts, the ones that could not be had too.
	Charts []ChartUse `json:"charts"`
	// Hooks is in the order Helm runs them. Tests and hooks that Helm drops are only here.
	Hooks []*Object `json:"hooks"`
	// Values are the ones given to the chart, less its defaults and those from Secrets.
	Values document.Map `json:"values,omitempty"`
	// ValuesName says where they come from, for messages.
	ValuesName string `json:"valuesName"`
	// Unknown says which values are not known, if any.
	Unknown string `json:"unknown"`
	// Opaque is set when the unknown values could hold any key.
	Opaque bool `json:"opaque"`
	// Bare is set for a chart that nothing deploys and nothing gives values to.
	Bare      bool        `json:"bare"`
	SkipsCRDs bool        `json:"skipsCRDs"`
	Unset     []Unset     `json:"unset"`
	Unread    []Unread    `json:"unread"`
	Rejected  []Violation `json:"rejected"`
	Guards    []*Guard    `json:"guards"`
	// UpgradesCRDs is set when an upgrade applies crds/ again; AddsCRDs, when it applies the new ones.
	AddsCRDs     bool `json:"addsCRDs"`
	UpgradesCRDs bool `json:"upgradesCRDs"`
	// NeedsBump is set when a change to the chart deploys only with a new chart version.
	NeedsBump bool `json:"needsBump"`
	// Previous describes, with --base, the chart at the merge base.
	Previous *Previous `json:"previous,omitempty"`

	// Layers are the sources of its values, weakest first.
	Layers []Layer `json:"-"`
	// Asked lists the APIs that templates asked for and did not get; FromCRDs, those they got from crds/.
	Asked    []string `json:"-"`
	FromCRDs []string `json:"-"`
	// Files are the chart's, and Defaults the values that replace its values.yaml.
	Files    map[string][]byte `json:"-"`
	Defaults document.Map      `json:"-"`
	// Trace maps each line of a template's output to the line that made it.
	Trace func(ctx context.Context, templates []string) map[string]*Trace `json:"-"`
	// Try returns the objects that it would hold with these APIs given and those withheld.
	Try func(ctx context.Context, given, withheld []string) []*Object `json:"-"`
	// GuardIn finds the test of .Capabilities that holds an object back.
	GuardIn func(*Object) Place `json:"-"`
}

// Pin is a reference to a chart.
type Pin struct {
	Chart      string `json:"chart"`
	Repository string `json:"repository"`
	// Wanted is the version or range that is asked for; a chart that is taken by path has none.
	Wanted string `json:"wanted"`
	// Version is that of the chart that was found, and Dir its directory if it is in the repository.
	Version string `json:"version"`
	Dir     string `json:"dir"`
	ByPath  bool   `json:"byPath"`
	Place   Place  `json:"place"`
}

// ChartUse is a chart within a release.
type ChartUse struct {
	Name       string `json:"name"`
	Version    string `json:"version"`
	AppVersion string `json:"appVersion"`
	// Path leads to its values from those of the release.
	Path document.Path `json:"path"`
	// Absent is set when it could not be had, so that Values lacks its defaults.
	Absent bool `json:"absent"`
	// Values is present for the charts that a table names.
	Values document.Map `json:"values,omitempty"`
}

// Layer is one source of values.
type Layer struct {
	Values document.Map
	Place  Place
	Secret bool
}

// Unset is a value that a template prints and nothing sets.
type Unset struct {
	Key   string `json:"key"`
	Place Place  `json:"place"`
	// Nearest is a key beside it with a like name.
	Nearest string `json:"nearest"`
	// Builtin is set for a key of .Release, which no values file can set.
	Builtin bool `json:"builtin"`
}

// Unread is a key of the values that no template reads.
type Unread struct {
	Path document.Path `json:"path"`
	// Nearest is a key that the templates read, spelt or nested a little differently.
	Nearest string `json:"nearest"`
	// Default is set when the key is in the chart's own values.yaml.
	Default bool `json:"default"`
}

// Guard is a test of .Capabilities for an API that comes, but perhaps too late.
type Guard struct {
	API string `json:"api"`
	// Provider is the unit that supplies it; FromCRDs is set if that is this unit's crds/.
	Provider string `json:"provider"`
	FromCRDs bool   `json:"fromCRDs"`
	// Dropped lists the objects that are rendered only when the API is there.
	Dropped []string `json:"dropped"`
	Place   Place    `json:"place"`
	Edit    *Edit    `json:"edit,omitempty"`
}

// Trace is a template's output with the origin of each line.
type Trace struct {
	Output []byte
	Lines  []Place
}

// Previous is a release's chart at the merge base.
type Previous struct {
	Version      string `json:"version"`
	ChartChanged bool   `json:"chartChanged"`
	// Objects lists the IDs of what the release held.
	Objects []string `json:"objects"`
}

// Change is an object that is new or differs from the merge base.
type Change struct {
	Object *Object      `json:"object"`
	Before document.Map `json:"before,omitempty"`
	After  document.Map `json:"after"`
}

// Removal is an object of the merge base that no unit holds any more.
type Removal struct {
	Object *Object `json:"object"`
	// Installer and Pruned tell how the unit that held it treats what it loses.
	Installer string `json:"installer"`
	Pruned    bool   `json:"pruned"`
	// Unit is the nearest unit that is left of those that held it.
	Unit  string `json:"unit"`
	Place Place  `json:"place"`
}
