package rules.references["source-missing_test"]

import data.lib.fixture
import data.rules.references["source-missing"] as rule

test_source_in_another_namespace if {
	found := rule.findings with input as _input(false)
	fixture.only(found).fix == "refer to HelmRepository/apps/charts"
}

test_source_exists if {
	count(rule.findings) == 0 with input as _input(true)
}

_input(found) := fixture.installed(
	[fixture.resource("HelmRepository", "charts", {"group": "source.toolkit.fluxcd.io"})],
	{"parent": "Kustomization/apps/root", "reads": [{
		"id": "HelmRepository/web/charts",
		"role": "source", "found": found, "assumed": false, "place": fixture.place("ref"),
	}]},
)
