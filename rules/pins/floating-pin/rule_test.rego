package rules.pins["floating-pin_test"]

import data.lib.fixture
import data.rules.pins["floating-pin"] as rule

test_range if {
	found := rule.findings with input as _input("1.x")
	contains(fixture.only(found).fix, "such as 1.0.0")
}

test_exact_prerelease if {
	count(rule.findings) == 0 with input as _input("v1.0.0-rc.1")
}

_input(wanted) := fixture.repository({"releases": [{"cluster": "prod", "unit": "HelmRelease/apps/app", "pin": fixture.pin(wanted)}]})
