# METADATA
# title: dependsOn names something that does not exist
# description: >-
#   A unit waits for ever for a dependency that is misspelt, gone, in another namespace or of another kind.
# custom:
#   severity: error
#   needs: [dependsOn]
package rules.order["depends-on-missing"]

import data.lib.cluster
import data.lib.order
import data.lib.report

findings contains finding if {
	count(_dangling) > 0
	count(_named) > 0 # builds the index once, and not for each edge
	some [id, edge] in _dangling
	unit := input.units[id]
	[likely, fix] := _guess(unit, edge)

	finding := report.on(unit, edge.place, {
		"severity": report.either([likely, cluster.absence, input.cluster.open] == [true, "note", false], "warning", cluster.absence),
		"message": sprintf("%s depends on %s, which does not exist%s, so it never starts", [unit.id, edge.id, cluster.caveat]),
		"fix": fix,
		"key": edge.id,
	})
}

_dangling contains [id, edge] if {
	some id, unit in input.units
	some edge in unit.dependsOn
	not input.units[edge.id]
	split(edge.id, "/")[0] in {"HelmRelease", "Kustomization", "ResourceSet", "Release"}
	not report.unknown(edge.id)
	not strings.any_prefix_match(edge.id, _before_variable)
}

_before_variable contains split(id, "${")[0] if {
	some id, _ in input.units
	report.unknown(id)
}

_guess(unit, edge) := [true, sprintf("set its namespace to %s", [others[0].namespace])] if {
	others := [other | some other in _named[edge.name]; other.kind == unit.kind; other.id != unit.id]
	count(others) > 0
} else := [true, sprintf("%s is a %s, and a %s can depend only on a %s; depend on %s", [
	edge.name, other.kind, unit.kind, unit.kind,
	report.either(other.parent == "", "the unit that holds it", _instead(unit, other)),
])] if {
	other := [other | some other in _named[edge.name]; other.kind != unit.kind][0]
} else := [true, sprintf("use the name %s", [nearest])] if {
	count(_dangling) <= report.max_misspelt
	nearest := seatrial.nearest(edge.name, {order.entry_name(unit, other) |
		some other in input.units
		other.kind == unit.kind
		other.id != unit.id
	})
	nearest != ""
} else := [false, sprintf("remove %s from dependsOn, or deploy it", [edge.name])]

_instead(unit, other) := other.parent if {
	input.units[other.parent].kind == unit.kind
} else := sprintf("a %s that it holds", [unit.kind])

_named[unit.name] contains object.filter(unit, ["id", "kind", "namespace", "parent"]) if some unit in input.units
