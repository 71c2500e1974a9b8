package rules.references["path-missing_test"]

import data.lib.fixture
import data.rules.references["path-missing"] as rule

test_missing_path if {
	found := rule.findings with input as _input("")
	fixture.only(found).place == fixture.place("cause")
}

test_something_unknown_may_explain_it if {
	count(rule.findings) == 0 with input as _input("a variable")
}

_input(excuse) := fixture.installed([], {"problems": [{
	"kind": "missing", "message": "app does not exist",
	"excuse": excuse, "hint": "", "place": fixture.place("cause"),
}]})
