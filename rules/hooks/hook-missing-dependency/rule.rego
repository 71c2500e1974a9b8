# METADATA
# title: A hook needs something that does not exist when it runs
# description: >-
#   A pod whose ServiceAccount, ConfigMap, Secret or claim is not there never starts, and Helm waits for it until it
#   times out.
# custom:
#   severity: error
#   needs: [hooks, Application]
package rules.hooks["hook-missing-dependency"]

import data.lib.hooks
import data.lib.report

findings contains finding if {
	some unmet in hooks.unmet
	not hooks.was_deleted(unmet) # that has a rule of its own

	finding := _missing(unmet.job, unmet.use, unmet.target, unmet.event)
}

# Argo CD's PreSync, to which it also maps Helm's pre hooks, comes before all plain resources.
findings contains finding if {
	some unit in input.units
	unit.installer == "argo"
	some job in unit.objects
	job.pod
	_is_presync(job)
	some use in job.pod.uses
	copies := [obj | some obj in unit.objects; obj.id == use.id]
	every obj in copies {
		not obj.hook
		not obj.annotations["argocd.argoproj.io/hook"]
	}

	finding := _missing(job, use, copies[0], "PreSync")
}

_is_presync(job) if contains(job.annotations["argocd.argoproj.io/hook"], "PreSync")

_is_presync(job) if {
	not job.annotations["argocd.argoproj.io/hook"]
	job.hook.events[_] in {"pre-install", "pre-upgrade"}
}

_missing(job, use, target, event) := report.at(job, use.path, {
	"message": sprintf("the %s hook %s needs %s, which is not there at that point, so it hangs", [event, job.id, target.id]),
	"related": [report.see(report.place(target, []), _why(target, event))],
	"fix": sprintf("make %s a hook of the same event, with a lower weight or wave than %s", [target.id, job.id]),
	"key": target.id,
})

_why(target, event) := "it is a hook that sorts later, by weight and then by name" if {
	event in target.hook.events
} else := "it is a hook of another event" if {
	target.hook
} else := "it is a plain resource, deleted before the hook" if {
	event == "post-delete"
} else := "it is a plain resource, created after the hook"
