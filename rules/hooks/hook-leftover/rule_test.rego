package rules.hooks["hook-leftover_test"]

import data.lib.fixture
import data.rules.hooks["hook-leftover"] as rule

test_left_after_success if {
	found := rule.findings with input as _input({"policies": ["hook-failed"]})
	fixture.only(found).severity == "error"
}

test_left_after_failure if {
	found := rule.findings with input as _input({"policies": ["hook-succeeded"]})
	fixture.only(found).severity == "warning"
}

test_new_name_in_each_revision if {
	count(rule.findings) == 0 with input as _input({"policies": ["hook-succeeded"], "renamed": true})
}

_input(hook) := fixture.installed([fixture.hook(fixture.workload("Job", "migrate", {}), ["pre-upgrade"], hook)], {})
