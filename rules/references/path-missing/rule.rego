# METADATA
# title: A path does not exist
# description: >-
#   A Kustomization, a kustomization file, a release or an Application names a file or directory that is not in its
#   source.
# custom:
#   severity: error
#   needs: [problems]
package rules.references["path-missing"]

import data.lib.report

findings contains finding if {
	some unit in input.units
	some problem in unit.problems
	problem.kind == "missing"
	problem.excuse == ""

	finding := report.on(unit, problem.place, {
		"message": sprintf("%s, so %s is not applied", [problem.message, unit.id]),
		"fix": report.either(problem.hint == "", "correct the path, or remove the reference", sprintf("use %s", [problem.hint])),
		"key": problem.message,
	})
}
