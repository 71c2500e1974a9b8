package rules.hooks["hook-missing-dependency_test"]

import data.lib.fixture
import data.rules.hooks["hook-missing-dependency"] as rule

test_plain_secret_at_pre_install if {
	found := rule.findings with input as _input("pre-install")
	fixture.only(found).place.path == ["secret"]
}

test_plain_secret_at_post_install if {
	count(rule.findings) == 0 with input as _input("post-install")
}

_input(event) := fixture.installed(
	[
		fixture.hook(fixture.workload("Job", "migrate", {"uses": [{"id": "Secret/apps/login", "path": ["secret"]}]}), [event], {}),
		fixture.resource("Secret", "login", {}),
	],
	{},
)
