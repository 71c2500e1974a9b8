# METADATA
# description: Turns what a conftest policy says about an object into a finding.
package lib.conftest

import data.lib.report

finding(obj, rule, result) := report.at(obj, [], {
	"message": _message(result),
	"severity": report.either(startswith(rule, "warn"), "warning", "error"),
	"key": _message(result),
})

_message(result) := result if is_string(result)

_message(result) := result.msg if is_object(result)
