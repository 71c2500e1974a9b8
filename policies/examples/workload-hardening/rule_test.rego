package rules.examples["workload-hardening_test"]

import data.rules.examples["workload-hardening"] as rule

test_no_probes if {
	found := rule.findings with input as _input("Deployment", false)
	count(found) == 1
	some finding in found
	finding.fix == "add livenessProbe, readinessProbe"
}

test_a_job_needs_none if {
	count(rule.findings) == 0 with input as _input("Job", false)
}

test_third_party if {
	count(rule.findings) == 0 with input as _input("Deployment", true)
}

_input(kind, third_party) := {"units": {"app": {"objects": [{
	"key": "app#0", "id": "api", "unit": "app", "kind": kind, "thirdParty": third_party, "pod": {"path": ["spec"]},
	"manifest": {"spec": {"securityContext": {"runAsNonRoot": true}, "containers": [{"name": "main"}]}},
}]}}}
