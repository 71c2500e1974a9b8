# METADATA
# title: A chart changed and its version did not
# description: >-
#   Flux and chart repositories tell charts apart by version, so the change never deploys while everything stays
#   Ready.
# custom:
#   severity: warning
#   needs: [changes]
package rules.upgrades["chart-not-bumped"]

import data.lib.report

findings contains finding if {
	some unit in input.units
	count(unit.changes) > 0
	release := unit.release
	release.needsBump
	release.pin.dir != ""
	release.previous.chartChanged
	release.previous.version == release.pin.version
	not _is_stamped_by_build(release)

	finding := report.on(unit, {"file": trim_prefix(sprintf("%s/Chart.yaml", [release.pin.dir]), "./"), "path": ["version"]}, {
		"severity": report.either(unit.kind == "Chart", "note", "warning"),
		"message": sprintf("the chart changed and is still at %s, so %s never gets the change", [release.pin.version, unit.id]),
		"related": [report.see(release.pin.place, "it is deployed by version here") | unit.kind != "Chart"],
		"fix": concat("", ["raise the version", report.when(
			[unit.kind, release.pin.byPath] == ["HelmRelease", true],
			", or set reconcileStrategy: Revision",
		)]),
	})
}

_is_stamped_by_build(release) if {
	regex.match(`^v?0\.0\.0`, release.pin.version)
	[release.pin.byPath, release.bare] != [true, false]
}
