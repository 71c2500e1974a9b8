# METADATA
# title: No node fits the pod
# description: A pod's node selector or required affinity matches no node that it tolerates, so it never runs.
# custom:
#   severity: error
#   needs: [pods]
package rules.scheduling["unschedulable-selector"]

import data.lib.report
import data.lib.scheduling

findings contains finding if {
	some workload in scheduling.workloads
	count(workload.nodes) == 0
	obj := workload.object
	not _is_for_other_machines(obj)

	finding := report.at(obj, scheduling.constraint(obj), {
		"severity": scheduling.severity(input.units[obj.unit], "error"),
		"message": sprintf("%s selects no node, so it never runs%s", [obj.id, scheduling.assumption]),
		"fix": _fix,
	})
}

# A control plane that is not tolerated has rules of its own.
findings contains finding if {
	some workload in scheduling.workloads
	count(workload.nodes) > 0
	not scheduling.tolerates_any(workload.nodes)
	not scheduling.only_control_plane(workload.nodes)

	obj := workload.object
	workers := [p.node | some p in workload.nodes; not scheduling.is_control_plane(p.node)]
	finding := report.at(obj, array.concat(obj.pod.path, ["tolerations"]), {
		"severity": scheduling.severity(input.units[obj.unit], "error"),
		"message": sprintf("%s tolerates none of the nodes that it selects, so it never runs", [obj.id]),
		"fix": sprintf("add %s to its tolerations", [scheduling.toleration(workers)]),
	})
}

# Charts ship a DaemonSet for each system and each kind of node, in case the cluster has any.
_is_for_other_machines(obj) if {
	obj.kind == "DaemonSet"
	not contains(json.marshal(object.remove(obj.pod.scheduling, ["tolerations"])), "node-role.kubernetes.io/")
}

_fix := "require node-role.kubernetes.io/control-plane with operator Exists, which fits every distribution" if {
	input.cluster.nodesAssumed
} else := sprintf("select labels that the nodes have: %s", [concat(", ", _labels)]) if {
	count(_labels) > 0
} else := "remove the constraint: the cluster has no control-plane nodes"

_labels contains sprintf("%s=%q", [key, value]) if {
	some node in input.cluster.nodes
	some key, value in node.labels
}
