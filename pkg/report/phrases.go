package report

import (
	"fmt"
	"strings"
)

// How many names, and how many reasons for units that are not rendered, appear without Verbose.
const (
	fewNames   = 5
	fewReasons = 3
)

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

func list(names []string, o Options) string {
	// "and 1 more" would be no shorter than the name it hides.
	if o.Verbose || len(names) <= fewNames+1 {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:fewNames], ", "), len(names)-fewNames)
}

// position is file:line:column, as far as they are known.
func position(file string, line, column int) string {
	switch {
	case file == "" || line < 1:
		return file
	case column < 1:
		return fmt.Sprintf("%s:%d", file, line)
	}
	return fmt.Sprintf("%s:%d:%d", file, line, column)
}

func (r Related) phrase() string {
	if r.File == "" || r.Message == "" {
		return r.Message + position(r.File, r.Line, 0)
	}
	return r.Message + ": " + position(r.File, r.Line, 0)
}

// details returns the remarks that follow a finding's message. They still need escaping.
func (f Finding) details(o Options) []string {
	var out []string
	for _, related := range f.Related {
		out = append(out, related.phrase())
	}
	if len(f.Clusters) > 0 {
		out = append(out, "clusters: "+list(f.Clusters, o))
	}
	if f.Fix != "" {
		out = append(out, "fix: "+f.Fix)
	}
	return out
}

// summary returns the closing lines. The last is always the count of units, so that a clean
// result is never read without knowing how much was seen.
func (r *Report) summary(o Options) []string {
	counts := plural(r.Count(Error), "error") + ", " + plural(r.Count(Warning), "warning")
	if notes := r.Count(Note); notes > 0 {
		counts += ", " + plural(notes, "note")
		if !o.Verbose {
			counts += " hidden (show with --verbose)"
		}
	}
	if r.Suppressed > 0 {
		counts += fmt.Sprintf(", %d suppressed", r.Suppressed)
	}
	lines := []string{counts}

	if b := r.Base; b != nil {
		lines = append(lines, fmt.Sprintf("since %.12s: %d new, %d fixed, %d unchanged and not shown",
			printable(b.Commit), len(r.Findings), b.Fixed, b.Unchanged))
	}
	return append(lines, r.coverage())
}

func (r *Report) coverage() string {
	n := countStatuses(r.Units)
	units := fmt.Sprintf("%s: %d rendered, %d partly rendered, %d skipped",
		plural(len(r.Units), "unit"), n[Rendered], n[Partial], n[Skipped])
	if n[Failed] > 0 {
		units += fmt.Sprintf(", %d failed", n[Failed])
	}
	return units
}
