package rules.pins["pin-cluster-skew_test"]

import data.lib.fixture
import data.rules.pins["pin-cluster-skew"] as rule

test_versions_differ if {
	found := rule.findings with input as _input("1.1.0", "1.0.0")
	fixture.only(found).cluster == "west"
}

test_versions_agree if {
	count(rule.findings) == 0 with input as _input("1.0.0", "1.0.0")
}

_input(east, west) := fixture.repository({"releases": [
	{"cluster": "east", "unit": "HelmRelease/apps/app", "pin": fixture.pin(east)},
	{"cluster": "west", "unit": "HelmRelease/apps/app", "pin": fixture.pin(west)},
]})
