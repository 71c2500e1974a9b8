# METADATA
# title: A CRD stays OutOfSync for ever
# description: The API server drops or rewrites a field of the CRD, and Argo CD 3 counts that as a difference.
# custom:
#   severity: warning
#   needs: [Application]
package rules.argo["argo-crd-out-of-sync"]

import data.lib.report

findings contains finding if {
	some unit in input.units
	unit.kind == "Application"
	not contains(object.get(unit.declaration, ["annotations", "argocd.argoproj.io/compare-options"], ""), "ServerSideDiff=true")
	some field, pointer in _drifting
	names := {obj.name |
		some obj in unit.objects
		obj.crd[field] == true
		not _ignored(unit, obj, pointer)
	}

	finding := report.on(unit, unit.place, {
		"message": sprintf(
			"%s is OutOfSync for ever: the API server does not keep %s as given in CRD %s",
			[unit.id, pointer, report.several(names)],
		),
		"fix": sprintf(
			"add to ignoreDifferences: {group: apiextensions.k8s.io, kind: CustomResourceDefinition, jsonPointers: [%s]}",
			[pointer],
		),
		"key": pointer,
	})
}

_drifting := {"prunesFalse": "/spec/preserveUnknownFields", "caBundle": "/spec/conversion/webhook/clientConfig/caBundle"}

_ignored(unit, obj, pointer) if {
	some entry in unit.declaration.manifest.spec.ignoreDifferences
	glob.match(entry.group, null, obj.group)
	glob.match(entry.kind, null, obj.kind)
	object.get(entry, "name", obj.name) == obj.name
	_covers(entry, pointer)
}

# Argo CD's own configuration can ignore the field for all Applications.
_ignored(_, _, pointer) if contains(_settings[_], regex.replace(pointer, `.*/`, ""))

_settings contains json.marshal(obj.manifest) if {
	some unit in input.units
	some obj in unit.objects
	obj.name == "argocd-cm"
}

_settings contains json.marshal(chart.values) if {
	some unit in input.units
	some chart in unit.release.charts
	[chart.name, chart.absent] == ["argo-cd", true]
}

_covers(entry, pointer) if startswith(concat("", [pointer, "/"]), concat("", [trim_suffix(entry.jsonPointers[_], "/"), "/"]))

_covers(entry, pointer) if startswith(pointer, replace(regex.replace(entry.jqPathExpressions[_], `[ |].*|[?"\[\]]`, ""), ".", "/"))

_covers(entry, pointer) if {
	entry.managedFieldsManagers
	endswith(pointer, "caBundle")
}
