# METADATA
# title: Pods that an operator spawns do not tolerate the control plane
# description: >-
#   An operator's own tolerations do not reach the pods it creates. Those that must run on the control plane stay
#   Pending.
# custom:
#   severity: warning
#   needs: [tabled, custom]
package rules.scheduling["operator-pod-toleration"]

import data.lib.report
import data.lib.scheduling

findings contains finding if {
	some pods in _spawned
	operator := pods.operator
	not scheduling.matches_any(pods.values, object.get(operator, "unless", []))
	every condition in object.get(operator, "when", []) {
		scheduling.matches(pods.values, condition)
	}
	tolerations := [t | some path in operator.tolerations; some t in object.get(pods.values, path, [])]
	candidates := scheduling.candidates(object.union(_constraint(operator, pods.values), {"tolerations": tolerations}))
	nodes := [node | some node in scheduling.shut_out(candidates); not _excluded(node, operator, pods.values)]
	count(nodes) > 0
	not _runs_elsewhere(operator, candidates)

	finding := report.on(input.units[pods.unit], pods.place, {
		"severity": scheduling.severity(input.units[pods.unit], report.either(operator.runs == "anywhere", "note", "warning")),
		"message": sprintf(
			"the control plane's taint is not tolerated by the %s: %s%s",
			[operator.name, operator.effect, scheduling.assumption],
		),
		"fix": sprintf("add %s to %s", [scheduling.toleration(nodes), pods.key]),
		"object": pods.object,
		"key": operator.name,
	})
}

_spawned contains {
	"operator": operator, "values": object.get(chart, "values", {}), "unit": unit.id, "object": "",
	"place": report.values(unit, path), "key": sprintf("the value %s", [report.dotted(path)]),
} if {
	count(_by_chart) > 0 # builds the index once, and not for each chart
	some unit in input.units
	some chart in unit.release.charts
	some operator in _by_chart[chart.name]
	seatrial.satisfies(_version(chart.version), object.get(operator, "versions", "*"))
	path := array.concat(chart.path, operator.tolerations[0])
}

_spawned contains {
	"operator": operator, "values": obj.manifest, "unit": unit.id, "object": obj.id,
	"place": report.place(obj, operator.tolerations[0]), "key": report.dotted(operator.tolerations[0]),
} if {
	some unit in input.units
	some obj in unit.objects
	obj.manifest
	some operator in data.tables.operators
	[operator.group, operator.kind] == [obj.group, obj.kind]
}

_by_chart[operator.chart] contains operator if some operator in data.tables.operators

# A chart that could not be had may be known only by a range, for which one version in it stands.
_version(wanted) := regex.find_n(`\d+(\.\d+)*`, wanted, 1)[0] if {
	regex.match(`^>.*<`, wanted)
} else := "9999.0.0" if {
	not regex.match(`^[\^~=v ]*\d`, wanted)
} else := regex.replace(trim_left(wanted, "^~=v "), `[x*]`, "9999")

_constraint(operator, values) := {"nodeSelector": selector} if {
	selector := object.get(values, operator.nodeSelector, null)
	selector != null
}

_constraint(operator, values) := {"affinity": {"nodeAffinity": affinity}} if {
	affinity := object.get(values, operator.affinity, null)
	affinity != null
}

_constraint(operator, values) := {
	"nodeSelector": object.get(selector, "matchLabels", {}),
	"affinity": {"nodeAffinity": _required(object.get(selector, "matchExpressions", []))},
} if {
	selector := object.get(values, operator.selector, null)
	is_object(selector)
}

_constraint(operator, _) := {} if count(object.filter(operator, ["nodeSelector", "affinity", "selector"])) == 0

_required([]) := {}

_required(terms) := {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [{"matchExpressions": terms}]}} if {
	count(terms) > 0
}

_excluded(node, operator, values) if {
	pairs := split(object.get(values, operator.excludeNodes, ""), ",")
	every pair in pairs {
		[key, value] := split(trim_space(pair), "=")
		_has_label(node, key, value)
	}
}

_has_label(node, key, value) if node.labels[key] == value

# The value of an assumed label is not known.
_has_label(node, key, _) if {
	input.cluster.nodesAssumed
	node.labels[key]
}

_runs_elsewhere(operator, candidates) if {
	operator.runs == "one-selected-node"
	scheduling.tolerates_any(candidates)
}
