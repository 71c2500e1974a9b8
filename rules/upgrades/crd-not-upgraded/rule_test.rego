package rules.upgrades["crd-not-upgraded_test"]

import data.lib.fixture
import data.rules.upgrades["crd-not-upgraded"] as rule

test_default_policy if {
	found := rule.findings with input as _input(false)
	fixture.only(found).fix == "set upgrade.crds: CreateReplace"
}

test_create_replace if {
	count(rule.findings) == 0 with input as _input(true)
}

_input(upgrades) := fixture.installed([], {
	"release": {"upgradesCRDs": upgrades},
	"changes": [{"object": fixture.resource("CustomResourceDefinition", "widgets", {"fromCRDs": true}), "before": {}}],
})
