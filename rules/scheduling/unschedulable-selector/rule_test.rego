package rules.scheduling["unschedulable-selector_test"]

import data.lib.fixture
import data.rules.scheduling["unschedulable-selector"] as rule

test_value_of_another_distribution if {
	found := rule.findings with input as _input({"node-role.kubernetes.io/control-plane": "true"})
	fixture.only(found).severity == "error"
}

test_label_that_the_profile_does_not_describe if {
	count(rule.findings) == 0 with input as _input({"example.com/gpu": "true"})
}

_input(selector) := fixture.installed([fixture.workload("Deployment", "app", {"scheduling": {"nodeSelector": selector}})], {})
