package rules.crds["crd-version-not-served_test"]

import data.lib.fixture
import data.rules.crds["crd-version-not-served"] as rule

test_retired_version if {
	found := rule.findings with input as _input("v1beta1")
	fixture.only(found).place.path == ["apiVersion"]
	contains(fixture.only(found).fix, "(v1)")
}

test_version_from_a_variable if {
	count(rule.findings) == 0 with input as _input("${VERSION}")
}

_input(version) := fixture.installed(
	[fixture.resource("Widget", "sample", {"version": version, "unserved": {"served": ["v1"], "place": fixture.place("crd")}})],
	{},
)
