package rules.references["removed-api_test"]

import data.lib.fixture
import data.rules.references["removed-api"] as rule

test_first_release_without_it if {
	found := rule.findings with input as _input("1.25.0")
	fixture.only(found).severity == "error"
	fixture.only(found).fix == "use batch/v1"
}

test_unknown_version if {
	found := rule.findings with input as _input("")
	fixture.only(found).severity == "warning"
}

test_last_release_with_it if {
	count(rule.findings) == 0 with input as _input("1.24.0")
}

_input(version) := fixture.cluster(
	[fixture.release([fixture.resource("CronJob", "report", {"group": "batch", "version": "v1beta1"})], {})],
	{"kubernetesVersion": version},
)
