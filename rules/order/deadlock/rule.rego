# METADATA
# title: A fresh cluster can never get past this
# description: >-
#   Waits, nesting and what objects need form a cycle. A running cluster hides it, because everything is already
#   there.
# custom:
#   severity: error
#   needs: [cycles, blocked]
package rules.order.deadlock

import data.lib.order
import data.lib.report

findings contains finding if {
	some cycle in input.cluster.cycles
	some link in cycle.links
	link.why != "dependsOn"

	first := cycle.links[0]
	finding := report.on(input.units[first.unit], first.place, {
		"message": sprintf("%s depends on a unit that cannot be ready before it is: %s", [first.unit, order.path(cycle.links)]),
		"related": order.steps(array.slice(cycle.links, 1, count(cycle.links))),
		"fix": sprintf("remove %s from its dependsOn, or the wait that closes the cycle", [input.units[first.on].name]),
		"key": order.path(cycle.links),
	})
}

findings contains finding if {
	some [id, provider], needs in _blocked
	first := sort(needs)[0]

	finding := report.on(input.units[id], first.place, {
		"severity": _severity(first),
		"message": sprintf("%s needs %s %s, which %s, so a fresh cluster never gets past it", [
			id, _nouns[first.type], report.several({need.what | some need in needs}),
			report.either(id == provider, "only it creates", sprintf("comes from %s, which in turn waits for it", [provider])),
		]),
		"related": order.steps(first.chain),
		"fix": _fix(first),
		"key": provider,
	})
}

_blocked[[need.unit, need.provider]] contains need if {
	some need in order.needs
	need.state == "blocked"
}

_nouns := {
	"crd": "the CRD of", "namespace": "the namespace", "source": "the source",
	"values": "the values in", "variables": "the variables in", "decryption": "the key in",
}

# A script that prepares the cluster often applies namespaces, secrets and CRDs by hand.
_severity(need) := "note" if {
	input.cluster.bootstrap
	need.type != "crd"
} else := "warning" if {
	true in {need.listed, input.cluster.open, input.cluster.bootstrap, need.type in {"variables", "decryption"}}
} else := "error"

_fix(need) := sprintf("remove %s from the dependsOn of %s, and order them the other way round", [input.units[link.on].name, link.unit]) if {
	link := [link | some link in need.chain; link.why == "dependsOn"][0]
} else := sprintf("move %s to a %s of its own that depends on %s, which must wait", [
	need.objects[0].id, input.units[need.unit].kind,
	need.unit,
]) if {
	need.type == "crd"
} else := sprintf("create %s in a unit that comes before %s", [need.what, need.unit])
