package rules.order["duplicate-object_test"]

import data.lib.fixture
import data.rules.order["duplicate-object"] as rule

test_two_releases if {
	found := rule.findings with input as _input("HelmRelease", true)
	fixture.only(found).severity == "error"
}

test_identical_in_two_kustomizations if {
	found := rule.findings with input as _input("Kustomization", true)
	fixture.only(found).severity == "note"
}

test_one_name_in_two_units_is_not_enough if {
	count(rule.findings) == 0 with input as fixture.cluster(
		[fixture.release([], {}), fixture.unit("Kustomization", "app", {})],
		{"duplicates": []},
	)
}

_input(kind, identical) := fixture.cluster([fixture.unit(kind, "a", {}), fixture.unit(kind, "b", {})], {"duplicates": [{
	"identical": identical,
	"objects": [fixture.resource("Secret", "login", {"unit": sprintf("%s/apps/%s", [kind, name])}) | some name in ["a", "b"]],
}]})

test_many_shared_objects_are_one_fault if {
	base := _input("HelmRelease", true)
	many := [base.cluster.duplicates[0] | some _ in numbers.range(1, 5)]
	found := rule.findings with input as object.union(base, {"cluster": {"duplicates": many}})
	contains(fixture.only(found).message, "like 4 more")
}
