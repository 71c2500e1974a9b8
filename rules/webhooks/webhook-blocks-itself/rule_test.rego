package rules.webhooks["webhook-blocks-itself_test"]

import data.lib.fixture
import data.rules.webhooks["webhook-blocks-itself"] as rule

test_fails_closed if {
	found := rule.findings with input as _input(true)
	fixture.only(found).severity == "error"
}

test_fails_open if {
	count(rule.findings) == 0 with input as _input(false)
}

_input(closed) := fixture.cluster([], {"webhooks": [{
	"name": "check", "object": fixture.resource("MutatingWebhookConfiguration", "check", {}), "index": 0,
	"failsClosed": closed, "backends": [_server], "intercepted": [_server],
}]})

_server := fixture.workload("Deployment", "server", {})
