# METADATA
# title: Helm drops or misreads a hook annotation
# description: >-
#   Helm reports no error for an unknown event, policy or weight. It drops the object, or runs it in another way
#   than meant.
# custom:
#   severity: error
#   needs: [hooks, Application]
package rules.hooks["hook-invalid"]

import data.lib.hooks
import data.lib.report

findings contains finding if {
	some id in hooks.releases
	some obj in input.units[id].release.hooks
	some event in obj.hook.unknown
	event != "test-failure" # a Helm 2 test, which is no loss

	finding := _invalid(
		obj, "helm.sh/hook", "error",
		sprintf("%q is no hook event, so Helm silently drops %s", [event, obj.id]),
		report.either(
			event == "crd-install", "move the CRD to crds/",
			_use(event, object.keys(hooks.earlier) | {"pre-rollback", "post-rollback", "test"}),
		),
	)
}

findings contains finding if {
	some id in hooks.releases
	some obj in hooks.of(id)
	some policy in obj.hook.policies
	not policy in hooks.policies
	[policy, count(obj.hook.policies) > 1] != ["", true] # a trailing comma

	finding := _invalid(
		obj, "helm.sh/hook-delete-policy", report.either("before-hook-creation" in obj.hook.policies, "note", "warning"),
		sprintf("%q is no delete policy, so Helm ignores it, and does not fall back to the default for %s", [policy, obj.id]),
		_use(policy, hooks.policies),
	)
}

findings contains finding if {
	some id in hooks.releases
	some obj in hooks.of(id)
	weight := obj.annotations["helm.sh/hook-weight"]
	is_string(weight)
	not regex.match(`^[+-]?\d+$`, weight)

	finding := _invalid(
		obj, "helm.sh/hook-weight", "warning",
		sprintf("the weight %q of %s is no integer, so Helm counts it as 0", [weight, obj.id]),
		"use an integer, in quotes",
	)
}

findings contains finding if {
	some unit in input.units
	some obj in unit.release.hooks
	weight := obj.annotations["helm.sh/hook-weight"]
	is_number(weight)

	finding := _invalid(
		obj, "helm.sh/hook-weight", "error",
		sprintf("the weight of %s is a number, and an annotation must be a string, so the install fails", [obj.id]),
		sprintf("write \"%v\", in quotes", [weight]),
	)
}

findings contains finding if {
	some unit in input.units
	unit.installer == "argo"
	some obj in unit.objects
	some annotation, valid in _argo_words
	some written in split(obj.annotations[annotation], ",")
	word := trim_space(written)
	not word in valid
	word != ""
	not report.unknown(word)

	finding := report.at(obj, ["metadata", "annotations", annotation], {
		"severity": report.either(obj.thirdParty, "note", "warning"),
		"message": sprintf("Argo CD does not know %q, so it ignores that in %s", [word, obj.id]),
		"fix": _use(word, valid),
		"key": annotation,
	})
}

_argo_words := {
	"argocd.argoproj.io/hook": {"PreSync", "Sync", "PostSync", "SyncFail", "Skip", "PreDelete", "PostDelete"},
	"argocd.argoproj.io/hook-delete-policy": {"HookSucceeded", "HookFailed", "BeforeHookCreation"},
}

_invalid(obj, annotation, severity, message, fix) := report.at(obj, ["metadata", "annotations", annotation], {
	"severity": hooks.severity(obj, severity),
	"message": message,
	"fix": fix,
	"key": annotation,
})

_use(word, valid) := sprintf("use %s", [seatrial.nearest(word, valid)]) if {
	seatrial.nearest(word, valid) != ""
} else := sprintf("use one of %s", [concat(", ", valid)])
