# METADATA
# description: Builds findings. Details hold message and fix, and may hold severity, related and key.
package lib.report

# A finding at a key path of an object.
at(obj, path, details) := about(obj, place(obj, path), details)

# A finding about an object, at some other place.
about(obj, where, details) := object.union({"place": where, "object": obj.id, "unit": obj.unit}, details)

# A finding about a unit, at a place that the input gives.
on(unit, where, details) := object.union({"place": where, "unit": unit.id}, details)

# A finding that belongs to no unit.
in_file(where, details) := object.union({"place": where}, details)

place(obj, path) := {"object": obj.key, "path": path}

# The values that reach furthest down a path, else the line that pulls the chart in.
values(unit, path) := {"unit": unit.id, "values": true, "path": path}

see(where, message) := {"place": where, "message": message}

dotted(path) := trim_prefix(concat("", [_step(step) | some step in path]), ".")

_step(step) := sprintf("[%d]", [step]) if is_number(step)

_step(step) := sprintf(".%s", [step]) if is_string(step)

# The first of several names, and how many more there are.
several(names) := sort(names)[0] if count(names) == 1

several(names) := sprintf("%s and %d more", [sort(names)[0], count(names) - 1]) if count(names) > 1

when(true, text) := text

when(false, _) := ""

either(true, first, _) := first

either(false, _, second) := second

# Whether text holds a variable or an encrypted value.
unknown(text) if contains(text, "${")

unknown(text) if startswith(text, "ENC[")

# Looking for a similar name reads every name. With more missing than this, the cause is not spelling.
max_misspelt := 100
