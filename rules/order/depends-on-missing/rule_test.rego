package rules.order["depends-on-missing_test"]

import data.lib.fixture
import data.rules.order["depends-on-missing"] as rule

test_misspelt_name if {
	found := rule.findings with input as _input("databse")
	fixture.only(found).fix == "use the name database"
}

test_too_many_to_be_misspelt if {
	others := [fixture.edge(sprintf("other%d", [i])) | some i in numbers.range(1, 100)]
	release := fixture.release([], {"dependsOn": array.concat([fixture.edge("databse")], others)})
	found := rule.findings with input as fixture.cluster([release, fixture.unit("HelmRelease", "database", {})], {})
	count(found) == 101
	"remove databse from dependsOn, or deploy it" in {finding.fix | some finding in found}
}

test_existing_name if {
	count(rule.findings) == 0 with input as _input("database")
}

test_name_from_a_variable if {
	count(rule.findings) == 0 with input as _input("${DATABASE}")
}

_input(name) := fixture.cluster([fixture.release([], {"dependsOn": [fixture.edge(name)]}), fixture.unit("HelmRelease", "database", {})], {})
