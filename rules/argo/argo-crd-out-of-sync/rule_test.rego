package rules.argo["argo-crd-out-of-sync_test"]

import data.lib.fixture
import data.rules.argo["argo-crd-out-of-sync"] as rule

test_dropped_field_drifts if {
	found := rule.findings with input as _input({})
	contains(fixture.only(found).fix, "/spec/preserveUnknownFields")
}

test_ignored_field_does_not if {
	count(rule.findings) == 0 with input as _input({"ignoreDifferences": [{
		"group": "apiextensions.k8s.io", "kind": "CustomResourceDefinition",
		"jsonPointers": ["/spec/preserveUnknownFields"],
	}]})
}

_input(spec) := fixture.cluster(
	[fixture.unit("Application", "app", {
		"declaration": fixture.resource("Application", "app", {"manifest": {"spec": spec}}),
		"objects": [fixture.resource("CustomResourceDefinition", "widgets", {"group": "apiextensions.k8s.io", "crd": {"prunesFalse": true}})],
	})],
	{},
)
