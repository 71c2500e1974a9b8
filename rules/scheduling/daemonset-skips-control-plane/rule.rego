# METADATA
# title: DaemonSet leaves out the control plane
# description: >-
#   A DaemonSet selects control-plane nodes and does not tolerate their taint, so it silently gets no pod there.
# custom:
#   severity: warning
#   needs: [DaemonSet, tabled]
package rules.scheduling["daemonset-skips-control-plane"]

import data.lib.report
import data.lib.scheduling

findings contains finding if {
	some workload in scheduling.workloads
	obj := workload.object
	obj.kind == "DaemonSet"
	nodes := scheduling.shut_out(workload.nodes)
	count(nodes) > 0

	edit := scheduling.edit(obj)
	finding := report.about(obj, edit.place, {
		"severity": scheduling.severity(input.units[obj.unit], _severity(obj, workload.nodes)),
		"message": sprintf(
			"%s does not tolerate the control plane's taint, so it gets no pod there%s",
			[obj.id, scheduling.assumption],
		),
		"fix": sprintf("add %s to %s", [scheduling.toleration(nodes), edit.name]),
	})
}

# A chart that could not be had is judged from its values.
findings contains finding if {
	some unit in input.units
	some chart in unit.release.charts
	chart.absent
	some agent in data.tables.nodeAgents
	agent.chart == chart.name
	agent.untolerated
	values := object.get(chart, "values", {})
	not scheduling.matches_any(values, object.get(agent, "unless", []))
	spec := object.filter(object.get(values, agent.pod, {}), ["tolerations", "nodeSelector", "affinity"])
	nodes := scheduling.shut_out(scheduling.candidates(spec))
	count(nodes) > 0

	path := array.flatten([chart.path, agent.pod, "tolerations"])
	finding := report.on(unit, report.values(unit, path), {
		"severity": scheduling.severity(unit, "warning"),
		"message": sprintf(
			"the DaemonSet of chart %s does not tolerate the control plane's taint, so it gets no pod there%s",
			[chart.name, scheduling.assumption],
		),
		"fix": sprintf("add %s to the value %s", [scheduling.toleration(nodes), report.dotted(path)]),
		"key": chart.name,
	})
}

_severity(obj, nodes) := "error" if {
	scheduling.only_control_plane(nodes)
	not scheduling.tolerates_any(nodes)
} else := "note" if {
	# Whoever installs the chart can still give it tolerations.
	input.units[obj.unit].kind == "Chart"
	not obj.thirdParty
	count(obj.pod.tolerationsKey) > 0
} else := "warning" if {
	not input.cluster.nodesAssumed
} else := "warning" if {
	_is_node_agent(obj)
} else := "note"

_is_node_agent(obj) if obj.pod.hostAccess

_is_node_agent(obj) if {
	some agent in data.tables.nodeAgents
	some image in obj.pod.images
	regex.match(sprintf(`(^|/)%s([:@]|$)`, [agent.chart]), image)
}
