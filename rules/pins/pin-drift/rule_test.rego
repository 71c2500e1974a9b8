package rules.pins["pin-drift_test"]

import data.lib.fixture
import data.rules.pins["pin-drift"] as rule

test_pin_left_behind if {
	found := rule.findings with input as _input("1.2.0", "1.3.0")
	fixture.only(found).fix == "set it to 1.3.0"
}

test_range_that_matches if {
	count(rule.findings) == 0 with input as _input("1.x", "1.3.0")
}

test_placeholder if {
	count(rule.findings) == 0 with input as _input("1.2.0", "0.0.0")
}

_input(wanted, version) := fixture.repository({
	"charts": {"app": {"name": "app", "version": version, "dependencies": []}},
	"releases": [{"cluster": "prod", "unit": "HelmRelease/apps/app", "pin": object.union(fixture.pin(wanted), {"dir": "app"})}],
})
