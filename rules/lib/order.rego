# METADATA
# description: Words for the order between units.
package lib.order

# Each need of each unit, with the unit's ID.
needs contains object.union(need, {"unit": id}) if {
	some id, unit in input.units
	some need in unit.needs
}

# Needs that the same edit mends are one fault.
cause(need) := [need.edit.unit, need.edit.on] if {
	need.edit.unit != ""
} else := need.edit.wait if {
	need.edit
} else := [need.unit, need.provider]

# Where to make an edit.
place(need) := edges_of(input.units[need.edit.unit]) if {
	need.edit.unit != ""
} else := input.units[need.edit.wait[0]].waitPlace if {
	need.edit
} else := need.place

edges_of(unit) := object.union(unit.dependsOn[0].place, {"path": _list_path(unit.dependsOn[0].place.path)}) if {
	unit.dependsOn[0].place.path
} else := unit.place

_list_path(path) := array.slice(path, 0, max([i | some i, step in path; is_number(step)]))

fix(need) := concat(", and ", array.concat(_edge(need.edit), [_wait(input.units[id]) | some id in need.edit.wait])) if {
	need.edit
} else := sprintf("move it to a unit that starts once %s is ready", [need.provider])

_edge(edit) := [] if edit.unit == ""

_edge(edit) := [sprintf("add %s to the dependsOn of %s", [_entry(input.units[edit.unit], input.units[edit.on]), edit.unit])] if {
	edit.unit != ""
}

_entry(unit, target) := entry_name(unit, target) if {
	unit.kind == "Release"
} else := sprintf("{kind: %s, name: %s, namespace: %s, ready: true}", [target.kind, target.name, target.namespace]) if {
	unit.kind == "ResourceSet"
} else := sprintf("{name: %s}", [target.name]) if {
	unit.namespace == target.namespace
} else := sprintf("{name: %s, namespace: %s}", [target.name, target.namespace])

# An adapter can group releases as GROUP:NAME. A sibling is then named by its name, any other by its group.
entry_name(unit, target) := parts[count([1 | parts[0] == split(unit.name, ":")[0]])] if {
	parts := split(target.name, ":")
	count(parts) == 2
} else := target.name

_wait(unit) := sprintf("remove install.disableWait from %s", [unit.id]) if {
	unit.kind == "HelmRelease"
} else := sprintf("set wait: true on %s", [unit.id]) if {
	unit.installer == "flux"
} else := sprintf("make %s wait for its workloads", [unit.id])

# One related place for each link of a chain.
steps(links) := [{"place": link.place, "message": _step(link)} | some link in links]

_step(link) := sprintf(_phrases[link.why], [link.unit, link.on]) if {
	_phrases[link.why]
} else := sprintf("%s needs %s %s from %s", [link.unit, link.why, link.what, link.on])

_phrases := {"dependsOn": "%s depends on %s", "nested": "%s is applied by %s", "wait": "%s waits for %s"}

path(links) := concat(" -> ", array.concat([links[0].unit], [link.on | some link in links]))

# Whether a failed install stays failed until someone acts.
default stalls(_) := false

stalls(unit) if {
	unit.installer == "helm"
	not unit.retries
}

outcome(unit) := "the install fails and, with no remediation retries, stays failed" if {
	stalls(unit)
} else := "it fails until a retry gets through"
