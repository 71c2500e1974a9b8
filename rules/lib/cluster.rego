# METADATA
# description: What is known, and not known, about the cluster as a whole.
package lib.cluster

# How severe it is that nothing declares something. Unknown is not absent: a chart that was not seen
# seldom declares Flux objects or namespaces, and a Kustomization that was not seen may declare anything.
absence := "note" if {
	input.cluster.open
} else := "note" if {
	some id in input.cluster.unseen
	not input.units[id].release
} else := "warning" if {
	count(input.cluster.unseen) > 0
} else := "error"

caveat := " (unless it is in a unit that was not rendered)" if {
	count(input.cluster.unseen) > 0
} else := ""

default helm4 := false

# Flux has Helm 4 from 2.8. Where the version is unknown, the worse of Helm 3 and 4 counts.
helm4 if seatrial.satisfies(input.cluster.fluxVersion, ">=2.8")

default helm3 := false

helm3 if seatrial.satisfies(input.cluster.fluxVersion, "<2.8")

# The lesser of two severities.
at_most(severity, limit) := ["note", "warning", "error"][min([_rank[severity], _rank[limit]])]

_rank := {"note": 0, "warning": 1, "error": 2}
