package rules.webhooks["webhook-race_test"]

import data.lib.fixture
import data.rules.webhooks["webhook-race"] as rule

test_same_release if {
	found := rule.findings with input as fixture.needing("webhook", "own", {})
	fixture.only(found).severity == "error"
}

test_same_release_with_retries if {
	found := rule.findings with input as fixture.needing("webhook", "own", {"retries": true})
	fixture.only(found).severity == "warning"
}

test_unordered_release if {
	found := rule.findings with input as fixture.needing("webhook", "unordered", {})
	contains(fixture.only(found).fix, "dependsOn")
}

test_flux_applies_webhooks_last if {
	count(rule.findings) == 0 with input as fixture.needing("webhook", "own", {"installer": "flux"})
}
