# METADATA
# title: A chart's migrations are out of step
# description: A script that is missing, not executable or beyond the target version does not run.
# custom:
#   severity: error
#   input: repository
package rules.examples["migration-sequence"]

import data.lib.report

# The value that says up to which script a release migrates.
_target := ["migrations", "targetVersion"]

findings contains finding if {
	some numbered in _scripts
	some number, files in numbered
	earlier := {other | some other, _ in numbered; other < number}
	number > max(earlier) + 1

	finding := report.in_file({"file": min(files)}, {
		"message": sprintf("migration %d follows %d, with nothing between them", [number, max(earlier)]),
		"fix": "add what is missing, or renumber the scripts",
		"key": "gap",
	})
}

findings contains finding if {
	some numbered in _scripts
	some files in numbered
	some file in files
	not input.repository.files[file].executable

	finding := report.in_file({"file": file}, {
		"message": sprintf("%s is not executable", [file]),
		"fix": sprintf("run chmod +x %s, and commit the mode", [file]),
		"key": "mode",
	})
}

findings contains finding if {
	some dir, numbered in _scripts
	highest := max(object.keys(numbered))
	target := sprintf("%v", [object.get(input.repository.charts[dir], array.concat(["values"], _target), "not set")])
	not _is(target, highest)

	finding := report.in_file({"file": _within(dir, "values.yaml"), "path": _target}, {
		"message": sprintf("%s is %s, and the last migration is %d", [report.dotted(_target), target, highest]),
		"related": [report.see({"file": min(numbered[highest])}, "the last migration")],
		"fix": sprintf("set it to %d", [highest]),
		"key": "target",
	})
}

# Each chart's scripts, by number: migrations/7, or migrations/007-add-index.sh.
_scripts[chart.dir][number] contains file if {
	some chart in input.repository.charts
	not chart.vendored
	folder := _within(chart.dir, "migrations/")
	some file, _ in input.repository.files
	startswith(file, folder)
	number := _number(trim_prefix(file, folder))
}

_number(name) := to_number(regex.find_all_string_submatch_n(`^0*(\d+)([-_.][^/]*)?$`, name, 1)[0][1])

_is(target, number) if _number(target) == number

_within(dir, name) := trim_prefix(concat("/", [dir, name]), "./")
