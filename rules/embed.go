// Package rules embeds seatrial's built-in rules.
package rules

import "embed"

// FS holds the rules' Rego and their pages. Its layout is not a stable interface.
//
//go:embed lib/*.rego */*/rule.rego */*/README.md
var FS embed.FS
