package model

import (
	"slices"
	"strconv"

	"github.com/seatrial-dev/seatrial/pkg/report"
)

// The kinds of unit.
const (
	HelmRelease   = "HelmRelease"
	Kustomization = "Kustomization"
	ResourceSet   = "ResourceSet"
	Application   = "Application"
	Adapted       = "Release" // declared through an adapter
	LoneChart     = "Chart"   // nothing in the repository deploys it
	Files         = "Files"   // applied by hand; not in the report
)

// What applies a unit's objects, and so whose rules for order and hooks hold.
const (
	ByHelm = "helm"
	ByFlux = "flux"
	ByArgo = "argo"
)

// Unit is applied as one step.
type Unit struct {
	ID        string `json:"id"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	Installer string `json:"installer"`
	// Parent is the unit that applies this one's declaration.
	Parent string `json:"parent"`
	// Target tells the cluster that gets the objects, where that is not the one holding the unit.
	Target string        `json:"target"`
	Status report.Status `json:"status"`
	Reason string        `json:"reason"`
	// Incomplete is set when it may hold objects that are not seen.
	Incomplete  bool    `json:"incomplete"`
	Place       Place   `json:"place"`
	Declaration *Object `json:"declaration,omitempty"`
	// Waits is set when Ready means that its workloads serve; WaitPlace is where that is decided.
	Waits     bool  `json:"waits"`
	WaitPlace Place `json:"waitPlace"`
	// Retries is set when an apply that fails is tried again without a change in git.
	Retries   bool `json:"retries"`
	Suspended bool `json:"suspended"`
	// Prunes is set when objects that leave the unit are deleted.
	Prunes bool `json:"prunes"`
	// Substitutes is set when Flux fills in variables.
	Substitutes bool `json:"substitutes"`
	// Forces is set when objects that cannot be updated are replaced.
	Forces    bool      `json:"forces"`
	DependsOn []*Edge   `json:"dependsOn"`
	Reads     []*Read   `json:"reads"`
	Objects   []*Object `json:"objects"`
	Release   *Release  `json:"release,omitempty"`
	Problems  []Problem `json:"problems"`
	// Variables lists the uses of substitution variables that nothing defines.
	Variables []Variable `json:"variables"`
	Needs     []*Need    `json:"needs"`
	// Changes lists, with --base, the objects that differ from the merge base.
	Changes []Change `json:"changes"`

	// AwaitsChildren is set when it is ready only once the units it holds are.
	AwaitsChildren bool `json:"-"`
	// HealthChecks are the IDs of the objects that it waits for.
	HealthChecks []string `json:"-"`
	// After lists units that come first for a reason other than dependsOn.
	After []string `json:"-"`
	// CreatesNamespace is a namespace that the deployer makes before it applies the unit.
	CreatesNamespace string `json:"-"`
	// Doubt names unknown values on which its declaration depends, because a chart rendered it without them.
	Doubt string `json:"doubt"`
	// Bootstrapped is set when a bootstrap step installs it before the deployer does.
	Bootstrapped bool `json:"-"`
	// Patches are files and places whose patches change this unit's objects, weakest first.
	Patches []Place `json:"-"`
	// Listings are the kustomization files that it is built from.
	Listings []string `json:"-"`
	// Files are all the files of the repository that its build reads.
	Files []string `json:"-"`
	// Charts are the directories of the charts in the repository that it is made of.
	Charts []string `json:"-"`
	// MayDeploy holds globs of the directories that it may deploy, where it could not be rendered.
	MayDeploy []string `json:"-"`
	// Secrets are values that it takes from Secrets, which must not be printed.
	Secrets []string `json:"-"`
	keys    int
}

// Edge is an entry of dependsOn.
type Edge struct {
	// ID is the unit that is named, which may not exist.
	ID    string `json:"id"`
	Name  string `json:"name"`
	Place Place  `json:"place"`
	// Weak is set when the edge does not ask for readiness, or names something that is no unit.
	Weak bool `json:"weak"`
}

// Read is an object that the deployer reads before it can render a unit.
type Read struct {
	ID string `json:"id"`
	// Role is source, values, variables or decryption.
	Role     string `json:"role"`
	Optional bool   `json:"optional"`
	Found    bool   `json:"found"`
	// Assumed is set for an absent source that is taken to be this repository.
	Assumed bool  `json:"assumed"`
	Place   Place `json:"place"`
}

// The kinds of problem.
const (
	Syntax   = "syntax"   // text that does not parse, whatever the values
	Template = "template" // a template that fails with these values
	Build    = "build"    // anything else that stops the render
	Limit    = "limit"    // work that had to be stopped
	Missing  = "missing"  // a path that does not exist
)

// Problem is something that went wrong while a unit was rendered.
type Problem struct {
	Kind    string `json:"kind"`
	Message string `json:"message"`
	Place   Place  `json:"place"`
	// Excuse names what is unknown and could account for the problem.
	Excuse string `json:"excuse"`
	// Hint is a likely edit.
	Hint string `json:"hint"`
}

// Variable is a use of a substitution variable.
type Variable struct {
	Name  string `json:"name"`
	Place Place  `json:"place"`
	// Defined lists the variables that the unit does have.
	Defined []string `json:"defined"`
}

// NewUnit makes the unit that an object declares.
func NewUnit(kind, installer string, declaration *Object) *Unit {
	return &Unit{
		ID: ID(kind, declaration.Namespace, declaration.Name), Kind: kind, Installer: installer,
		Namespace: declaration.Namespace, Name: declaration.Name, Parent: declaration.Unit,
		Declaration: declaration, Place: declaration.At("metadata", "name"), Status: report.Rendered,
	}
}

// Own gives an object a key within the unit, without applying it.
func (u *Unit) Own(o *Object) {
	o.Unit, o.Key = u.ID, u.ID+"#"+strconv.Itoa(u.keys)
	u.keys++
}

// Add puts objects in the unit.
func (u *Unit) Add(objects ...*Object) {
	for _, o := range objects {
		u.Own(o)
	}
	u.Objects = append(u.Objects, objects...)
}

// Degrade lowers the status of a unit that lacks objects. The first reason given for its worst status is kept.
func (u *Unit) Degrade(status report.Status, reason string) {
	u.Incomplete = true
	u.lower(status, reason)
}

// Blur marks the unit as partial because some values are unknown, though all its objects are seen.
func (u *Unit) Blur(reason string) { u.lower(report.Partial, reason) }

func (u *Unit) lower(status report.Status, reason string) {
	rank := map[report.Status]int{report.Partial: 1, report.Skipped: 2, report.Failed: 3}
	if rank[status] > rank[u.Status] {
		u.Status, u.Reason = status, reason
	}
}

// Report records a problem, and lowers the unit's status to match.
func (u *Unit) Report(p Problem) {
	if p.Excuse == "" && u.Doubt != "" && p.Kind != Syntax && p.Kind != Limit {
		p.Excuse = "its declaration depends on " + u.Doubt
	}
	u.Problems = append(u.Problems, p)
	if p.Excuse == "" {
		u.Degrade(report.Failed, p.Message)
	} else {
		u.Degrade(report.Partial, p.Excuse)
	}
}

// Read notes that the unit reads an object.
func (u *Unit) Read(role, id string, optional bool, place Place) *Read {
	read := &Read{ID: id, Role: role, Optional: optional, Place: place}
	u.Reads = append(u.Reads, read)
	return read
}

// Sourceless reports whether the unit is a release whose source does not exist, so that it holds nothing.
func (u *Unit) Sourceless() bool {
	return u.Release != nil && slices.ContainsFunc(u.Reads, func(r *Read) bool { return r.Role == "source" && !r.Found && !r.Assumed })
}
