# METADATA
# title: ignoreDifferences hides real changes
# description: >-
#   An entry that ignores a whole spec keeps the Application Synced whatever changes, in git or in the cluster.
# custom:
#   severity: warning
#   needs: [Application]
package rules.argo["argo-ignore-too-broad"]

import data.lib.report

findings contains finding if {
	some unit in input.units
	unit.kind == "Application"
	some i, entry in unit.declaration.manifest.spec.ignoreDifferences
	some list in ["jsonPointers", "jqPathExpressions"]
	some j, path in entry[list]
	trim(replace(regex.replace(path, `(\[\]|\?)+$`, ""), ".", "/"), "/") in _broad

	finding := report.at(unit.declaration, ["spec", "ignoreDifferences", i, list, j], {
		"unit": unit.id,
		"message": sprintf("%s ignores all of %s in %s, so real changes to it are never synced", [unit.id, path, entry.kind]),
		"fix": concat("", [
			"name only the field that drifts",
			report.when(entry.kind == "CustomResourceDefinition", ", such as /spec/preserveUnknownFields"),
		]),
		"key": sprintf("%s %s", [entry.kind, path]),
	})
}

_broad := {"", "spec", "spec/versions", "spec/template", "spec/template/spec", "spec/template/spec/containers"}
