package model

// What a unit can need.
const (
	NeedCRD       = "crd"
	NeedNamespace = "namespace"
	NeedWebhook   = "webhook"
)

// How a need stands.
const (
	Absent    = "absent"    // nothing that was seen supplies it
	Own       = "own"       // the unit itself does
	Unordered = "unordered" // another unit does, but not for certain before this one
	Blocked   = "blocked"   // another unit does, which cannot go on until this one has
)

// Need is something that must be there before a unit is applied, and for which no order sees.
type Need struct {
	// Type is crd, namespace or webhook, or the role of a Read.
	Type string `json:"type"`
	// What is the group/Kind, the namespace, the webhook's name, or the ID of what is read.
	What  string `json:"what"`
	State string `json:"state"`
	// Objects are those that need it; a Read has none.
	Objects []*Object `json:"objects"`
	Place   Place     `json:"place"`
	// Provider is the unit that supplies it, and Supply the object that does, if one was seen.
	Provider string  `json:"provider"`
	Supply   *Object `json:"supply,omitempty"`
	// Runtime is set when the provider must be running; Listed, when only a table says it supplies this.
	Runtime bool `json:"runtime"`
	Listed  bool `json:"listed"`
	// Follows is set when the provider is applied first, though it need not be ready.
	Follows bool `json:"follows"`
	// Chain is, for a blocked need, why the provider waits for this unit.
	Chain []Link `json:"chain"`
	Edit  *Edit  `json:"edit,omitempty"`
}

// Edit is a change that puts a provider first. It closes no cycle, even with all other edits made.
type Edit struct {
	// Unit is to depend on On. Both are empty if the edge is there and only a wait is lacking.
	Unit string `json:"unit"`
	On   string `json:"on"`
	// Wait lists the units that must begin to wait for what they apply.
	Wait []string `json:"wait"`
}

// Why one unit comes after another.
const (
	DependsOn = "dependsOn"
	Nested    = "nested"
	Awaited   = "wait"
)

// Link says that Unit cannot go on until On has.
type Link struct {
	Unit string `json:"unit"`
	On   string `json:"on"`
	// Why is dependsOn, nested, wait, or the type of a need, in which case What is the thing needed.
	Why   string `json:"why"`
	What  string `json:"what"`
	Place Place  `json:"place"`
}

// Cycle is a closed chain of links, starting at its least unit.
type Cycle struct {
	Links []Link `json:"links"`
}

// Duplicate is an object that several units hold, or one unit twice.
type Duplicate struct {
	Objects   []*Object `json:"objects"`
	Identical bool      `json:"identical"`
}

// Webhook is an admission webhook.
type Webhook struct {
	Name     string  `json:"name"`
	Object   *Object `json:"object"`
	Index    int     `json:"index"`
	Mutating bool    `json:"mutating"`
	// FailsClosed is set when a request fails while the webhook is down.
	FailsClosed bool `json:"failsClosed"`
	// Updates lists the built-in resources whose updates it sees, whatever their labels.
	Updates []string `json:"updates"`
	// Backends are the workloads that serve it, and Intercepted those of them whose pods it sees.
	Backends    []*Object `json:"backends"`
	Intercepted []*Object `json:"intercepted"`
}
