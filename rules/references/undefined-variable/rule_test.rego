package rules.references["undefined-variable_test"]

import data.lib.fixture
import data.rules.references["undefined-variable"] as rule

test_empty_before_2_9 if {
	found := rule.findings with input as _input([_typo], "2.8.0")
	fixture.only(found).severity == "warning"
	contains(fixture.only(found).fix, "use ${DOMAIN}")
}

test_fails_from_2_9 if {
	found := rule.findings with input as _input([_typo], "2.9.0")
	fixture.only(found).severity == "error"
}

test_all_defined if {
	count(rule.findings) == 0 with input as _input([], "2.9.0")
}

_input(variables, flux) := fixture.cluster([fixture.unit("Kustomization", "app", {"variables": variables})], {"fluxVersion": flux})

_typo := {"name": "DOMAINE", "defined": ["DOMAIN"], "place": fixture.place("use")}
