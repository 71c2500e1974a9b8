# METADATA
# title: A hook's delete policy destroys something meant to last
# description: Helm deletes a hook as its policy says, whatever it holds. resource-policy keep does not protect it.
# custom:
#   severity: error
#   needs: [hooks]
package rules.hooks["hook-deletes-state"]

import data.lib.hooks
import data.lib.report

findings contains finding if {
	some id in hooks.releases
	some obj in hooks.of(id)
	"hook-succeeded" in obj.hook.policies
	_is_meant_to_last(obj)
	not _serves_a_job(obj, id)

	finding := report.at(obj, hooks.policy_path(obj), {
		"severity": hooks.severity(obj, "error"),
		"message": sprintf("%s is deleted as soon as it is created, because of hook-succeeded", [obj.id]),
		"fix": "make it a plain resource, in a release of its own if it must come later",
	})
}

findings contains finding if {
	some id in hooks.releases
	some obj in hooks.of(id)
	"before-hook-creation" in obj.hook.policies
	not "hook-succeeded" in obj.hook.policies
	not obj.hook.renamed
	hooks.recurs(obj)
	[severity, loss] := _loss(obj)

	finding := report.at(obj, hooks.policy_path(obj), {
		"severity": hooks.severity(obj, severity),
		"message": sprintf("%s is deleted and created again on each upgrade, %s", [obj.id, loss]),
		"fix": "make it a plain resource, or a hook of the install events only",
	})
}

_is_meant_to_last(obj) if obj.kind in {"PersistentVolumeClaim", "Namespace"}

# A custom resource that stands for one run of something is not.
_is_meant_to_last(obj) if {
	obj.custom
	not regex.match(`(Job|Run|Workflow|Backup|Restore|Snapshot|Migration|Request|Test)$`, obj.kind)
}

_serves_a_job(obj, id) if {
	some job in hooks.of(id)
	job.hook.events[_] in obj.hook.events
	_may_use(job, obj)
}

_may_use(job, obj) if obj.id == job.pod.uses[_].id

# How a pod uses a custom resource or a namespace cannot be seen.
_may_use(job, obj) if {
	job.pod
	obj.kind != "PersistentVolumeClaim"
}

_loss(obj) := ["error", "and its data is lost"] if obj.kind == "PersistentVolumeClaim"

_loss(obj) := ["error", "and all that it holds is lost"] if obj.kind == "Namespace"

_loss(obj) := ["warning", "with a new random value"] if {
	obj.kind == "Secret"
	obj.hook.varies
}

_loss(obj) := ["note", "along with whatever it owns"] if {
	obj.custom
	_is_meant_to_last(obj)
}
