# METADATA
# title: An object has two owners
# description: >-
#   Helm refuses an object that another release owns, kustomize refuses one that it meets twice, and two
#   Kustomizations overwrite and prune each other's.
# custom:
#   severity: error
#   needs: [duplicates]
package rules.order["duplicate-object"]

import data.lib.report

findings contains finding if {
	some group in _by_owners
	some duplicate in _shown(group)
	[first, second] := array.slice(duplicate.objects, 0, 2)
	[severity, outcome] := _outcome(duplicate, input.units[first.unit], input.units[second.unit])

	finding := report.at(second, ["metadata", "name"], {
		"severity": severity,
		"message": sprintf("%s%s is %s: %s", [
			second.id,
			report.when(count(group) > count(_shown(group)), sprintf(", like %d more objects,", [count(group) - 1])),
			report.either(first.unit == second.unit, sprintf("in %s twice", [first.unit]), sprintf("in both %s and %s", [first.unit, second.unit])),
			outcome,
		]),
		"related": [report.see(report.place(first, ["metadata", "name"]), "the other one")],
		"fix": "keep one of them, or give them different names",
	})
}

_by_owners[key] contains i if {
	some i, duplicate in input.cluster.duplicates
	[first, second] := array.slice(duplicate.objects, 0, 2)
	key := [first.unit, second.unit, _outcome(duplicate, input.units[first.unit], input.units[second.unit])]
}

# Two units that share many objects deploy one thing twice, which is one fault.
_shown(group) := [input.cluster.duplicates[i] | some i in report.either(count(group) > 3, {min(group)}, group)]

_outcome(_, a, b) := ["error", "the build fails"] if {
	a.id == b.id
	a.installer == "flux"
}

_outcome(duplicate, a, b) := [
	report.either(true in {duplicate.identical, _is_uncertain(a)}, "note", "warning"),
	"only one of them is kept, if Helm takes it at all",
] if {
	a.id == b.id
	a.installer == "helm"
}

_outcome(duplicate, a, b) := _between(duplicate, a, b) if a.id != b.id

_between(duplicate, a, b) := ["note", "they collide, unless values that are not known tell them apart"] if {
	true in {_is_uncertain(a), _is_uncertain(b)}
} else := ["error", "Helm refuses to take over an object of another release"] if {
	[a.installer, b.installer] == ["helm", "helm"]
} else := ["note", "removing it from either deletes it for both"] if {
	true in {duplicate.identical, duplicate.objects[0].kind == "Namespace"}
} else := ["warning", "they overwrite each other"]

default _is_uncertain(_) := false

_is_uncertain(unit) if unit.release.opaque

_is_uncertain(unit) if unit.release.bare
