# METADATA
# title: Nothing orders a resource after its CRD
# description: The unit that supplies a CRD is not certain to be ready before a unit that needs it is applied.
# custom:
#   severity: warning
#   needs: [crd unordered]
package rules.crds["crd-not-ordered"]

import data.lib.order
import data.lib.report

findings contains finding if {
	some cause, needs in _by_cause
	first := sort(needs)[0]

	finding := report.on(input.units[_subject(first)], order.place(first), {
		"severity": _severity(needs),
		"message": sprintf("%s needs %s from %s, which may not be there yet: %s", [
			report.several({need.unit | some need in needs}),
			report.several({need.what | some need in needs}),
			report.several({need.provider | some need in needs}),
			report.either(_severity(needs) == "error", order.outcome(input.units[first.unit]), "it fails until a retry gets through"),
		]),
		"related": [
			report.see(first.place, sprintf("%s needs the CRD", [first.objects[0].id])),
			report.see(input.units[first.provider].place, sprintf("%s supplies it", [first.provider])),
		],
		"fix": _fix(first),
		"key": concat(" ", cause),
	})
}

_by_cause[order.cause(need)] contains need if {
	some need in order.needs
	[need.type, need.state] == ["crd", "unordered"]
}

_subject(need) := order.cause(need)[0]

# Applications cannot be ordered by default, and Argo CD retries; an unknown kind in a hook fails after Helm has stored the release.
_severity(needs) := "note" if {
	input.units[sort(needs)[0].unit].installer == "argo"
} else := "error" if {
	some need in needs
	order.stalls(input.units[need.unit])
	every obj in need.objects {
		obj.hook
	}
} else := "warning"

_fix(need) := "give it a later sync wave and a health check for Applications in argocd-cm, or more sync retries" if {
	input.units[need.unit].installer == "argo"
} else := order.fix(need)
