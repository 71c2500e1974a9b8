# METADATA
# title: The API version is no longer served
# description: >-
#   Kubernetes and Flux drop old API versions. A cluster that is rebuilt on a newer release refuses the object.
# custom:
#   severity: error
#   needs: [beta]
package rules.references["removed-api"]

import data.lib.report

findings contains finding if {
	some unit in input.units
	some obj in unit.objects
	contains(obj.version, "beta")
	api := _removed[concat("/", [obj.group, obj.version, obj.kind])]
	running := {"Kubernetes": input.cluster.kubernetesVersion, "Flux": input.cluster.fluxVersion}[api.product]
	[severity, state] := _standing(api, running)

	finding := report.at(obj, ["apiVersion"], {
		"severity": severity,
		"message": sprintf("%s uses %s, which is gone from %s %s%s", [obj.id, api.apiVersion, api.product, api.removed, state]),
		"fix": report.either(api.use == "", "remove the object: its kind has no successor", sprintf("use %s", [api.use])),
	})
}

# An index: a partial rule would run again for each key.
# regal ignore:prefer-set-or-object-rule
_removed := {concat("/", [api.apiVersion, kind]): api |
	some api in data.tables.removedAPIs
	some kind in api.kinds
}

# No Kubernetes release that still serves any of these is maintained; Flux releases that do are in wide use.
_standing(api, "") := [report.either(api.product == "Kubernetes", "warning", "note"), "; the repository does not say which version runs"]

_standing(api, running) := ["error", sprintf(", and the cluster runs %s", [running])] if {
	seatrial.satisfies(running, sprintf(">=%s", [api.removed]))
}
