package rules.hooks["hook-delete-race_test"]

import data.lib.fixture
import data.rules.hooks["hook-delete-race"] as rule

test_release_that_does_not_wait if {
	found := rule.findings with input as _input(fixture.hook(_widget, ["post-install"], {}), {"waits": false})
	contains(fixture.only(found).message, "before its CRD is served")
}

test_release_that_waits if {
	count(rule.findings) == 0 with input as _input(fixture.hook(_widget, ["post-install"], {}), {})
}

_input(resource, unit) := fixture.installed(
	[resource],
	object.union(unit, {"needs": [fixture.need(
		"crd", "own",
		{"objects": [resource], "supply": fixture.resource("CustomResourceDefinition", "widgets", {})},
	)]}),
)

_widget := fixture.resource("Widget", "sample", {"custom": true})
