# METADATA
# title: A substitution variable is not defined
# description: Flux replaces an undefined variable with nothing, and from 2.9 fails the build.
# custom:
#   severity: warning
#   needs: [variables]
package rules.references["undefined-variable"]

import data.lib.report

findings contains finding if {
	some unit in input.units
	some variable in unit.variables
	nearest := seatrial.nearest(variable.name, variable.defined)

	finding := report.on(unit, variable.place, {
		"severity": report.either(_strict, "error", "warning"),
		"message": sprintf("nothing defines ${%s} for %s, so %s", [variable.name, unit.id, _outcome]),
		"related": [report.see(unit.place, "its variables are set here")],
		"fix": concat("", [
			report.when(nearest != "", sprintf("use ${%s}, or ", [nearest])),
			sprintf("define it in postBuild, or write $${%s} if it is not meant for Flux", [variable.name]),
		]),
		"key": variable.name,
	})
}

_strict := seatrial.satisfies(input.cluster.fluxVersion, ">=2.9")

_outcome := "the build fails" if {
	_strict
} else := "it becomes empty, and from Flux 2.9 the build fails"
