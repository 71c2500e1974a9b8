package rules.examples["remediation-retries_test"]

import data.rules.examples["remediation-retries"] as rule

test_upgrade_without_retries if {
	found := rule.findings with input as _input({"install": {"remediation": {"retries": 3}}, "upgrade": {"remediation": {"retries": 0}}})
	count(found) == 1
	some finding in found
	finding.key == "upgrade"
}

test_other_ways_to_retry if {
	count(rule.findings) == 0 with input as _input({
		"install": {"remediation": {"retries": -1}},
		"upgrade": {"strategy": {"name": "RetryOnFailure"}},
	})
}

_input(spec) := {"units": {"app": {
	"id": "app", "kind": "HelmRelease",
	"declaration": {"key": "root#0", "manifest": {"spec": spec}},
}}}
