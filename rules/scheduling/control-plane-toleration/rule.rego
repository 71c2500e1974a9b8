# METADATA
# title: Pod is confined to the control plane and does not tolerate it
# description: >-
#   Hard constraints leave a pod only control-plane nodes, whose taint it does not tolerate, so it stays Pending.
# custom:
#   severity: error
#   needs: [pods]
package rules.scheduling["control-plane-toleration"]

import data.lib.report
import data.lib.scheduling

findings contains finding if {
	some workload in scheduling.workloads
	obj := workload.object
	obj.kind != "DaemonSet"
	scheduling.only_control_plane(workload.nodes)
	not scheduling.tolerates_any(workload.nodes)

	edit := scheduling.edit(obj)
	where := report.either(obj.thirdParty, edit.place, report.place(obj, scheduling.constraint(obj)))
	finding := report.about(obj, where, {
		"severity": scheduling.severity(input.units[obj.unit], "error"),
		"message": sprintf(
			"%s can run only on the control plane and does not tolerate its taint, so its pods stay Pending%s",
			[obj.id, scheduling.assumption],
		),
		"fix": sprintf("add %s to %s", [scheduling.toleration([workload.nodes[0].node]), edit.name]),
	})
}
