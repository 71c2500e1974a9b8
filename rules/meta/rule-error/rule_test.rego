package rules.meta["rule-error_test"]

import data.lib.fixture
import data.rules.meta["rule-error"] as rule

test_failed_rule if {
	found := rule.findings with input as {"run": {"failures": [{"message": "stopped", "place": fixture.place("rule")}]}}
	fixture.only(found).place == fixture.place("rule")
}

test_no_failure if {
	count(rule.findings) == 0 with input as {"run": {"failures": []}}
}
