# METADATA
# title: No template reads a values key
# description: >-
#   Helm ignores keys that the chart does not use, so a setting that is misspelt or nested wrongly does nothing.
# custom:
#   severity: warning
#   needs: [unread]
package rules.values["unknown-value"]

import data.lib.report

findings contains finding if {
	some unit in input.units
	some unread in unit.release.unread
	key := report.dotted(unread.path)
	not regex.match(`^(x-|[._])`, key) # by custom these hold YAML anchors
	[severity, message, fix] := _verdict(unread, key, unit.release.pin.chart)

	finding := report.on(unit, report.values(unit, unread.path), {"severity": severity, "message": message, "fix": fix, "key": key})
}

_verdict(unread, key, chart) := ["note", sprintf("chart %s does not read %s, so it does nothing", [chart, key]), "remove it"] if {
	unread.nearest == ""
} else := [
	"warning",
	sprintf("chart %s reads %s and not %s, so this does nothing", [chart, unread.nearest, key]),
	sprintf("spell it the same way here and in the templates: %s or %s", [key, unread.nearest]),
] if {
	unread["default"]
} else := [
	"warning",
	sprintf("chart %s does not read %s, so it does nothing", [chart, key]),
	sprintf("set %s instead", [unread.nearest]),
]
