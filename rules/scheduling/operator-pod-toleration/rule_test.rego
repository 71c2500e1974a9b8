package rules.scheduling["operator-pod-toleration_test"]

import data.lib.fixture
import data.rules.scheduling["operator-pod-toleration"] as rule

test_plan_for_the_control_plane if {
	found := rule.findings with input as _input({})
	fixture.only(found).place.path == ["spec", "tolerations"]
}

test_tolerated if {
	count(rule.findings) == 0 with input as _input({"tolerations": fixture.tolerations})
}

_input(spec) := fixture.installed(
	[fixture.resource("Plan", "servers", {
		"group": "upgrade.cattle.io",
		"manifest": {"spec": object.union({"nodeSelector": {"matchLabels": fixture.control_plane}}, spec)},
	})],
	{},
)
