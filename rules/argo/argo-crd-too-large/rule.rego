# METADATA
# title: A CRD is too large for client-side apply
# description: Client-side apply stores the object in an annotation, and annotations are limited to 262144 bytes.
# custom:
#   severity: error
#   needs: [Application]
package rules.argo["argo-crd-too-large"]

import data.lib.report

findings contains finding if {
	some unit in input.units
	unit.kind == "Application"
	options := concat(",", object.get(unit.declaration.manifest, ["spec", "syncPolicy", "syncOptions"], []))
	not _avoids_annotation(options)
	names := {obj.name |
		some obj in unit.objects
		obj.crd.bytes > 262144
		not _avoids_annotation(object.get(obj, ["annotations", "argocd.argoproj.io/sync-options"], ""))
	}

	finding := report.on(unit, report.place(unit.declaration, ["spec", "syncPolicy", "syncOptions"]), {
		"message": sprintf("%s cannot sync: CRD %s is over the limit of 262144 bytes for client-side apply", [unit.id, report.several(names)]),
		"fix": "add ServerSideApply=true to syncPolicy.syncOptions",
	})
}

_avoids_annotation(options) if regex.match(`(ServerSideApply|Replace)=true`, options)
