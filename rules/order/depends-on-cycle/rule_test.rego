package rules.order["depends-on-cycle_test"]

import data.lib.fixture
import data.rules.order["depends-on-cycle"] as rule

test_two_releases if {
	found := rule.findings with input as fixture.cycle("dependsOn")
	contains(fixture.only(found).message, "apps/app -> HelmRelease/apps/operator -> HelmRelease/apps/app")
}

test_cycle_through_a_wait if {
	count(rule.findings) == 0 with input as fixture.cycle("wait")
}
