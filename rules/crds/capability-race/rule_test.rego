package rules.crds["capability-race_test"]

import data.lib.fixture
import data.rules.crds["capability-race"] as rule

test_helm_4_does_not_wait_for_crds if {
	found := rule.findings with input as _input("2.8.0")
	fixture.only(found).place == fixture.place("guard")
}

test_helm_3_does if {
	count(rule.findings) == 0 with input as _input("2.7.0")
}

_input(flux) := fixture.cluster(
	[fixture.release([], {"release": {"guards": [{
		"api": "example.com/v1", "provider": "HelmRelease/apps/app", "fromCRDs": true,
		"dropped": ["Widget/apps/sample"], "place": fixture.place("guard"),
	}]}})],
	{"fluxVersion": flux},
)
