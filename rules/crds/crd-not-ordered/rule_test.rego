package rules.crds["crd-not-ordered_test"]

import data.lib.fixture
import data.rules.crds["crd-not-ordered"] as rule

test_unordered_supplier if {
	found := rule.findings with input as fixture.needing("crd", "unordered", {})
	fixture.only(found).severity == "warning"
	contains(fixture.only(found).fix, "add {name: operator} to the dependsOn")
}

test_argo_cd_retries if {
	found := rule.findings with input as fixture.needing("crd", "unordered", {"installer": "argo"})
	fixture.only(found).severity == "note"
}

test_a_deadlock_is_another_rule if {
	count(rule.findings) == 0 with input as fixture.needing("crd", "blocked", {})
}
