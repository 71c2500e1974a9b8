package rules.references["source-missing_test"]

import data.lib.fixture
import data.rules.references["source-missing"] as rule

test_source_in_another_namespace if {
	found := rule.findings with input as _input(false)
	fixture.only(found).fix == "refer to HelmRepository/apps/charts"
}

test_similar_name_only_while_few_are_missing if {
	few := rule.findings with input as _misspelt_among(99)
	"refer to HelmRepository/apps/charts" in {finding.fix | some finding in few}
	many := rule.findings with input as _misspelt_among(100)
	count(many) == 101
	not "refer to HelmRepository/apps/charts" in {finding.fix | some finding in many}
}

test_source_exists if {
	count(rule.findings) == 0 with input as _input(true)
}

_input(found) := _reading(["HelmRepository/web/charts"], found)

_misspelt_among(others) := _reading(array.concat(["HelmRepository/apps/chrts"], ids), false) if {
	ids := [sprintf("HelmRepository/apps/other%d", [i]) | some i in numbers.range(1, others)]
}

_reading(ids, found) := fixture.installed(
	[fixture.resource("HelmRepository", "charts", {"group": "source.toolkit.fluxcd.io"})],
	{"parent": "Kustomization/apps/root", "reads": [read |
		some id in ids
		read := {"id": id, "role": "source", "found": found, "assumed": false, "place": fixture.place("ref")}
	]},
)
