# METADATA
# title: CRD does not serve the resource's version
# description: The API server knows the kind but not this version of it, so the resource is refused.
# custom:
#   severity: error
#   needs: [unserved]
package rules.crds["crd-version-not-served"]

import data.lib.report

findings contains finding if {
	some unit in input.units
	some obj in unit.objects
	obj.unserved
	not report.unknown(obj.version)
	served := concat(", ", obj.unserved.served)

	finding := report.at(obj, ["apiVersion"], {
		"message": sprintf("%s has version %s, which its CRD does not serve", [obj.id, obj.version]),
		"related": [report.see(obj.unserved.place, sprintf("the CRD serves %s", [served]))],
		"fix": sprintf("use a version that is served (%s), or a release of the CRD that serves %s", [served, obj.version]),
	})
}
