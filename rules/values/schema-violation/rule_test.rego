package rules.values["schema-violation_test"]

import data.lib.fixture
import data.rules.values["schema-violation"] as rule

test_flux_refuses_an_unknown_field if {
	found := rule.findings with input as _input("flux", ["spec", "replica"])
	fixture.only(found).severity == "error"
	fixture.only(found).fix == "spell it replicas"
}

test_argo_cd_drops_it if {
	found := rule.findings with input as _input("argo", ["spec", "replica"])
	fixture.only(found).severity == "warning"
}

test_hook_weight_is_another_rule if {
	count(rule.findings) == 0 with input as _input("helm", ["metadata", "annotations", "helm.sh/hook-weight"])
}

_input(installer, path) := fixture.installed(
	[fixture.resource("Deployment", "app", {"violations": [{
		"type": "unknown", "path": path,
		"message": "", "nearest": "replicas", "borrowed": false,
	}]})],
	{"installer": installer},
)
