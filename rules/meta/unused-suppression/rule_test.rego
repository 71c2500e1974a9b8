package rules.meta["unused-suppression_test"]

import data.lib.fixture
import data.rules.meta["unused-suppression"] as rule

test_matches_nothing if {
	found := rule.findings with input as _input(false, true)
	fixture.only(found).severity == "warning"
}

test_finding_may_be_unseen if {
	found := rule.findings with input as _input(false, false)
	fixture.only(found).severity == "note"
}

test_in_use if {
	count(rule.findings) == 0 with input as _input(true, true)
}

_input(used, complete) := {"run": {"complete": complete, "suppressions": [{
	"rules": ["floating-pin"], "reason": "on purpose", "invalid": "", "expired": false,
	"used": used, "place": fixture.place("comment"),
}]}}
