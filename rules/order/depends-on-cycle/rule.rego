# METADATA
# title: Units depend on each other
# description: Flux does not detect a cycle of dependsOn. Each unit in it waits for the next, for ever.
# custom:
#   severity: error
#   needs: [cycles]
package rules.order["depends-on-cycle"]

import data.lib.order
import data.lib.report

findings contains finding if {
	some cycle in input.cluster.cycles
	every link in cycle.links {
		link.why == "dependsOn"
	}

	first := cycle.links[0]
	finding := report.on(input.units[first.unit], first.place, {
		"message": sprintf("dependsOn forms a cycle, so none of its units starts: %s", [order.path(cycle.links)]),
		"related": order.steps(array.slice(cycle.links, 1, count(cycle.links))),
		"fix": "remove one of these entries",
		"key": order.path(cycle.links),
	})
}
