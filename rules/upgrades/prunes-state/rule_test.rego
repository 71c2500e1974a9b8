package rules.upgrades["prunes-state_test"]

import data.lib.fixture
import data.rules.upgrades["prunes-state"] as rule

test_claim_leaves_a_release if {
	found := rule.findings with input as _input({})
	contains(fixture.only(found).fix, "helm.sh/resource-policy: keep")
}

test_claim_that_is_kept if {
	count(rule.findings) == 0 with input as _input({"helm.sh/resource-policy": "keep"})
}

_input(annotations) := fixture.cluster([fixture.release([], {})], {"removed": [{
	"object": fixture.resource("PersistentVolumeClaim", "data", {"manifest": {"metadata": {"annotations": annotations}}}),
	"installer": "helm", "pruned": true, "unit": "HelmRelease/apps/app", "place": fixture.place("app"),
}]})
