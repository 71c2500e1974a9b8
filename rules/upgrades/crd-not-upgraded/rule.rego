# METADATA
# title: A change in crds/ is skipped on upgrade
# description: >-
#   Helm applies crds/ only on install. Existing clusters keep the old CRD, and drop or refuse what needs the new
#   one.
# custom:
#   severity: warning
#   needs: [changes]
package rules.upgrades["crd-not-upgraded"]

import data.lib.cluster
import data.lib.report

findings contains finding if {
	some unit in input.units
	not unit.release.upgradesCRDs
	changed := [change.object |
		some change in unit.changes
		change.object.fromCRDs
		not _is_created(unit, change)
	]

	finding := report.on(unit, report.either(unit.kind == "Chart", report.place(changed[0], []), unit.place), {
		"severity": report.either(true in {unit.kind == "Chart", cluster.helm4}, "note", "warning"),
		"message": sprintf(
			"CRD %s changes in crds/, which an upgrade of %s leaves as it is",
			[report.several({obj.name | some obj in changed}), unit.id],
		),
		"fix": report.either(unit.kind == "HelmRelease", "set upgrade.crds: CreateReplace", "apply the CRDs before the upgrade"),
	})
}

_is_created(unit, change) if {
	unit.release.addsCRDs
	not change.before
}
