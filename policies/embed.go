// Package policies embeds the data that seatrial's rules are told.
package policies

import "embed"

// FS holds the tables, presets, adapters and example rules. Its layout is not a stable interface.
//
//go:embed *.yaml presets adapters examples/*/rule.rego examples/*/README.md
var FS embed.FS
