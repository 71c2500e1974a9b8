package report

import (
	"fmt"
	"strings"
)

// GitHub drops annotations past these limits without a word.
const (
	annotationsPerLevel = 10
	annotationLength    = 4096
)

var (
	annotationLevels = map[Severity]string{Error: "error", Warning: "warning", Note: "notice"}
	messageEscaper   = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	propertyEscaper  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// encodeGitHub writes annotations while GitHub will show them, and the other findings as text for the log.
func encodeGitHub(r *Report, o Options) ([]byte, error) {
	t := &textWriter{Options: Options{Verbose: o.Verbose}}
	used := map[Severity]int{}
	var rest []Finding
	for _, f := range worstFirst(r.shown(o)) {
		if used[f.Severity]++; used[f.Severity] > annotationsPerLevel {
			rest = append(rest, f)
			continue
		}
		fmt.Fprintln(t, annotation(f))
	}
	if len(rest) > 0 {
		fmt.Fprintf(t, "%s left out of the annotations, as GitHub shows %d of each level:\n\n",
			plural(len(rest), "finding"), annotationsPerLevel)
	}
	for _, f := range rest {
		t.finding(f)
	}
	t.footer(r)
	return t.Bytes(), nil
}

func annotation(f Finding) string {
	var properties []string
	set := func(key string, value any) {
		properties = append(properties, key+"="+propertyEscaper.Replace(printable(fmt.Sprint(value))))
	}
	if f.File != "" {
		set("file", f.File)
		set("line", max(f.Line, 1))
		if f.Line > 0 && f.Column > 0 {
			set("col", f.Column)
			if f.EndColumn > f.Column {
				set("endColumn", f.EndColumn)
			}
		}
	}
	set("title", f.Rule)

	// The fix comes before the related places here, so that it survives the cut.
	lines := []string{clip(printable(f.Message), annotationLength/2)}
	if f.Fix != "" {
		lines = append(lines, "fix: "+printable(f.Fix))
	}
	f.Fix = ""
	for _, detail := range f.details(Options{}) {
		lines = append(lines, printable(detail))
	}
	if f.File != "" {
		// The log shows an annotation's message without its properties.
		lines = append(lines, "at "+printable(position(f.File, f.Line, 0)))
	}
	message := messageEscaper.Replace(clip(strings.Join(lines, "\n"), annotationLength))
	return fmt.Sprintf("::%s %s::%s", annotationLevels[f.Severity], strings.Join(properties, ","), message)
}
