package rules.references["file-not-listed_test"]

import data.lib.fixture
import data.rules.references["file-not-listed"] as rule

test_forgotten_file if {
	found := rule.findings with input as _input(false)
	fixture.only(found).severity == "warning"
}

test_commented_out if {
	count(rule.findings) == 0 with input as _input(true)
}

_input(mentioned) := fixture.repository({"unlisted": [{
	"file": "app/service.yaml", "listing": "app/kustomization.yaml", "object": "Service/app",
	"line": 1, "mentioned": mentioned, "applied": false,
}]})
