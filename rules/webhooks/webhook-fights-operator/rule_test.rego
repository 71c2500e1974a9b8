package rules.webhooks["webhook-fights-operator_test"]

import data.lib.fixture
import data.rules.webhooks["webhook-fights-operator"] as rule

test_old_operator if {
	found := rule.findings with input as _input("v0.63.0")
	contains(fixture.only(found).fix, "spec.managedMetadata.labels")
}

test_new_operator if {
	count(rule.findings) == 0 with input as _input("v0.64.0")
}

_input(version) := fixture.cluster(
	[fixture.release(
		[fixture.resource("VMAgent", "main", {"group": "operator.victoriametrics.com", "manifest": {"spec": {}}})],
		{"release": {"charts": [{"name": "victoria-metrics-operator", "appVersion": version}]}},
	)],
	{"webhooks": [{
		"name": "label", "object": fixture.resource("MutatingWebhookConfiguration", "label", {}), "index": 0,
		"mutating": true, "updates": ["services"],
	}]},
)
