# METADATA
# title: An object meets a webhook that is not up yet
# description: >-
#   A webhook that fails closed refuses every matching object from the moment it is registered until its pods serve.
# custom:
#   severity: error
#   needs: [webhook own, webhook unordered]
package rules.webhooks["webhook-race"]

import data.lib.cluster
import data.lib.order
import data.lib.report

findings contains finding if {
	some need in order.needs
	[need.type, need.state] == ["webhook", "own"]
	unit := input.units[need.unit]
	unit.installer == "helm"
	objects := [obj | some obj in need.objects; _comes_after_webhook(obj, need, unit)]

	finding := report.at(objects[0], ["kind"], {
		"severity": report.either([order.stalls(unit), need.listed] == [true, false], "error", "warning"),
		"message": sprintf("Helm creates %s after the webhook %s of the same release, before its pods serve: %s", [
			report.several({obj.id | some obj in objects}), need.what,
			order.outcome(unit),
		]),
		"related": _webhook(need),
		"fix": "move it to a release that depends on this one, and let this one wait",
	})
}

findings contains finding if {
	some need in order.needs
	[need.type, need.state] == ["webhook", "unordered"]
	unit := input.units[need.unit]

	finding := report.at(need.objects[0], ["kind"], {
		"severity": _severity(need, unit),
		"message": sprintf("%s can meet the webhook %s of %s before its pods serve: %s", [
			report.several({obj.id | some obj in need.objects}), need.what, need.provider,
			order.outcome(unit),
		]),
		"related": array.concat(_webhook(need), [report.see(order.place(need), _gap(need)) | need.edit]),
		"fix": order.fix(need),
		"key": need.provider,
	})
}

# Helm creates built-in kinds before webhooks, and custom resources after them.
_comes_after_webhook(obj, need, _) if {
	not obj.hook
	obj.custom
	not "post-install" in object.get(need, ["supply", "hook", "events"], [])
	not _sorts_first(obj, need)
}

_comes_after_webhook(obj, need, _) if {
	not obj.hook
	"pre-install" in need.supply.hook.events
}

# --wait rescues only a post-install hook.
_comes_after_webhook(obj, need, unit) if {
	"post-install" in obj.hook.events
	not unit.waits
	object.get(need, ["supply", "hook", "order"], -1) < obj.hook.order
}

# Helm 3 orders the kinds that it does not know by name.
_sorts_first(obj, need) if {
	cluster.helm3
	obj.kind < need.supply.kind
}

# A unit that follows the provider at once all but certainly meets the webhook; one that is unordered only may.
_severity(need, unit) := "note" if {
	unit.installer == "argo"
} else := report.either([order.stalls(unit), need.listed] == [true, false], "error", "warning") if {
	need.follows
} else := report.either(order.stalls(unit), "warning", "note")

_webhook(need) := [report.see(report.place(need.supply, []), "the webhook fails closed") | need.supply]

_gap(need) := "Ready does not mean that its pods serve" if {
	need.edit.unit == ""
} else := "nothing orders the two"
