package rules.hooks["hook-deletes-state_test"]

import data.lib.fixture
import data.rules.hooks["hook-deletes-state"] as rule

test_claim_in_an_upgrade_hook if {
	found := rule.findings with input as _input(["pre-install", "pre-upgrade"])
	fixture.only(found).severity == "error"
}

test_claim_in_an_install_hook if {
	count(rule.findings) == 0 with input as _input(["pre-install"])
}

_input(events) := fixture.installed([fixture.hook(fixture.resource("PersistentVolumeClaim", "data", {}), events, {})], {})
