# METADATA
# title: A mutating webhook and an operator undo each other's labels
# description: >-
#   The operator wipes labels that it did not set, the webhook puts them back, and each update starts the next.
# custom:
#   severity: warning
#   needs: [MutatingWebhookConfiguration]
package rules.webhooks["webhook-fights-operator"]

import data.lib.report

findings contains finding if {
	some wiper in _deployed
	webhooks := [webhook |
		some webhook in input.cluster.webhooks
		webhook.mutating
		webhook.updates[_] in wiper.generates
	]
	webhook := webhooks[0]
	some unit in input.units
	unit.target == input.units[webhook.object.unit].target
	some obj in unit.objects
	obj.group == wiper.group
	obj.kind in wiper.kinds
	object.get(obj.manifest, wiper.cure, null) == null

	finding := report.at(obj, ["spec"], {
		"message": sprintf(
			"%s wipes foreign labels from what it makes for %s; if the webhook %s adds any, they update each other without end",
			[wiper.name, obj.id, webhook.name],
		),
		"related": [report.see(report.place(webhook.object, ["webhooks", webhook.index, "name"]), "the webhook mutates those objects")],
		"fix": sprintf("set the webhook's labels in %s, or upgrade the operator", [report.dotted(wiper.cure)]),
	})
}

_deployed contains wiper if {
	some wiper in data.tables.labelWipers
	some unit in input.units
	some chart in unit.release.charts
	chart.name == wiper.chart
	seatrial.satisfies(chart.appVersion, wiper.versions)
}
