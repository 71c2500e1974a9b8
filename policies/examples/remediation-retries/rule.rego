# METADATA
# title: A HelmRelease does not retry
# description: By default a failed install or upgrade stays failed until someone changes or resets the release.
# custom:
#   severity: warning
package rules.examples["remediation-retries"]

import data.lib.report

findings contains finding if {
	some unit in input.units
	unit.kind == "HelmRelease"
	some action in ["install", "upgrade"]
	not _retries(object.get(unit.declaration.manifest, ["spec", action], {}))

	path := ["spec", action, "remediation", "retries"]
	finding := report.on(unit, report.place(unit.declaration, path), {
		"message": sprintf("%s does not retry a failed %s", [unit.id, action]),
		"fix": sprintf("set %s, for example to 3", [report.dotted(path)]),
		"key": action,
	})
}

# A negative number means no limit.
_retries(action) if action.remediation.retries != 0

_retries(action) if action.strategy.name == "RetryOnFailure"
