# METADATA
# title: A template prints a value that nothing sets
# description: Helm prints nothing for a missing key, so a label, tag or setting is silently empty.
# custom:
#   severity: warning
#   needs: [unset]
package rules.values["missing-value"]

import data.lib.report

findings contains finding if {
	some unit in input.units
	some unset in unit.release.unset
	not unset.builtin

	finding := report.on(unit, unset.place, {
		"severity": report.either(_is_doubtful(unit.release, unset), "note", "warning"),
		"message": sprintf("%s is printed here and is not set by %s, so it is silently empty", [unset.key, unit.release.valuesName]),
		"related": [report.see(report.values(unit, _path(unset.key)), "these values lack it") | not unit.release.bare],
		"fix": concat("", [
			report.when(unset.nearest != "", sprintf("read %s instead, or ", [unset.nearest])),
			sprintf("set %s, or give it a default or a guard", [regex.replace(unset.key, `.*\]\.`, "")]),
		]),
		"key": unset.key,
	})
}

findings contains finding if {
	some unit in input.units
	some unset in unit.release.unset
	unset.builtin

	finding := report.on(unit, object.union(unset.place, {"text": unset.key}), {
		"message": sprintf("%s does not exist, so it is always empty", [unset.key]),
		"fix": report.either(
			unset.nearest == "",
			"use one of Name, Namespace, Revision, Service, IsInstall and IsUpgrade",
			sprintf("use .Release.%s", [unset.nearest]),
		),
		"key": sprintf("%s %s", [unset.key, unset.place.file]),
	})
}

_path(key) := split(split(key, "[")[0], ".")

default _is_doubtful(_, _) := false

_is_doubtful(release, unset) if {
	true in {release.bare, release.opaque}
	unset.nearest == ""
}

# The items of a list commonly leave out the fields that they do not need.
_is_doubtful(_, unset) if {
	contains(unset.key, "[")
	unset.nearest == ""
}
