package rules.argo["argo-crd-too-large_test"]

import data.lib.fixture
import data.rules.argo["argo-crd-too-large"] as rule

test_one_byte_over_the_limit if {
	found := rule.findings with input as _input(262145, {})
	contains(fixture.only(found).fix, "ServerSideApply=true")
}

test_at_the_limit if {
	count(rule.findings) == 0 with input as _input(262144, {})
}

test_server_side_apply if {
	count(rule.findings) == 0 with input as _input(262145, {"syncPolicy": {"syncOptions": ["ServerSideApply=true"]}})
}

_input(bytes, spec) := fixture.cluster(
	[fixture.unit("Application", "app", {
		"declaration": fixture.resource("Application", "app", {"manifest": {"spec": spec}}),
		"objects": [fixture.resource("CustomResourceDefinition", "widgets", {"crd": {"bytes": bytes}})],
	})],
	{},
)
