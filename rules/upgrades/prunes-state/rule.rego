# METADATA
# title: The change deletes something that holds data
# description: An object that leaves git is pruned. With a claim, a Namespace or a CRD goes all that it holds.
# custom:
#   severity: error
#   needs: [removed]
package rules.upgrades["prunes-state"]

import data.lib.report

findings contains finding if {
	some removal in input.cluster.removed
	removal.pruned
	obj := removal.object
	obj.kind in object.keys(_losses)
	not true in {obj.custom, obj.fromCRDs}
	not obj.hook
	not _is_kept(obj, removal.installer)

	finding := report.on(input.units[removal.unit], removal.place, {
		"severity": report.either(input.units[removal.unit].kind == "Chart", "warning", "error"),
		"message": sprintf("%s is no longer in %s, so it is deleted, with %s", [obj.id, obj.unit, _losses[obj.kind]]),
		"fix": sprintf("if %s must stay, first release a change that annotates it with %s", [obj.id, concat(": ", _guards[removal.installer])]),
		"object": obj.id,
	})
}

_losses := {
	"PersistentVolumeClaim": "its data",
	"Namespace": "all that it holds",
	"CustomResourceDefinition": "every resource of its kind",
}

_guards := {
	"helm": ["helm.sh/resource-policy", "keep"],
	"flux": ["kustomize.toolkit.fluxcd.io/prune", "disabled"],
	"argo": ["argocd.argoproj.io/sync-options", "Prune=false"],
}

_is_kept(obj, installer) if {
	[key, value] := _guards[installer]
	some field in ["annotations", "labels"]
	contains(obj.manifest.metadata[field][key], value)
}
