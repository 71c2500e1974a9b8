package report

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// printable makes text from the repository one line that is safe in a terminal and in a GitHub log.
// A line that starts with "::" is a workflow command too, so callers never put the result first on a line.
func printable(s string) string {
	var lines []string
	for line := range strings.Lines(s) {
		if line = strings.Trim(line, " \t\r\n"); line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(glyphs(strings.Join(lines, " "), " "), "")
}

// glyphs returns what to print for each character of s, so that a column can still be found afterwards.
func glyphs(s, tab string) []string {
	var out []string
	for i, r := range s {
		switch {
		case r == '\t':
			out = append(out, tab)
		case r == '[' && strings.HasSuffix(s[:i], "##"):
			// GitHub's runner obeys "##[command]" anywhere in a line.
			out = append(out, `\[`)
		case !unicode.IsGraphic(r):
			// Controls, bidi overrides and zero-width characters are spelled out: they may be the fault.
			out = append(out, strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			out = append(out, string(r))
		}
	}
	return out
}

// clip shortens s to at most limit characters.
func clip(s string, limit int) string {
	if utf8.RuneCountInString(s) <= limit {
		return s
	}
	return string([]rune(s)[:limit-1]) + "…"
}
