package report

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
)

// GitHub discards a job summary over 1 MiB. The two lists leave room for the lines around them.
const (
	markdownFindingBytes = 900 << 10
	markdownGapBytes     = 100 << 10
	markdownPhrase       = 2000 // characters; one finding must not crowd out the rest
	markdownRelated      = 20
)

var (
	// Inline markup, HTML, maths and bare URLs; then the marks that start a block at the head of a list item.
	markdownMarks = regexp.MustCompile("[\\\\`*_\\[\\]<>&|~$#]|://|(?i:www\\.)|^[-+=]|^\\d+[.)]")
	// Mentions, addresses and issue numbers are linked after parsing, so only splitting the text stops them.
	markdownReferences = regexp.MustCompile(`([@#])([\pL\d])`)
)

func encodeMarkdown(r *Report, o Options) ([]byte, error) {
	var out bytes.Buffer
	out.WriteString("## seatrial\n")
	for _, line := range r.summary(o) {
		fmt.Fprintf(&out, "\n%s\n", markdownText(line))
	}
	markdownList(&out, "Findings", "more finding", markdownFindingBytes, worstFirst(r.shown(o)), func(f Finding) string {
		item := fmt.Sprintf("- **%s** %s: %s\n", f.Severity, markdownCode(f.Rule), markdownText(f.Message))
		if f.File != "" {
			item += fmt.Sprintf("  - at %s\n", markdownCode(position(f.File, f.Line, f.Column)))
		}
		f.Related = f.Related[:min(len(f.Related), markdownRelated)]
		for _, detail := range f.details(o) {
			item += fmt.Sprintf("  - %s\n", markdownText(detail))
		}
		return item
	})
	markdownList(&out, "Not fully rendered", "more reason", markdownGapBytes, r.gaps(), func(g gap) string {
		return fmt.Sprintf("- **%s**: %s\n  - %s\n", g.label(), markdownText(g.reason), markdownText(list(g.names(o), o)))
	})
	return out.Bytes(), nil
}

// markdownList writes a section with as many items as fit in budget bytes.
func markdownList[T any](out *bytes.Buffer, heading, noun string, budget int, items []T, format func(T) string) {
	if len(items) > 0 {
		fmt.Fprintf(out, "\n### %s\n\n", heading)
	}
	for i, item := range items {
		text := format(item)
		if budget -= len(text); budget < 0 {
			fmt.Fprintf(out, "\n%s left out to fit a job summary; the JSON report has them all.\n", plural(len(items)-i, noun))
			return
		}
		out.WriteString(text)
	}
}

func markdownText(s string) string {
	s = markdownMarks.ReplaceAllStringFunc(clip(printable(s), markdownPhrase), func(mark string) string {
		if mark == "://" {
			return `\://`
		}
		last := len(mark) - 1
		return mark[:last] + `\` + mark[last:]
	})
	return markdownReferences.ReplaceAllString(s, "$1<!-- -->$2")
}

// markdownCode returns a code span, or escaped text if s could close the span.
func markdownCode(s string) string {
	if s == "" || strings.Contains(s, "`") {
		return markdownText(s)
	}
	return "`" + clip(printable(s), markdownPhrase) + "`"
}
