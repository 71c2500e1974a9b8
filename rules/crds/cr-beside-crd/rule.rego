# METADATA
# title: Custom resource ships beside its CRD
# description: Helm resolves every kind before it applies anything, so the first install fails.
# custom:
#   severity: error
#   needs: [crd own]
package rules.crds["cr-beside-crd"]

import data.lib.crds
import data.lib.report

findings contains finding if {
	some [id, i] in {[item.unit, item.need] | some item in crds.own}
	need := input.units[id].needs[i]
	resources := [resource | some resource in need.objects; _too_early(need, resource, input.units[id])]

	finding := report.at(resources[0], ["kind"], {
		"severity": report.either([need.listed, need.runtime] == [true, false], "warning", "error"),
		"message": sprintf("Helm looks up %s before %s, so the first install fails", [
			report.several({resource.id | some resource in resources}),
			report.either(need.runtime, "the operator of the same release registers its CRD", "its CRD, in the same release, exists"),
		]),
		"related": [crds.source(need)],
		"fix": concat("", [
			report.when(_can_move_crd(need), "move the CRD to crds/, or "),
			"move the resource to a release that depends on this one",
		]),
	})
}

_too_early(need, resource, _) if not crds.applied_first(need, resource)

_too_early(need, _, unit) if {
	need.runtime
	not unit.waits
}

default _can_move_crd(_) := false

_can_move_crd(need) if need.supply.thirdParty == false
