# METADATA
# description: How a custom resource fares when its own Helm release brings its CRD.
package lib.crds

# Each resource whose CRD comes from the same release, other than from crds/.
own contains {"unit": id, "need": i, "resource": resource} if {
	some id, unit in input.units
	some i, need in unit.needs
	need.type == "crd"
	need.state == "own"
	some resource in need.objects
}

# A first install goes through these in order.
stage(obj) := 1 if not obj.hook

stage(obj) := 0 if "pre-install" in obj.hook.events

stage(obj) := 2 if {
	obj.hook
	not "pre-install" in obj.hook.events
}

# Whether the CRD is applied before the resource is looked up. Helm looks up all plain objects first of all.
applied_first(need, resource) if {
	resource.hook
	[stage(need.supply), object.get(need.supply, ["hook", "order"], 0)] < [stage(resource), resource.hook.order]
}

applied_first(need, resource) if {
	need.listed
	stage(resource) == 2
}

source(need) := {"place": {"object": need.supply.key, "path": []}, "message": "the same release templates the CRD"} if {
	need.supply
} else := {"place": input.units[need.provider].release.pin.place, "message": "the same release brings the CRD"}
