package rules.values["missing-value_test"]

import data.lib.fixture
import data.rules.values["missing-value"] as rule

test_deployed_without_it if {
	found := rule.findings with input as _input(false, [_tag])
	fixture.only(found).severity == "warning"
}

test_whoever_installs_it_may_set_it if {
	found := rule.findings with input as _input(true, [_tag])
	fixture.only(found).severity == "note"
}

test_all_set if {
	count(rule.findings) == 0 with input as _input(true, [])
}

_input(bare, unset) := fixture.installed([], {"release": {"bare": bare, "unset": unset}})

_tag := {"key": "image.tag", "nearest": "", "builtin": false, "place": fixture.place("template")}
