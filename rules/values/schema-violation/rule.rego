# METADATA
# title: A schema rejects a field
# description: >-
#   The API server refuses or drops a field that the kind does not have, and Helm refuses values that break the
#   chart's schema.
# custom:
#   severity: error
#   needs: [violations]
package rules.values["schema-violation"]

import data.lib.cluster
import data.lib.report

findings contains finding if {
	some unit in input.units
	some obj in unit.objects
	some violation in obj.violations
	violation.path != ["metadata", "annotations", "helm.sh/hook-weight"] # it has a rule of its own

	finding := report.about(obj, _place(unit, obj, violation), {
		"related": [report.see(report.place(obj, violation.path), "it is printed here") | violation.values],
		"severity": _severity(unit, violation),
		"message": sprintf("%s: %s", [obj.id, _describe(violation)]),
		"fix": concat("", [_fix(violation), report.when(_is_substituted(unit, violation), "; a variable needs them within its value")]),
		"key": report.dotted(violation.path),
	})
}

findings contains finding if {
	some unit in input.units
	some violation in unit.release.rejected

	finding := report.on(unit, report.values(unit, violation.path), {
		"severity": report.either(_may_be_given(unit, violation), "note", "error"),
		"message": sprintf(
			"the values schema of chart %s rejects %s: %s",
			[unit.release.pin.chart, unit.release.valuesName, _describe(violation)],
		),
		"fix": _fix(violation),
		"key": report.dotted(violation.path),
	})
}

_place(unit, obj, violation) := report.values(unit, violation.values) if {
	violation.values
} else := report.place(obj, violation.path)

default _is_substituted(_, _) := false

_is_substituted(unit, violation) if {
	violation.message == "must be a string"
	unit.substitutes
}

# Server-side apply refuses an unknown field; Helm 3 and Argo CD's default apply drop it.
_severity(unit, violation) := "note" if {
	_may_be_given(unit, violation)
} else := "warning" if {
	violation.borrowed
} else := "warning" if {
	violation.type == "unknown"
	true in {unit.installer == "argo", [unit.installer, cluster.helm3] == ["helm", true]}
} else := "error"

default _may_be_given(_, _) := false

_may_be_given(unit, violation) if {
	violation.type != "unknown"
	true in {unit.release.bare, unit.release.opaque, [unit.release.unknown != "", violation.type] == [true, "required"]}
}

_describe(violation) := sprintf("%s %s", [_subject(violation.path), {
	"unknown": "is not a known field",
	"required": "is required",
	"invalid": violation.message,
}[violation.type]])

_subject(path) := report.either(count(path) == 0, "the top level", report.dotted(path))

_fix(violation) := sprintf("spell it %s", [violation.nearest]) if {
	violation.nearest != ""
} else := "put the value in quotes" if {
	violation.message == "must be a string"
} else := {
	"unknown": "check its indentation, or remove it",
	"required": "set it",
	"invalid": "correct the value",
}[violation.type]
