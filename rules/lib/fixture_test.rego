# METADATA
# description: Builds small inputs for the tests of the rules. Each builder lays its last argument over defaults.
package lib.fixture

cluster(members, details) := {
	"units": {u.id: u | some u in members},
	"cluster": object.union(
		{
			"name": "prod", "nodes": data.tables.profiles.kubeadm, "nodesAssumed": false, "cloud": "",
			"kubernetesVersion": "", "fluxVersion": "", "open": false, "bootstrap": false, "unseen": [],
		},
		details,
	),
}

repository(details) := {"repository": object.union({"charts": {}, "releases": [], "pinSets": []}, details)}

unit(kind, name, details) := object.union(
	{
		"id": sprintf("%s/apps/%s", [kind, name]), "kind": kind, "namespace": "apps", "name": name,
		"installer": object.get({"Kustomization": "flux", "Application": "argo"}, kind, "helm"),
		"parent": "", "target": "", "place": place(name), "waitPlace": place("wait"),
		"waits": true, "retries": false, "forces": false, "dependsOn": [], "objects": [], "needs": [],
	},
	details,
)

# The HelmRelease that objects belong to by default.
release(objects, details) := unit("HelmRelease", "app", object.union(
	{"objects": objects, "release": {
		"hooks": [obj | some obj in objects; obj.hook], "pin": pin("1.0.0"), "charts": [],
		"valuesName": "its values", "unknown": "", "opaque": false, "bare": false,
	}},
	details,
))

# A cluster of that release alone.
installed(objects, details) := cluster([release(objects, details)], {})

resource(kind, name, details) := object.union(
	{
		"key": name, "id": sprintf("%s/apps/%s", [kind, name]), "unit": "HelmRelease/apps/app",
		"group": "", "version": "v1", "kind": kind, "namespace": "apps", "name": name,
		"custom": false, "thirdParty": false, "fromCRDs": false,
	},
	details,
)

workload(kind, name, details) := resource(kind, name, {"pod": object.union(
	{
		"path": ["spec", "template", "spec"], "scheduling": {}, "hostAccess": false, "idle": false,
		"images": [], "uses": [], "tolerationsKey": [],
	},
	details,
)})

hook(obj, events, details) := object.union(obj, {"hook": object.union(
	{
		"events": events, "policies": ["before-hook-creation"], "weight": 0, "order": 0,
		"unknown": [], "renamed": false, "varies": false,
	},
	details,
)})

need(type, state, details) := object.union(
	{
		"type": type, "state": state, "what": "example.com/Widget", "place": place("need"),
		"objects": [resource("Widget", "sample", {"custom": true})], "provider": "HelmRelease/apps/operator",
		"runtime": false, "listed": false, "follows": false, "chain": [],
	},
	details,
)

# The release with one need, beside the operator that it can be made to depend on.
needing(type, state, details) := cluster(
	[
		release([], object.union({"needs": [need(type, state, {"edit": edit})]}, details)),
		unit("HelmRelease", "operator", {}),
	],
	{},
)

edit := {"unit": "HelmRelease/apps/app", "on": "HelmRelease/apps/operator", "wait": []}

edge(name) := {"id": sprintf("HelmRelease/apps/%s", [name]), "name": name, "place": place("edge")}

# A cycle in which app depends on operator, and operator comes after app for this reason.
cycle(why) := cluster([release([], {}), unit("HelmRelease", "operator", {})], {"cycles": [{"links": [
	{"unit": edit.unit, "on": edit.on, "why": "dependsOn", "place": place("edge")},
	{"unit": edit.on, "on": edit.unit, "why": why, "place": place("back")},
]}]})

pin(wanted) := {"chart": "app", "wanted": wanted, "version": "1.0.0", "dir": "", "byPath": false, "place": place("pin")}

place(name) := {"file": sprintf("%s.yaml", [name])}

control_plane := {"node-role.kubernetes.io/control-plane": ""}

tolerations := [{"key": "node-role.kubernetes.io/control-plane", "operator": "Exists"}]

# The finding, if there is exactly one.
only(findings) := [finding | some finding in findings][0] if count(findings) == 1
