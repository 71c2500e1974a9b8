package adapters.cozystack_test

import data.adapters.cozystack

test_only_installed_components_are_releases if {
	found := _releases([_source("net", [_variant("default", [_component("cni"), {"name": "lib", "path": "library/lib"}])])])
	object.keys(found) == {"net:cni"}
	found["net:cni"].chart == "vendor/packages/system/cni"
	found["net:cni"].releaseName == "cni"
}

test_the_first_values_file_replaces_the_defaults if {
	component := object.union(_component("cni"), {"valuesFiles": ["base.yaml", "talos.yaml"]})
	release := _releases([_source("net", [_variant("default", [component])])])["net:cni"]
	release.defaultsFile == "vendor/packages/system/cni/base.yaml"
	release.valuesFiles == ["vendor/packages/system/cni/talos.yaml"]
}

test_the_default_variant_beats_a_fuller_one if {
	found := _releases([_source("net", [_full, _variant("default", [_component("cni")])])])
	object.keys(found) == {"net:cni"}
}

test_without_a_default_the_fullest_variant_counts if {
	found := _releases([_source("net", [_variant("noop", []), _full])])
	object.keys(found) == {"net:cni", "net:proxy"}
}

test_an_edge_to_a_package_reaches_each_of_its_releases if {
	variant := object.union(_variant("default", [_component("web")]), {"dependsOn": ["net", "gone"]})
	release := _releases([_source("net", [_full]), _source("app", [variant])])["app:web"]
	{edge.name | some edge in release.dependsOn} == {"net:cni", "net:proxy", "gone"}
}

test_a_component_depends_on_its_sibling if {
	proxy := object.union(_component("proxy"), {"install": {"dependsOn": ["cni"]}})
	[edge] := _releases([_source("net", [_variant("default", [_component("cni"), proxy])])])["net:proxy"].dependsOn
	edge.name == "net:cni"
	edge.place.path == ["spec", "variants", 0, "components", 1, "install", "dependsOn", 0]
}

test_a_kind_of_another_group_is_left_alone if {
	count(_releases([object.union(_source("net", [_full]), {"content": {"apiVersion": "example.com/v1"}})])) == 0
}

_releases(documents) := {release.name: release | some release in found} if {
	found := cozystack.releases with input as {"documents": documents}
}

_source(name, variants) := {"file": "vendor/packages/core/sources.yaml", "line": 1, "content": {
	"apiVersion": "cozystack.io/v1alpha1", "kind": "PackageSource",
	"metadata": {"name": name}, "spec": {"variants": variants},
}}

_variant(name, components) := {"name": name, "components": components}

_component(name) := {"name": name, "path": sprintf("system/%s", [name]), "install": {"namespace": "system"}}

_full := _variant("full", [_component("cni"), _component("proxy")])
