package rules.values["unknown-value_test"]

import data.lib.fixture
import data.rules.values["unknown-value"] as rule

test_misspelt_key if {
	found := rule.findings with input as _input("replica", "replicas")
	fixture.only(found).severity == "warning"
	fixture.only(found).fix == "set replicas instead"
}

test_stray_key if {
	found := rule.findings with input as _input("legacy", "")
	fixture.only(found).severity == "note"
}

test_anchor if {
	count(rule.findings) == 0 with input as _input("x-common", "")
}

_input(key, nearest) := fixture.installed([], {"release": {"unread": [{"path": [key], "nearest": nearest, "default": false}]}})
