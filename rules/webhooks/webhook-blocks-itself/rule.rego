# METADATA
# title: A webhook intercepts its own pods
# description: >-
#   A webhook that fails closed and matches the pods that serve it can never replace them once they are all gone.
# custom:
#   severity: error
#   needs: [webhooks]
package rules.webhooks["webhook-blocks-itself"]

import data.lib.report

findings contains finding if {
	some webhook in input.cluster.webhooks
	webhook.failsClosed
	count(webhook.intercepted) > 0
	count(webhook.intercepted) == count(webhook.backends)

	backend := webhook.intercepted[0]
	finding := report.at(webhook.object, ["webhooks", webhook.index, "name"], {
		"severity": report.either(webhook.object.thirdParty, "warning", "error"),
		"message": sprintf(
			"the webhook %s must admit the pods of %s, which serve it, so they cannot start while it is down",
			[webhook.name, backend.id],
		),
		"related": [report.see(report.place(backend, []), "these pods serve it")],
		"fix": sprintf("leave out its own pods with an objectSelector, or namespace %s with a namespaceSelector", [backend.namespace]),
		"key": webhook.name,
	})
}
