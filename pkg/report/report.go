// Package report holds the result of a lint run and writes it in each output format.
package report

// SchemaVersion is the version of the JSON report. Fields are only ever added within a version.
const SchemaVersion = 1

// Severity says how a real cluster would suffer.
type Severity string

// The severities, worst first.
const (
	Error   Severity = "error"   // the install fails, races, deadlocks or loses data
	Warning Severity = "warning" // it heals by retry, degrades silently, or rests on an assumption
	Note    Severity = "note"    // advice
)

// AtLeast reports whether s is as bad as other, or worse.
func (s Severity) AtLeast(other Severity) bool {
	rank := map[Severity]int{Note: 1, Warning: 2, Error: 3}
	return rank[s] >= rank[other]
}

// Status says how much of a unit seatrial could see.
type Status string

// The statuses of a unit.
const (
	Rendered Status = "rendered"
	Partial  Status = "partial" // some of it needs what the repository does not hold
	Skipped  Status = "skipped" // its source could not be had
	Failed   Status = "failed"  // it would fail on a cluster too; a finding says why
)

// Report is the outcome of one run. Its lists are sorted, so equal input gives equal bytes.
type Report struct {
	SchemaVersion int       `json:"schemaVersion"`
	Findings      []Finding `json:"findings"`
	Units         []Unit    `json:"units"`
	// Suppressed counts the findings left out by comments, annotations, config or the baseline.
	Suppressed int `json:"suppressed"`
	// Base is set when only findings that are new since a git revision are reported.
	Base *Base `json:"base,omitempty"`
	// Rules describes every rule that has a finding here.
	Rules []Rule `json:"-"`
	// Version is the version of seatrial that made the report.
	Version string `json:"-"`
}

// Base compares a run with the merge base.
type Base struct {
	Commit string `json:"commit"`
	// Fixed counts findings of the base that are gone; Unchanged, those that remain and are left out.
	Fixed     int `json:"fixed"`
	Unchanged int `json:"unchanged"`
}

// Finding is one fault, however many clusters have it.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	Message  string   `json:"message"`
	Fix      string   `json:"fix"`
	// File is relative to the repository root, with forward slashes.
	File string `json:"file"`
	// Line and Column start at 1. Columns count characters; EndColumn is the first one past the span.
	Line      int `json:"line"`
	Column    int `json:"column"`
	EndColumn int `json:"endColumn"`
	// Object and Unit are Kind/namespace/name, or Kind/name where there is no namespace.
	Object   string    `json:"object"`
	Unit     string    `json:"unit"`
	Clusters []string  `json:"clusters"`
	Related  []Related `json:"related"`
	// Fingerprint stays the same when lines move.
	Fingerprint string `json:"fingerprint"`
	// Excerpt is the source line. It is empty where the line could hold a secret.
	Excerpt string `json:"-"`
}

// Related is another place that helps cause a finding.
type Related struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Message string `json:"message"`
}

// Unit is one thing that is applied as a step, in one cluster.
type Unit struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	Cluster   string `json:"cluster"`
	// Chart is the chart's directory, if it is in the repository.
	Chart  string `json:"chart"`
	Status Status `json:"status"`
	Reason string `json:"reason"`
}

// Rule describes a built-in or user rule.
type Rule struct {
	ID          string   `json:"id"`
	Family      string   `json:"family"`
	Severity    Severity `json:"severity"`
	Title       string   `json:"title"`
	Description string   `json:"description"`
	// Help is the rule's page, in Markdown.
	Help string `json:"-"`
}
