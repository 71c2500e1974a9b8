# METADATA
# title: dependsOn differs from the expected graph
# description: The file named by expectedGraph states the intended order, and a unit's edges have moved away from it.
# custom:
#   severity: warning
#   needs: [expectedOrder]
package rules.order["dag-drift"]

import data.lib.order
import data.lib.report

findings contains finding if {
	some slot in input.cluster.expectedOrder
	some id in _units[slot.name]
	unit := input.units[id]
	some name in slot.dependsOn
	_units[name] # an entry that is not deployed yet is fine
	not name in {edge.name | some edge in unit.dependsOn}

	finding := report.on(unit, order.edges_of(unit), {
		"message": sprintf("%s does not depend on %s, as the expected graph says it should", [id, name]),
		"related": [report.see(slot.place, "the expected edges")],
		"fix": sprintf("add %s to its dependsOn", [name]),
		"key": name,
	})
}

findings contains finding if {
	some slot in input.cluster.expectedOrder
	some id in _units[slot.name]
	some edge in input.units[id].dependsOn
	not edge.name in slot.dependsOn

	finding := report.on(input.units[id], edge.place, {
		"message": sprintf("%s depends on %s, which the expected graph does not have", [id, edge.name]),
		"related": [report.see(slot.place, "the expected edges")],
		"fix": sprintf("remove %s from its dependsOn, or add it to the expected graph", [edge.name]),
		"key": edge.name,
	})
}

# Where a Kustomization holds a release of its own name, the slot is about the one with edges, else the release.
# An index: a partial rule would run again for each key.
# regal ignore:prefer-set-or-object-rule
_units := {name: {id | some [rank, id] in ranked; rank == max(ranked)[0]} | some name, ranked in _ranked}

_ranked[unit.name] contains [[count(unit.dependsOn) > 0, unit.installer == "helm"], id] if some id, unit in input.units
