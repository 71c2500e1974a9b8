# METADATA
# description: Where pods can run.
package lib.scheduling

import data.lib.report

# Each workload that the scheduler places, with how it stands to each node that it could be meant for.
workloads contains {"object": obj, "nodes": candidates(obj.pod.scheduling)} if {
	some unit in input.units
	some obj in unit.objects
	not obj.pod.idle == true
	obj.pod
	not obj.pod.scheduling.runtimeClassName # it may bring tolerations of its own
}

candidates(spec) := [p | some p in seatrial.placements(spec, input.cluster.nodes); p.possible] if {
	not report.unknown(json.marshal(object.get(spec, "tolerations", [])))
}

is_control_plane(node) if node.labels["node-role.kubernetes.io/control-plane"]

is_control_plane(node) if node.labels["node-role.kubernetes.io/master"]

only_control_plane(nodes) if {
	count(nodes) > 0
	every p in nodes {
		is_control_plane(p.node)
	}
}

tolerates_any(nodes) if nodes[_].tolerated

# The control-plane nodes that are selected and not tolerated. Assumed nodes are alternatives, so one that is tolerated will do.
shut_out(nodes) := [] if {
	input.cluster.nodesAssumed
	tolerates_any([p | some p in nodes; is_control_plane(p.node)])
} else := [p.node | some p in nodes; p.selected; not p.tolerated; is_control_plane(p.node)]

toleration(nodes) := concat(", ", sort({sprintf("{key: %s, operator: Exists, effect: %s}", [taint.key, taint.effect]) |
	some taint in nodes[0].taints
	taint.effect != "PreferNoSchedule"
}))

assumption := report.when(
	input.cluster.nodesAssumed,
	" (assuming a tainted control plane; set nodes or distribution in .seatrial.yaml)",
)

# Values that are not known may hold the toleration, and the repository may show that no such taint exists.
severity(unit, usual) := "note" if {
	unit.release.opaque
} else := usual if {
	not input.cluster.nodesAssumed
} else := "note" if {
	input.cluster.untainted != ""
} else := report.either(usual == "note", "note", "warning")

# Where to add a toleration, and how to name that place.
edit(obj) := {"place": report.values(input.units[obj.unit], obj.pod.tolerationsKey), "name": name} if {
	obj.thirdParty
	count(obj.pod.tolerationsKey) > 0
	name := sprintf("the value %s", [report.dotted(obj.pod.tolerationsKey)])
} else := {"place": report.place(obj, array.concat(obj.pod.path, ["tolerations"])), "name": "its tolerations"}

constraint(obj) := array.concat(obj.pod.path, array.slice(fields, 0, 1)) if {
	fields := [field | some field in ["nodeName", "nodeSelector", "affinity"]; count(obj.pod.scheduling[field]) > 0]
}

matches(values, condition) if object.get(values, condition.path, null) == condition.equals

matches_any(values, conditions) if matches(values, conditions[_])
