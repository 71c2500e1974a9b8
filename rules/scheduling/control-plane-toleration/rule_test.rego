package rules.scheduling["control-plane-toleration_test"]

import data.lib.fixture
import data.rules.scheduling["control-plane-toleration"] as rule

test_no_toleration if {
	found := rule.findings with input as _input([])
	fixture.only(found).severity == "error"
	contains(fixture.only(found).fix, "node-role.kubernetes.io/control-plane")
}

test_tolerated if {
	count(rule.findings) == 0 with input as _input(fixture.tolerations)
}

_input(tolerations) := fixture.installed(
	[fixture.workload("Deployment", "app", {"scheduling": {"nodeSelector": fixture.control_plane, "tolerations": tolerations}})],
	{},
)
