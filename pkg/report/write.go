package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
)

// Options tune the formats that people read. The formats for programs (json, sarif, junit) ignore them.
type Options struct {
	// Color turns on ANSI colours in text, whatever the environment or the writer is.
	// Verbose shows notes, and lists in full what is otherwise shortened.
	Color, Verbose bool
}

type format struct {
	name   string
	encode func(*Report, Options) ([]byte, error)
}

var formats = []format{
	{"text", encodeText},
	{"json", encodeJSON},
	{"sarif", encodeSARIF},
	{"github", encodeGitHub},
	{"markdown", encodeMarkdown},
	{"junit", encodeJUnit},
}

// Formats returns the names that Write accepts.
func Formats() []string {
	names := make([]string, len(formats))
	for i, f := range formats {
		names[i] = f.name
	}
	return names
}

// Write writes the report to w in one of Formats. It does not change the report.
func (r *Report) Write(w io.Writer, format string, o Options) error {
	names := Formats()
	i := slices.Index(names, format)
	if i < 0 {
		return fmt.Errorf("unknown format %q: use one of %s", format, strings.Join(names, ", "))
	}
	out, err := formats[i].encode(r, o)
	if err != nil {
		return fmt.Errorf("encoding the report as %s: %w", format, err)
	}
	_, err = w.Write(out)
	return err
}

// Count returns the number of findings whose severity is exactly s.
func (r *Report) Count(s Severity) int {
	n := 0
	for _, f := range r.Findings {
		if f.Severity == s {
			n++
		}
	}
	return n
}

// shown returns the findings that a person is shown.
func (r *Report) shown(o Options) []Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool {
		return f.Severity == Note && !o.Verbose
	})
}

// worstFirst orders findings so that cutting the list at a limit loses the least.
func worstFirst(findings []Finding) []Finding {
	return slices.SortedStableFunc(slices.Values(findings), func(a, b Finding) int {
		switch {
		case !b.Severity.AtLeast(a.Severity):
			return -1
		case !a.Severity.AtLeast(b.Severity):
			return 1
		}
		return 0
	})
}
