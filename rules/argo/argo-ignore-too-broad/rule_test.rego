package rules.argo["argo-ignore-too-broad_test"]

import data.lib.fixture
import data.rules.argo["argo-ignore-too-broad"] as rule

test_whole_spec if {
	found := rule.findings with input as _input("/spec")
	fixture.only(found).place.path == ["spec", "ignoreDifferences", 0, "jsonPointers", 0]
}

test_one_field if {
	count(rule.findings) == 0 with input as _input("/spec/replicas")
}

_input(pointer) := fixture.cluster(
	[fixture.unit("Application", "app", {"declaration": fixture.resource(
		"Application", "app",
		{"manifest": {"spec": {"ignoreDifferences": [{"kind": "Deployment", "jsonPointers": [pointer]}]}}},
	)})],
	{},
)
