# METADATA
# title: A manifest is never applied
# description: A file sits beside a kustomization file that does not list it, and nothing else refers to it.
# custom:
#   severity: warning
#   input: repository
#   needs: [unlisted]
package rules.references["file-not-listed"]

import data.lib.report

findings contains finding if {
	some file in input.repository.unlisted
	file.listing != ""
	not file.mentioned # commenting a file out is deliberate

	finding := report.in_file({"file": file.file, "line": file.line, "path": ["kind"]}, {
		"severity": report.either(true in {file.applied, regex.match(_spare, file.file)}, "note", "warning"),
		"message": sprintf("%s holds %s, and no kustomization lists it, so it is never applied", [file.file, file.object]),
		"related": [report.see({"file": file.listing, "path": ["resources"]}, "the list beside it")],
		"fix": "add it to the list, or delete it",
	})
}

findings contains finding if {
	some file in input.repository.unlisted
	file.listing == ""
	not file.mentioned

	finding := report.in_file({"file": file.file, "line": file.line, "path": ["kind"]}, {
		"severity": "note",
		"message": sprintf("no entry point reaches %s, so it is not checked", [file.object]),
		"fix": "if it is deployed, add its directory to clusters in .seatrial.yaml; if not, delete or exclude it",
	})
}

_spare := `(?i)(^|[/._-])(example|sample|template|tmpl|test|debug|bak|old|disabled|manual|bootstrap)[._-][^/]*$`
