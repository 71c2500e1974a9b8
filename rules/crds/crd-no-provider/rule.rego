# METADATA
# title: Nothing supplies the kind
# description: No unit brings the CRD of a custom resource, so the resource cannot be applied.
# custom:
#   severity: warning
#   needs: [crd absent]
package rules.crds["crd-no-provider"]

import data.lib.cluster
import data.lib.order
import data.lib.report

findings contains finding if {
	not input.cluster.open
	some what, needs in _absent
	first := needs[min(object.keys(needs))]
	[group, _] := split(what, "/")

	finding := report.at(first.objects[0], ["kind"], {
		"severity": report.either([count(input.cluster.unseen), input.cluster.bootstrap] == [0, false], "warning", "note"),
		"message": sprintf("nothing supplies the kind %s, which %s needs%s", [
			what,
			report.several({obj.id | some need in needs; some obj in need.objects}),
			cluster.caveat,
		]),
		"fix": sprintf("deploy %s, or list %s under preinstalled.apis in .seatrial.yaml", [_provider(group), group]),
	})
}

_absent[need.what][need.unit] := need if {
	some need in order.needs
	[need.type, need.state] == ["crd", "absent"]
	input.units[need.unit].target == ""
}

_provider(group) := sprintf("%s with its CRDs", [names[0]]) if {
	names := [p.name | some p in data.tables.providers; group in p.groups; not p.optional]
	count(names) > 0
} else := "its CRD"
