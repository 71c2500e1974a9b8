package rules.scheduling["daemonset-skips-control-plane_test"]

import data.lib.fixture
import data.rules.scheduling["daemonset-skips-control-plane"] as rule

test_no_toleration if {
	found := rule.findings with input as _input({})
	fixture.only(found).severity == "warning"
}

test_no_node_left if {
	found := rule.findings with input as _input({"scheduling": {"nodeSelector": fixture.control_plane}})
	fixture.only(found).severity == "error"
}

test_tolerated if {
	count(rule.findings) == 0 with input as _input({"scheduling": {"tolerations": fixture.tolerations}})
}

_input(pod) := fixture.installed([fixture.workload("DaemonSet", "agent", pod)], {})
