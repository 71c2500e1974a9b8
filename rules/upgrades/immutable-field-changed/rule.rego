# METADATA
# title: An immutable field changes
# description: >-
#   The API server refuses the update, so the change works on a fresh cluster and fails on every existing one.
# custom:
#   severity: error
#   needs: [changes]
package rules.upgrades["immutable-field-changed"]

import data.lib.report

findings contains finding if {
	some unit in input.units
	not unit.forces
	some change in unit.changes
	obj := change.object
	not _is_replaced(obj)
	not obj.custom
	some path in data.tables.immutableFields[obj.kind]
	before := _effective(change.before, path)
	after := _effective(change.after, path)
	before != after
	not _is_left_to_cluster(path, before, after)
	not report.unknown(json.marshal([before, after]))

	finding := report.at(obj, path, {
		"message": sprintf("%s of %s changes, which the API server refuses on an existing cluster", [report.dotted(path), obj.id]),
		"fix": "keep the old value, or give the object a new name so that it is replaced",
		"key": report.dotted(path),
	})
}

_is_replaced(obj) if obj.hook

_is_replaced(obj) if obj.annotations["argocd.argoproj.io/hook"]

_is_replaced(obj) if lower(obj.annotations["kustomize.toolkit.fluxcd.io/force"]) == "enabled"

_is_replaced(obj) if contains(obj.annotations["argocd.argoproj.io/sync-options"], "Force=true")

# Spelling out a default changes nothing.
_effective(manifest, path) := [_claim(template) | some template in manifest.spec.volumeClaimTemplates] if {
	path == ["spec", "volumeClaimTemplates"]
} else := value if {
	value := object.get(manifest, path, null)
	not value in {null, "", [], {}}
} else := object.get(_defaults, regex.replace(report.dotted(path), `.*\.`, ""), null) if {
	is_object(manifest)
}

_claim(template) := {
	"metadata": {key: value | some key, value in template.metadata; not value in {null, {}}},
	"spec": {key: value | some key, value in template.spec; not value in {null, "Filesystem"}},
}

_defaults := {
	"type": "Opaque", "podManagementPolicy": "OrderedReady", "completionMode": "NonIndexed",
	"volumeMode": "Filesystem", "reclaimPolicy": "Delete", "volumeBindingMode": "Immediate",
}

# The cluster fills these in, perhaps with the very value that is now written down.
_is_left_to_cluster(path, before, after) if {
	path in {["spec", "clusterIP"], ["spec", "storageClassName"]}
	null in {before, after}
	not "None" in {before, after}
}
