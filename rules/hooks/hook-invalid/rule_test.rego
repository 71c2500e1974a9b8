package rules.hooks["hook-invalid_test"]

import data.lib.fixture
import data.rules.hooks["hook-invalid"] as rule

test_misspelt_event if {
	found := rule.findings with input as _input("pre-instal")
	fixture.only(found).fix == "use pre-install"
}

test_helm_2_test if {
	count(rule.findings) == 0 with input as _input("test-failure")
}

_input(event) := fixture.installed([fixture.hook(fixture.resource("Job", "migrate", {}), [event], {"unknown": [event]})], {})
