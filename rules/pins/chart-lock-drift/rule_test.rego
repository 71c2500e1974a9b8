package rules.pins["chart-lock-drift_test"]

import data.lib.fixture
import data.rules.pins["chart-lock-drift"] as rule

test_lock_outside_the_range if {
	found := rule.findings with input as _input("1.0.0", false)
	fixture.only(found).place == fixture.place("pin")
}

test_stale_digest if {
	found := rule.findings with input as _input("2.1.0", false)
	fixture.only(found).place.path == ["digest"]
}

test_lock_within_the_range if {
	count(rule.findings) == 0 with input as _input("2.1.0", true)
}

_input(locked, current) := fixture.repository({"charts": {"web": {
	"name": "web", "dir": "web", "lock": {"file": "web/Chart.lock", "current": current},
	"dependencies": [{"pin": fixture.pin("^2.0.0"), "locked": [locked], "vendored": []}],
}}})
