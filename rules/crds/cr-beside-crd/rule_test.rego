package rules.crds["cr-beside-crd_test"]

import data.lib.fixture
import data.rules.crds["cr-beside-crd"] as rule

test_plain_resource if {
	found := rule.findings with input as _input(_widget, {})
	fixture.only(found).severity == "error"
	contains(fixture.only(found).fix, "move the CRD to crds/")
}

test_post_install_hook if {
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
