# METADATA
# title: A .Capabilities guard drops an object whose CRD comes later
# description: >-
#   The chart renders an object only if its API is there. On a fresh cluster it is not yet, so the release is Ready
#   and the object is missing until the next upgrade.
# custom:
#   severity: warning
#   needs: [guards]
package rules.crds["capability-race"]

import data.lib.cluster
import data.lib.order
import data.lib.report

findings contains finding if {
	some unit in input.units
	some guard in unit.release.guards
	not _is_safe(guard)

	finding := report.on(unit, guard.place, {
		"message": sprintf(
			"%s renders %s only if %s is served, %s; it is then silently missing until the next upgrade",
			[unit.id, report.several(guard.dropped), guard.api, _cause(unit, guard)],
		),
		"related": [report.see(input.units[guard.provider].place, "this supplies the CRD") | guard.provider != unit.id],
		"fix": _fix(unit, guard),
		"key": guard.api,
	})
}

# Helm 3 waits for crds/ before it renders.
_is_safe(guard) if {
	guard.fromCRDs
	cluster.helm3
}

_cause(unit, guard) := "and Helm 4 does not wait for crds/ unless the release waits" if {
	guard.fromCRDs
} else := "and the same release templates that CRD" if {
	guard.provider == unit.id
} else := sprintf("and nothing orders it after %s", [guard.provider])

_fix(unit, guard) := "remove the guard, as crds/ brings the CRD, or let the release wait" if {
	guard.fromCRDs
} else := "move the CRD to crds/ and remove the guard" if {
	guard.provider == unit.id
} else := order.fix(guard)
