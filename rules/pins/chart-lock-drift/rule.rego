# METADATA
# title: Chart.yaml, Chart.lock and vendored charts disagree
# description: A stale lock fails helm dependency build, and a stale copy in charts/ is what gets installed.
# custom:
#   severity: warning
#   input: repository
#   needs: [locks]
package rules.pins["chart-lock-drift"]

import data.lib.report

findings contains finding if {
	some chart in input.repository.charts
	chart.lock
	some dependency in chart.dependencies
	not _fits(dependency.locked, dependency.pin.wanted)

	finding := report.in_file(dependency.pin.place, {
		"message": sprintf("chart %s wants %s %s, and its lock has %s", [
			chart.name, dependency.pin.chart, dependency.pin.wanted,
			report.either(count(dependency.locked) == 0, "no entry for it", concat(", ", dependency.locked)),
		]),
		"related": [report.see({"file": chart.lock.file}, "the lock")],
		"fix": _update(chart),
		"key": dependency.pin.chart,
	})
}

findings contains finding if {
	some chart in input.repository.charts
	chart.lock.current == false
	every dependency in chart.dependencies {
		_fits(dependency.locked, dependency.pin.wanted)
	}

	finding := report.in_file({"file": chart.lock.file, "path": ["digest"]}, {
		"message": sprintf("the lock of chart %s was made for other dependencies, so helm dependency build refuses it", [chart.name]),
		"fix": _update(chart),
	})
}

findings contains finding if {
	some chart in input.repository.charts
	some dependency in chart.dependencies
	count(dependency.vendored) > 0
	not dependency.pin.byPath
	wanted := _exact(dependency)
	not _fits(dependency.vendored, wanted)

	finding := report.in_file(dependency.pin.place, {
		"message": sprintf("chart %s wants %s %s, and charts/ holds %s, which is what gets installed", [
			chart.name, dependency.pin.chart, wanted,
			concat(", ", dependency.vendored),
		]),
		"fix": _update(chart),
		"key": sprintf("vendored %s", [dependency.pin.chart]),
	})
}

_fits(versions, wanted) if seatrial.satisfies(versions[_], wanted)

# Helm locks a dependency with no repository at its range, as it is written.
_fits(versions, wanted) if wanted in versions

_exact(dependency) := locked[0] if {
	locked := [version | some version in dependency.locked; seatrial.satisfies(version, dependency.pin.wanted)]
	count(locked) > 0
} else := dependency.pin.wanted

_update(chart) := sprintf("run helm dependency update in %s, and commit the result", [chart.dir])
