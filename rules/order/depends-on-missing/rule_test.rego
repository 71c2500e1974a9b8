package rules.order["depends-on-missing_test"]

import data.lib.fixture
import data.rules.order["depends-on-missing"] as rule

test_misspelt_name if {
	found := rule.findings with input as _input("databse")
	fixture.only(found).fix == "use the name database"
}

test_existing_name if {
	count(rule.findings) == 0 with input as _input("database")
}

test_name_from_a_variable if {
	count(rule.findings) == 0 with input as _input("${DATABASE}")
}

_input(name) := fixture.cluster([fixture.release([], {"dependsOn": [fixture.edge(name)]}), fixture.unit("HelmRelease", "database", {})], {})
