# METADATA
# title: A version floats
# description: With a range or no version, a rebuilt cluster gets whatever is newest on that day.
# custom:
#   severity: note
#   input: repository
#   needs: [pins]
package rules.pins["floating-pin"]

import data.lib.report

findings contains finding if {
	some release in input.repository.releases
	_floats(release.pin.wanted)

	finding := object.union(_finding(release.unit, release.pin), {"unit": release.unit, "cluster": release.cluster})
}

findings contains finding if {
	some chart in input.repository.charts
	not chart.lock
	some dependency in chart.dependencies
	not dependency.pin.byPath
	count(dependency.vendored) == 0
	_floats(dependency.pin.wanted)

	finding := _finding(sprintf("chart %s", [chart.name]), dependency.pin)
}

_floats(wanted) if {
	not regex.match(`^=?v?\d+\.\d+\.\d+([-+][\w.+-]+)?(@.*)?$|^sha256:`, wanted)
	not report.unknown(wanted)
}

_finding(holder, pin) := report.in_file(pin.place, {
	"message": sprintf("%s takes whichever version of %s matches %q", [holder, pin.chart, pin.wanted]),
	"fix": report.either(pin.version == "", "pin an exact version", sprintf("pin an exact version, such as %s", [pin.version])),
	"key": pin.chart,
})
