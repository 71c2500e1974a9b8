# METADATA
# title: Clusters differ on an upstream chart's version
# description: >-
#   The same release pins different versions in different clusters. That is normal during a rollout, and worth
#   knowing otherwise.
# custom:
#   severity: note
#   input: repository
#   needs: [pins]
package rules.pins["pin-cluster-skew"]

import data.lib.report

findings contains finding if {
	some [unit, chart], releases in _by_unit
	versions := {release.pin.wanted | some release in releases}
	count(versions) > 1
	first := min({[_numbers(release.pin.wanted), release.cluster, release] | some release in releases})[2]

	finding := report.in_file(first.pin.place, {
		"message": sprintf("%s pins %s at %s in different clusters", [unit, chart, concat(" and ", versions)]),
		"fix": "bring the clusters to one version when the rollout is done",
		"unit": unit,
		"cluster": first.cluster,
		"shared": true,
	})
}

_by_unit[[release.unit, release.pin.chart]] contains release if {
	some release in input.repository.releases
	release.pin.dir == ""
	not report.unknown(release.pin.wanted)
}

_numbers(version) := [to_number(part) | some part in regex.find_n(`[1-9]\d*|0`, version, 3)]
