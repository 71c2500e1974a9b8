# METADATA
# title: A container lacks probes or a security context
# description: Without probes a broken pod gets traffic and is never restarted; without a security context it may run as root.
# custom:
#   severity: warning
package rules.examples["workload-hardening"]

import data.lib.report

findings contains finding if {
	some unit in input.units
	some obj in unit.objects
	not obj.thirdParty
	pod := object.get(obj.manifest, obj.pod.path, {})
	some i, container in pod.containers
	lacking := [field | some field in _wanted(obj.kind); not _has(pod, container, field)]
	count(lacking) > 0

	finding := report.at(obj, array.concat(obj.pod.path, ["containers", i, "name"]), {
		"message": sprintf("container %s of %s has no %s", [container.name, obj.id, concat(", ", lacking)]),
		"fix": sprintf("add %s", [concat(", ", lacking)]),
		"key": container.name,
	})
}

# A pod that runs to completion has nothing to probe.
_wanted(kind) := ["securityContext"] if {
	kind in {"Job", "CronJob", "Pod"}
} else := ["livenessProbe", "readinessProbe", "securityContext"]

_has(_, container, field) if count(container[field]) > 0

_has(pod, _, "securityContext") if count(pod.securityContext) > 0
