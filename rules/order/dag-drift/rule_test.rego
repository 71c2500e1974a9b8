package rules.order["dag-drift_test"]

import data.lib.fixture
import data.rules.order["dag-drift"] as rule

test_missing_edge if {
	found := rule.findings with input as _input("database")
	fixture.only(found).fix == "add database to its dependsOn"
}

test_target_not_deployed_yet if {
	count(rule.findings) == 0 with input as _input("queue")
}

_input(expected) := fixture.cluster(
	[fixture.release([], {}), fixture.unit("HelmRelease", "database", {})],
	{"expectedOrder": [{"name": "app", "dependsOn": [expected], "place": fixture.place("order")}]},
)
