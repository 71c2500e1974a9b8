# METADATA
# title: sourceRef names a source that does not exist
# description: Flux cannot fetch the chart or the manifests, so the unit is never applied.
# custom:
#   severity: error
#   needs: [reads]
package rules.references["source-missing"]

import data.lib.cluster
import data.lib.report

findings contains finding if {
	count(_missing) > 0
	count(_named) >= 0 # builds the index once, and not for each source
	some readers in _missing
	some [id, read] in readers
	unit := input.units[id]
	[likely, fix] := _guess(read.id)

	finding := report.on(unit, read.place, {
		"severity": report.either([likely, cluster.absence, input.cluster.open] == [true, "note", false], "warning", _absence),
		"message": sprintf("%s takes its source from %s, which does not exist%s", [unit.id, read.id, cluster.caveat]),
		"fix": fix,
		"key": read.id,
	})
}

# Kustomize adds a hash to a generated name, and does not know Flux's references to it.
findings contains finding if {
	count(_generated) > 0 # builds the index once, and not for each read
	some unit in input.units
	some read in unit.reads
	not read.found
	not read.optional
	some generated in _generated[read.id]

	finding := report.on(unit, read.place, {
		"message": sprintf("%s reads %s, which kustomize has renamed with a hash, so it never starts", [unit.id, read.id]),
		"related": [report.see(generated, "it is generated here")],
		"fix": "set disableNameSuffixHash in the generator's options, or add a nameReference configuration for this field",
		"key": read.id,
	})
}

_missing[read.id] contains [id, read] if {
	some id, unit in input.units
	unit.parent != "" # bootstrapping makes the root's source
	some read in unit.reads
	read.role == "source"
	not read.found
	not read.assumed
	not report.unknown(read.id)
}

_generated[substring(obj.id, 0, count(obj.id) - 11)] contains report.place(obj, []) if {
	some unit in input.units
	unit.kind == "Kustomization"
	some obj in unit.objects
	obj.kind in {"ConfigMap", "Secret"}
	regex.match(`-[2456789bcdfghkmt]{10}$`, obj.name)
}

# Whatever bootstraps the cluster may make sources too.
_absence := cluster.at_most(cluster.absence, report.either(count(_sources) == 0, "note", "error"))

_sources contains obj.id if {
	some unit in input.units
	some obj in unit.objects
	obj.group == "source.toolkit.fluxcd.io"
}

_named[_name(source)] contains source if some source in _sources

_guess(id) := [true, sprintf("refer to %s", [namesake])] if {
	namesake := min(_named[_name(id)])
} else := [true, sprintf("refer to %s", [seatrial.nearest(id, _sources)])] if {
	count(_missing) <= report.max_misspelt
	seatrial.nearest(_name(id), object.keys(_named)) != ""
} else := [false, "add the source, or name it under sources in .seatrial.yaml if it is made outside git"]

_name(id) := regex.replace(id, `.*/`, "")
