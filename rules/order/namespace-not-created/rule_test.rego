package rules.order["namespace-not-created_test"]

import data.lib.fixture
import data.rules.order["namespace-not-created"] as rule

test_nothing_creates_it if {
	found := rule.findings with input as fixture.needing("namespace", "absent", {})
	fixture.only(found).severity == "warning"
}

test_unordered_without_retries if {
	found := rule.findings with input as fixture.needing("namespace", "unordered", {})
	fixture.only(found).severity == "error"
}

test_in_a_remote_cluster if {
	count(rule.findings) == 0 with input as fixture.needing("namespace", "absent", {"target": "remote"})
}
