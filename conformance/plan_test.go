//go:build conformance

package conformance

import "context"

// A scenario is what one trial does. Scenarios are chosen by what a chart
// contains, never by what it is expected to do.
type scenario func(*trial, context.Context) error

func scenarios(t *trial) []scenario {
	if t.has(func(o object) bool { return o.hookJob() && o.runsAt("install")+o.runsAt("upgrade") > 0 }) {
		return []scenario{(*trial).lifecycle, (*trial).recovery}
	}
	return []scenario{(*trial).lifecycle}
}

// extraInstalls is how many more first installs each Helm must win before a
// chart that could race is called clean.
func extraInstalls(t *trial) int {
	hooked := t.has(func(o object) bool { return o.custom() && o.runsAt("install") > 0 })
	plain := t.has(func(o object) bool { return o.custom() && len(o.events) == 0 })
	switch {
	case t.has(object.webhook):
		// The webhook's slow start leaves little to chance.
		return 1
	case hooked || plain && !t.wait:
		return 9
	case plain:
		return 2
	}
	return 0
}

// confirmations is how many chances a fault gets to recur. On a starved machine,
// discovery now and then lags behind even a CRD that Helm did wait for, and a
// lone failure of that kind says nothing about the chart.
func confirmations(t *trial) int {
	if t.has(object.custom) && !t.has(object.webhook) {
		return 9
	}
	return 0
}
