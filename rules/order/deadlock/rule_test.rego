package rules.order.deadlock_test

import data.lib.fixture
import data.rules.order.deadlock as rule

test_cycle_through_a_wait if {
	found := rule.findings with input as fixture.cycle("wait")
	contains(fixture.only(found).fix, "remove operator from its dependsOn")
}

test_blocked_need if {
	found := rule.findings with input as fixture.needing("crd", "blocked", {})
	fixture.only(found).severity == "error"
}

test_cycle_of_depends_on_alone if {
	count(rule.findings) == 0 with input as fixture.cycle("dependsOn")
}
