# METADATA
# title: A hook that is left over blocks its next run
# description: >-
#   Without before-hook-creation, Helm 3 fails on a hook that already exists, and Helm 4 does not run a Job again.
# custom:
#   severity: error
#   needs: [hooks]
package rules.hooks["hook-leftover"]

import data.lib.cluster
import data.lib.hooks
import data.lib.report

findings contains finding if {
	some id in hooks.releases
	some obj in hooks.of(id)
	not obj.hook.renamed
	not obj.crd
	not "before-hook-creation" in obj.hook.policies
	obj.hook.policies[_] in hooks.policies # a policy that Helm does not know has a rule of its own
	[severity, after] := _left(obj)

	finding := report.at(obj, hooks.policy_path(obj), {
		"severity": hooks.severity(obj, severity),
		"message": sprintf("%s is left over %s, and then blocks the next run of its hook", [obj.id, after]),
		"fix": "add before-hook-creation to its delete policy",
	})
}

findings contains finding if {
	not cluster.helm4
	some id in hooks.releases
	some obj in hooks.of(id)
	obj.crd
	_runs_again(obj)

	finding := report.at(obj, ["metadata", "annotations", "helm.sh/hook"], {
		"severity": hooks.severity(obj, "error"),
		"message": sprintf("%s is a hook that no policy deletes, so under Helm 3 an upgrade fails with \"already exists\"", [obj.id]),
		"fix": "move the CRD to crds/, or make it a plain template",
	})
}

_runs_again(obj) if hooks.recurs(obj)

_runs_again(obj) if count({"pre-install", "post-install"} & {event | some event in obj.hook.events}) == 2

_left(obj) := ["error", "after it succeeds"] if {
	not "hook-succeeded" in obj.hook.policies
	_runs_again(obj)
	[cluster.helm4, "pod" in object.keys(obj)] != [true, false] # Helm 4 applies over anything but a Job
} else := [report.either(_deploys(obj), "warning", "note"), "after it fails"] if {
	obj.pod
	not "hook-failed" in obj.hook.policies
} else := ["note", "if Helm is interrupted or times out"] if {
	obj.pod
	"hook-succeeded" in obj.hook.policies
}

default _deploys(_) := false

_deploys(obj) if regex.match(`-(install|upgrade)$`, obj.hook.events[_])
