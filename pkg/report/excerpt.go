package report

import (
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

const (
	excerptLength = 120 // characters shown of a long line
	excerptLead   = 30  // of which this many come before the span
	// A real tab would be as wide as the terminal likes, and the carets would miss.
	excerptTab = "    "
)

// underline returns a source line as it is printed, and the offset and length of its carets in terminal cells.
// Without a column the whole line is underlined; without an end, the rest of it.
func underline(source string, column, endColumn int) (line string, indent, carets int) {
	source = strings.TrimRight(source, " \t\r\n")
	chars := glyphs(source, excerptTab)

	start := min(column-1, len(chars))
	if column < 1 {
		start = len(source) - len(strings.TrimLeft(source, " \t"))
	}
	end := min(endColumn-1, len(chars))
	if column < 1 || endColumn <= column {
		end = len(chars)
	}

	from := 0
	if end > excerptLength {
		from = max(0, min(start-excerptLead, len(chars)-excerptLength))
	}
	to := min(from+excerptLength, len(chars))
	end = min(end, to)

	before := strings.Join(chars[from:start], "")
	span := strings.Join(chars[start:end], "")
	after := strings.Join(chars[end:to], "")
	if from > 0 {
		before = "..." + before
	}
	if to < len(chars) {
		after += "..."
	}
	return before + span + after, cells(before), max(1, cells(span))
}

// cells returns how many columns of a terminal s fills.
func cells(s string) int {
	n := 0
	for _, r := range s {
		switch kind := width.LookupRune(r).Kind(); {
		case unicode.In(r, unicode.Mn, unicode.Me): // drawn over the character before
		case kind == width.EastAsianWide, kind == width.EastAsianFullwidth:
			n += 2
		default:
			n++
		}
	}
	return n
}
