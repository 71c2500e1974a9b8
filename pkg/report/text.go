package report

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/fatih/color"
)

// shortReason is the most characters of a unit's reason that appear without Verbose.
const shortReason = 240

var severityColors = map[Severity]color.Attribute{Error: color.FgRed, Warning: color.FgYellow, Note: color.FgCyan}

type textWriter struct {
	bytes.Buffer
	Options
}

func encodeText(r *Report, o Options) ([]byte, error) {
	t := &textWriter{Options: o}
	for _, f := range r.shown(o) {
		t.finding(f)
	}
	t.footer(r)
	return t.Bytes(), nil
}

func (t *textWriter) paint(s string, attributes ...color.Attribute) string {
	if !t.Color {
		return s
	}
	c := color.New(color.Bold).Add(attributes...)
	c.EnableColor() // or the package would look at NO_COLOR and standard output
	return c.Sprint(s)
}

func (t *textWriter) finding(f Finding) {
	tint := severityColors[f.Severity]
	number := fmt.Sprintf("%2d", f.Line)
	margin := strings.Repeat(" ", len(number))
	bar := t.paint("|", color.FgBlue)

	heading := printable(fmt.Sprintf("%s[%s]", f.Severity, f.Rule))
	fmt.Fprintf(t, "%s: %s\n", t.paint(heading, tint), t.paint(printable(f.Message)))
	if f.File != "" {
		fmt.Fprintf(t, "%s%s %s\n", margin, t.paint("-->", color.FgBlue), printable(position(f.File, f.Line, f.Column)))
	}
	if strings.TrimSpace(f.Excerpt) != "" {
		line, indent, carets := underline(f.Excerpt, f.Column, f.EndColumn)
		fmt.Fprintf(t, "%s %s\n", margin, bar)
		fmt.Fprintf(t, "%s %s %s\n", t.paint(number, color.FgBlue), bar, line)
		fmt.Fprintf(t, "%s %s %s%s\n", margin, bar, strings.Repeat(" ", indent), t.paint(strings.Repeat("^", carets), tint))
	}
	for _, detail := range f.details(t.Options) {
		t.remark(margin, detail)
	}
	t.WriteByte('\n')
}

func (t *textWriter) remark(margin, text string) {
	fmt.Fprintf(t, "%s %s %s\n", margin, t.paint("=", color.FgBlue), printable(text))
}

// footer writes what could not be seen, then the summary.
func (t *textWriter) footer(r *Report) {
	gaps := r.gaps()
	for i, g := range gaps {
		if i == fewReasons && !t.Verbose {
			units := 0
			for _, rest := range gaps[i:] {
				units += len(rest.units)
			}
			fmt.Fprintf(t, "%s not fully rendered for %s (show with --verbose)\n",
				plural(units, "more unit"), plural(len(gaps)-i, "other reason"))
			break
		}
		t.gap(g)
	}
	if len(gaps) > 0 {
		t.WriteByte('\n')
	}
	for _, line := range r.summary(t.Options) {
		fmt.Fprintln(t, line)
	}
}

func (t *textWriter) gap(g gap) {
	reason, names := printable(g.reason), g.names(t.Options)
	if !t.Verbose {
		reason, names = clip(reason, shortReason), []string{list(names, t.Options)}
	}
	fmt.Fprintf(t, "%s: %s\n", t.paint(g.label(), color.FgYellow), reason)
	for _, name := range names {
		t.remark("  ", name)
	}
}
