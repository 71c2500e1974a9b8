# METADATA
# title: Nothing creates the namespace first
# description: >-
#   An object cannot be applied before its namespace exists. A Kustomization retries; a HelmRelease without retries
#   stays failed.
# custom:
#   severity: warning
#   needs: [namespace absent, namespace unordered, no namespace]
package rules.order["namespace-not-created"]

import data.lib.cluster
import data.lib.order
import data.lib.report

findings contains finding if {
	not input.cluster.open
	some namespace, needs in _absent
	first := sort(needs)[0]

	finding := report.on(input.units[first.unit], first.place, {
		"severity": report.either(input.cluster.bootstrap, "note", cluster.at_most(cluster.absence, "warning")),
		"message": sprintf("nothing creates the namespace %s%s, which %s needs", [
			namespace, cluster.caveat,
			report.several({need.unit | some need in needs}),
		]),
		"fix": sprintf("add a Namespace %s, or list it under preinstalled.namespaces in .seatrial.yaml", [namespace]),
		"key": namespace,
	})
}

findings contains finding if {
	some cause, needs in _unordered
	first := sort(needs)[0]
	unit := input.units[first.unit]

	finding := report.on(input.units[cause[0]], order.place(first), {
		"severity": _severity(unit),
		"message": sprintf("%s needs the namespace %s from %s, which may not be there yet: %s", [
			report.several({need.unit | some need in needs}), report.several({need.what | some need in needs}), first.provider,
			order.outcome(unit),
		]),
		"related": [
			report.see(first.place, "the namespace is needed here"),
			report.see(input.units[first.provider].place, sprintf("%s creates it", [first.provider])),
		],
		"fix": order.fix(first),
		"key": concat(" ", cause),
	})
}

# Flux, unlike Helm and Argo CD, has no default namespace.
findings contains finding if {
	some unit in input.units
	[unit.kind, unit.incomplete] == ["Kustomization", false]
	unit.declaration
	homeless := [obj | some obj in unit.objects; obj.namespace == ""; _is_namespaced(obj)]

	finding := report.at(homeless[0], ["metadata", "name"], {
		"severity": "error",
		"message": sprintf("%s has no namespace, so %s is not applied", [report.several({obj.id | some obj in homeless}), unit.id]),
		"related": [report.see(unit.place, "it sets no targetNamespace")],
		"fix": "set metadata.namespace, namespace in the kustomization file, or targetNamespace",
		"key": "none",
	})
}

_is_namespaced(obj) if endswith(obj.group, ".toolkit.fluxcd.io")

_is_namespaced(obj) if {
	not obj.custom
	obj.kind in {
		"ConfigMap", "CronJob", "DaemonSet", "Deployment", "HorizontalPodAutoscaler", "Ingress", "Job", "NetworkPolicy",
		"PersistentVolumeClaim", "Pod", "PodDisruptionBudget", "Role", "RoleBinding", "Secret", "Service", "ServiceAccount", "StatefulSet",
	}
}

_absent[need.what] contains need if {
	some need in order.needs
	[need.type, need.state] == ["namespace", "absent"]
	input.units[need.unit].target == ""
}

_unordered[order.cause(need)] contains need if {
	some need in order.needs
	[need.type, need.state] == ["namespace", "unordered"]
}

_severity(unit) := "note" if {
	true in {unit.installer == "argo", input.cluster.bootstrap}
} else := report.either(order.stalls(unit), "error", "warning")
