package rules.upgrades["chart-not-bumped_test"]

import data.lib.fixture
import data.rules.upgrades["chart-not-bumped"] as rule

test_same_version if {
	found := rule.findings with input as _input("1.0.0")
	fixture.only(found).place.file == "charts/app/Chart.yaml"
}

test_raised_version if {
	count(rule.findings) == 0 with input as _input("0.9.0")
}

_input(before) := fixture.installed([], {
	"changes": [{}],
	"release": {"needsBump": true, "pin": {"dir": "charts/app"}, "previous": {"chartChanged": true, "version": before}},
})
