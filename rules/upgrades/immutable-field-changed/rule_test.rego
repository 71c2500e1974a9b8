package rules.upgrades["immutable-field-changed_test"]

import data.lib.fixture
import data.rules.upgrades["immutable-field-changed"] as rule

test_new_type if {
	found := rule.findings with input as _input("kubernetes.io/tls")
	fixture.only(found).place.path == ["type"]
}

test_default_spelt_out if {
	count(rule.findings) == 0 with input as _input("Opaque")
}

_input(type) := fixture.installed([], {"changes": [{
	"object": fixture.resource("Secret", "login", {}),
	"before": {"kind": "Secret"}, "after": {"kind": "Secret", "type": type},
}]})
