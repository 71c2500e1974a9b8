# METADATA
# title: Cozystack packages
# description: Each installed component of each PackageSource is a Helm release.
# custom:
#   kinds: [PackageSource]
package adapters.cozystack

releases contains release if {
	some name, source in _sources
	[v, variant] := _variants[name]
	some c, component in variant.components
	install := component.install
	chart := concat("/", [_packages_dir(source), component.path])
	files := [concat("/", [chart, file]) | some file in component.valuesFiles]
	at := ["spec", "variants", v]

	release := {
		"name": _name(name, component.name),
		"releaseName": object.get(install, "releaseName", component.name),
		"namespace": install.namespace,
		"chart": chart,
		"defaultsFile": concat("", array.slice(files, 0, 1)),
		"valuesFiles": array.slice(files, 1, count(files)),
		"unknownValues": "the values that the Cozystack operator injects",
		"retries": true,
		"createNamespace": true,
		"place": _place(source, array.concat(at, ["components", c, "name"])),
		"dependsOn": array.concat(
			[{"name": target, "place": _place(source, array.concat(at, ["dependsOn", i]))} |
				some i, pkg in variant.dependsOn
				some target in object.get(_installed, pkg, {pkg})
			],
			_sibling_edges(source, install, array.concat(at, ["components", c, "install"])),
		),
	}
}

_sibling_edges(source, install, at) := [edge |
	some i, sibling in install.dependsOn
	edge := {"name": _name(source.content.metadata.name, sibling), "place": _place(source, array.concat(at, ["dependsOn", i]))}
]

# Of two documents with one name, the first counts.
# An index: a partial rule would run again for each key.
# regal ignore:prefer-set-or-object-rule
_sources := {name: min(documents) | some name, documents in _named}

_named[document.content.metadata.name] contains document if {
	some document in input.documents
	startswith(document.content.apiVersion, "cozystack.io/")
	document.content.kind == "PackageSource"
}

# The cluster's Package objects choose a variant. Without them it is the default one, else the fullest.
# An index: a partial rule would run again for each key.
# regal ignore:prefer-set-or-object-rule
_variants := {name: [v, variants[v]] |
	some name, source in _sources
	variants := source.content.spec.variants
	v := 0 - max({[variant.name == "default", count([c | some c in variant.components; c.install]), 0 - i] |
		some i, variant in variants
	})[2]
}

# An edge to a package is an edge to each of its releases. A package that does not exist stays a dangling edge.
# An index: a partial rule would run again for each key.
# regal ignore:prefer-set-or-object-rule
_installed := {pkg: names |
	some pkg, _ in _sources
	names := {_name(pkg, component.name) |
		some component in _variants[pkg][1].components
		component.install
	}
}

_name(pkg, component) := concat(":", [pkg, component])

_packages_dir(source) := regex.replace(source.file, `(^|/)packages/.*`, "${1}packages") if {
	regex.match(`(^|/)packages/`, source.file)
} else := "packages"

_place(source, path) := {"file": source.file, "line": source.line, "path": path}
