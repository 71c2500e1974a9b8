package rules.crds["crd-no-provider_test"]

import data.lib.fixture
import data.rules.crds["crd-no-provider"] as rule

test_nothing_supplies_it if {
	found := rule.findings with input as _input({})
	fixture.only(found).severity == "warning"
}

test_an_unseen_unit_may if {
	found := rule.findings with input as _input({"unseen": ["HelmRelease/apps/other"]})
	fixture.only(found).severity == "note"
}

test_a_fragment_of_a_cluster if {
	count(rule.findings) == 0 with input as _input({"open": true})
}

_input(cluster) := fixture.cluster([fixture.release([], {"needs": [fixture.need("crd", "absent", {})]})], cluster)
