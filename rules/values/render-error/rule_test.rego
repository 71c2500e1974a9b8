package rules.values["render-error_test"]

import data.lib.fixture
import data.rules.values["render-error"] as rule

test_template_fails if {
	found := rule.findings with input as _input("template", "")
	fixture.only(found).severity == "error"
}

test_unknown_values_may_explain_it if {
	found := rule.findings with input as _input("template", "a Secret is not known")
	fixture.only(found).severity == "note"
}

test_missing_path_is_another_rule if {
	count(rule.findings) == 0 with input as _input("missing", "")
}

_input(kind, excuse) := fixture.installed([], {"problems": [{
	"kind": kind, "message": "it fails",
	"excuse": excuse, "hint": "", "place": fixture.place("cause"),
}]})
