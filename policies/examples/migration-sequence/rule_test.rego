package rules.examples["migration-sequence_test"]

import data.rules.examples["migration-sequence"] as rule

test_gap if {
	found := rule.findings with input as _input({"1": true, "3": true}, 3)
	count(found) == 1
	some finding in found
	finding.place.file == "db/migrations/3"
}

test_not_executable if {
	found := rule.findings with input as _input({"1": false}, 1)
	count(found) == 1
	some finding in found
	finding.key == "mode"
}

test_target_left_behind if {
	found := rule.findings with input as _input({"9": true, "10": true}, 9)
	count(found) == 1
	some finding in found
	finding.fix == "set it to 10"
}

test_in_step if {
	count(rule.findings) == 0 with input as _input({"009-a.sh": true, "010-b.sh": true, "README.md": false}, "10")
}

_input(scripts, target) := {"repository": {
	"charts": {"db": {"dir": "db", "vendored": false, "values": {"migrations": {"targetVersion": target}}}},
	"files": {sprintf("db/migrations/%s", [name]): {"executable": mode} | some name, mode in scripts},
}}
