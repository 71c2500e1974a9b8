# METADATA
# description: When Helm creates and deletes hooks.
package lib.hooks

# The units that Helm itself installs. Argo CD gives hooks another meaning.
releases contains id if {
	some id, unit in input.units
	unit.installer == "helm"
	count(unit.release.hooks) > 0
}

# A release's hooks, less tests and those that Helm drops.
of(id) := [obj | some obj in input.units[id].objects; obj.hook]

policies := {"before-hook-creation", "hook-succeeded", "hook-failed"}

# Where the delete policy is set, or would be.
policy_path(obj) := ["metadata", "annotations", "helm.sh/hook-delete-policy"] if {
	obj.annotations["helm.sh/hook-delete-policy"]
} else := ["metadata", "annotations", "helm.sh/hook"]

recurs(obj) if {
	some event in obj.hook.events
	endswith(event, "-upgrade")
}

# The events that have certainly run when an event does.
earlier := {
	"pre-install": set(),
	"post-install": {"pre-install"},
	"pre-upgrade": {"pre-install", "post-install"},
	"post-upgrade": {"pre-install", "post-install", "pre-upgrade"},
	"pre-delete": {"pre-install", "post-install"},
	"post-delete": {"pre-install", "post-install", "pre-delete"},
}

ran_before(obj, event) if earlier[event][obj.hook.events[_]]

# Each reference from a hook's pod to an object of its release that is not there when the hook runs.
unmet contains {"job": job, "use": use, "event": event, "target": copies[0]} if {
	some id in releases
	unit := input.units[id]
	some job in of(id)
	some use in job.pod.uses
	not endswith(use.id, sprintf("ServiceAccount/%s/default", [job.namespace]))
	copies := [obj | some obj in unit.objects; obj.id == use.id]
	some event in job.hook.events
	earlier[event]
	every obj in copies {
		not _there(obj, job, event, unit.release)
	}
}

was_deleted(item) if {
	ran_before(item.target, item.event)
	not item.event in item.target.hook.events
}

_there(obj, _, event, release) if {
	not obj.hook
	event != "pre-install"
	not _gone(obj, event)
	not _new(obj, event, release)
}

# hook-succeeded deletes only once the whole event is over.
_there(obj, job, event, _) if {
	event in obj.hook.events
	obj.hook.order < job.hook.order
}

_there(obj, _, event, _) if {
	ran_before(obj, event)
	not "hook-succeeded" in obj.hook.policies
}

_gone(obj, "post-delete") if not obj.annotations["helm.sh/resource-policy"] == "keep"

_new(obj, "pre-upgrade", release) if {
	release.previous
	not obj.id in release.previous.objects
}

# What the repository only pulls in, it cannot change.
severity(obj, _) := "note" if obj.thirdParty

severity(obj, usual) := usual if not obj.thirdParty
