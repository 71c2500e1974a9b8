# METADATA
# title: A rule or adapter could not be evaluated
# description: A rule that fails or runs past its limits checks nothing, which must not pass for a clean result.
# custom:
#   severity: error
#   input: run
#   needs: [failures]
package rules.meta["rule-error"]

import data.lib.report

findings contains finding if {
	some failure in input.run.failures

	finding := report.in_file(failure.place, {
		"message": failure.message,
		"fix": "correct the rule, or turn it off under rules in .seatrial.yaml",
		"key": failure.message,
	})
}
