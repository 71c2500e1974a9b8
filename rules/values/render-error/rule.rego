# METADATA
# title: It does not parse or render
# description: >-
#   A file does not parse, or a chart or kustomization does not render with the values it is deployed with.
# custom:
#   severity: error
#   input: cluster repository
#   needs: [problems]
package rules.values["render-error"]

import data.lib.report

findings contains finding if {
	some unit in input.units
	some problem in unit.problems
	problem.kind != "missing"
	problem.excuse == ""

	finding := report.on(unit, problem.place, {
		# Whoever installs a chart by hand may give it further values.
		"severity": report.either([unit.kind, problem.kind] == ["Chart", "template"], "warning", "error"),
		"message": concat("", [problem.message, _with(unit, problem)]),
		"fix": _fix(problem),
		"key": problem.message,
	})
}

# What is unknown may account for it, so it only tells why the unit is partial.
findings contains finding if {
	some unit in input.units
	some problem in unit.problems
	problem.excuse != ""

	finding := report.on(unit, problem.place, {
		"severity": "note",
		"message": sprintf("not checked, because %s: %s", [problem.excuse, problem.message]),
		"fix": "supply what it lacks in .seatrial.yaml, under charts, lookups or variables",
		"key": problem.message,
	})
}

findings contains finding if {
	some problem in input.repository.problems

	finding := report.in_file(problem.place, {
		"severity": report.either(problem.excuse == "", "note", "warning"),
		"message": sprintf("%s; %s", [problem.message, report.either(problem.excuse == "", "no entry point reaches it", problem.excuse)]),
		"fix": _fix(problem),
	})
}

_with(unit, problem) := sprintf(" (with %s)", [unit.release.valuesName]) if {
	problem.kind == "template"
	unit.release
} else := ""

_fix(problem) := problem.hint if {
	problem.hint != ""
} else := {
	"syntax": "correct the syntax",
	"template": "set the value that it needs, or guard it in the template",
	"limit": "end the loop or make the input smaller; docs/security.md lists the limits",
	"build": "correct it as the message says",
}[problem.kind]
