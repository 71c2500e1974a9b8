# METADATA
# title: A version pin disagrees with the chart in the repository
# description: >-
#   A chart's version is repeated in releases, umbrella charts and companion files. One that is left behind deploys
#   or describes another chart.
# custom:
#   severity: warning
#   input: repository
#   needs: [pins]
package rules.pins["pin-drift"]

import data.lib.report

findings contains finding if {
	some release in input.repository.releases
	_drifts(release.pin.wanted, release.pin.dir)

	finding := object.union(
		_drift(release.pin.place, release.unit, release.pin.wanted, release.pin.dir),
		{"unit": release.unit, "cluster": release.cluster},
	)
}

findings contains finding if {
	some chart in input.repository.charts
	some dependency in chart.dependencies
	pin := dependency.pin
	_drifts(pin.wanted, pin.dir)

	finding := object.union(
		_drift(pin.place, sprintf("chart %s", [chart.name]), pin.wanted, pin.dir),
		{"severity": report.either([pin.byPath, count(dependency.vendored)] == [true, 0], "error", "warning")},
	)
}

findings contains finding if {
	some set in input.repository.pinSets
	some pin in set.pins
	pin.version != ""
	_drifts(pin.version, set.chart)

	finding := _drift(pin.place, set.name, pin.version, set.chart)
}

findings contains finding if {
	some set in input.repository.pinSets
	set.chart == ""
	first := set.pins[0]
	some pin in set.pins
	not "" in {pin.version, first.version}
	trim_prefix(pin.version, "v") != trim_prefix(first.version, "v")

	finding := report.in_file(pin.place, {
		"message": sprintf("%s is %s here, and %s in its first place", [set.name, pin.version, first.version]),
		"related": [report.see(first.place, "the first place")],
		"fix": sprintf("set it to %s", [first.version]),
		"key": set.name,
	})
}

findings contains finding if {
	some set in input.repository.pinSets
	some i, pin in set.pins
	pin.version == ""

	finding := report.in_file(pin.place, {
		"message": sprintf("a place of the pin %s finds no version, so it is not checked", [set.name]),
		"fix": "correct its file, path or regex",
		"key": sprintf("%s %d", [set.name, i]),
	})
}

findings contains finding if {
	some set in input.repository.pinSets
	set.chart != ""
	not input.repository.charts[set.chart]

	finding := report.in_file(set.pins[0].place, {
		"message": sprintf("the pin %s names chart %s, which does not exist, so it is not checked", [set.name, set.chart]),
		"fix": "set its chart to the directory that holds Chart.yaml",
		"key": set.name,
	})
}

_drifts(wanted, dir) if {
	version := input.repository.charts[dir].version
	not _is_placeholder(version)
	not _is_placeholder(wanted)
	not seatrial.satisfies(version, wanted)
}

# A build fills these in, or they follow whatever is newest.
_is_placeholder(version) if regex.match(`^v?0\.0\.0|^(latest|\*|)$|^sha256:|\$|\{\{`, version)

_drift(place, holder, wanted, dir) := report.in_file(place, {
	"message": sprintf("%s pins %s at %s, and the chart in this repository is at %s", [holder, chart.name, wanted, chart.version]),
	"related": [report.see({"file": trim_prefix(sprintf("%s/Chart.yaml", [dir]), "./"), "path": ["version"]}, "the chart's version")],
	"fix": sprintf("set it to %s", [chart.version]),
	"key": chart.name,
}) if {
	chart := input.repository.charts[dir]
}
