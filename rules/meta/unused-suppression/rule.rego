# METADATA
# title: A suppression does nothing
# description: >-
#   A suppression that matches no finding, has expired or is malformed would hide the next fault, or misleads its
#   reader.
# custom:
#   severity: warning
#   input: run
#   needs: [suppressions]
package rules.meta["unused-suppression"]

import data.lib.report

findings contains finding if {
	some suppression in input.run.suppressions
	not suppression.used
	[severity, state, fix] := _state(suppression)

	finding := report.in_file(suppression.place, {
		"severity": severity,
		"message": sprintf("this suppression %s", [state]),
		"fix": fix,
		"key": concat(" ", array.concat(suppression.rules, [suppression.reason])),
	})
}

_state(suppression) := [
	"warning", sprintf("%s, so it is ignored", [suppression.invalid]),
	"write it as RULE[,RULE] [expires=YYYY-MM-DD] REASON",
] if {
	suppression.invalid != ""
} else := ["warning", sprintf("expired on %s", [suppression.expires]), "mend the fault and remove it, or give it a new date"] if {
	suppression.expired
} else := [
	# The finding may be in a unit that was not rendered, or need --base.
	report.either([input.run.complete, count(_upgrades & {rule | some rule in suppression.rules})] == [true, 0], "warning", "note"),
	sprintf("of %s matches no finding", [concat(", ", suppression.rules)]),
	"remove it",
]

_upgrades := {"chart-not-bumped", "crd-not-upgraded", "immutable-field-changed", "prunes-state"}
