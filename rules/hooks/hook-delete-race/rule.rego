# METADATA
# title: A hook's deletion comes at the wrong time
# description: >-
#   Helm looks a hook up in order to delete it before its CRD is served, or deletes a hook that something still
#   needs.
# custom:
#   severity: error
#   needs: [hooks]
package rules.hooks["hook-delete-race"]

import data.lib.crds
import data.lib.hooks
import data.lib.report

findings contains finding if {
	some item in crds.own
	unit := input.units[item.unit]
	need := unit.needs[item.need]
	resource := item.resource
	not need.runtime
	crds.applied_first(need, resource)
	_races(need, resource, unit)

	finding := report.at(resource, hooks.policy_path(resource), {
		"severity": report.either(need.listed, "warning", "error"),
		"message": sprintf("%s may be looked up before its CRD is served", [resource.id]),
		"related": array.concat([crds.source(need)], [report.see(unit.waitPlace, "and Helm does not wait for it") |
			unit.kind == "HelmRelease"
			not unit.waits
		]),
		"fix": sprintf("move the resource to its own chart, and have that release depend on %s", [unit.name]),
	})
}

findings contains finding if {
	some unmet in hooks.unmet
	hooks.was_deleted(unmet)

	finding := _deleted(unmet.target, unmet.job, unmet.use, sprintf("before the %s hook %s needs it", [unmet.event, unmet.job.id]))
}

findings contains finding if {
	some id in hooks.releases
	some workload in input.units[id].objects
	not workload.hook
	some use in workload.pod.uses
	copies := [obj | some obj in input.units[id].objects; obj.id == use.id]
	every obj in copies {
		"hook-succeeded" in obj.hook.policies
	}

	finding := _deleted(copies[0], workload, use, sprintf("though %s needs it to start", [workload.id]))
}

# Helm waits for no hook's CRD, even with --wait.
_races(need, _, _) if need.supply.hook

_races(_, resource, unit) if {
	"before-hook-creation" in resource.hook.policies
	not unit.waits
}

_deleted(target, user, use, why) := report.at(target, hooks.policy_path(target), {
	"message": sprintf("%s is deleted once its event succeeds, %s", [target.id, why]),
	"related": [report.see(report.place(user, use.path), "it is needed here")],
	"fix": "remove hook-succeeded from its delete policy, or make it a plain resource",
	"key": user.id,
})
