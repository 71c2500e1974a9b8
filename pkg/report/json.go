package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"unicode"
	"unicode/utf16"
)

func encodeJSON(r *Report, _ Options) ([]byte, error) {
	out := *r
	out.SchemaVersion = SchemaVersion
	out.Units = orEmpty(r.Units)
	out.Findings = make([]Finding, len(r.Findings))
	for i, f := range r.Findings {
		f.Clusters, f.Related = orEmpty(f.Clusters), orEmpty(f.Related)
		out.Findings[i] = f
	}
	return marshal(out)
}

// orEmpty spares readers a null where they expect a list.
func orEmpty[T any](s []T) []T {
	if s == nil {
		return []T{}
	}
	return s
}

// marshal returns indented JSON that is safe in a terminal and in a GitHub log, and loses nothing:
// what encoding/json lets through can only be inside a string, where \u escapes decode to the same text.
func marshal(v any) ([]byte, error) {
	var plain bytes.Buffer
	encoder := json.NewEncoder(&plain)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(v); err != nil {
		return nil, err
	}

	var out bytes.Buffer
	out.Grow(plain.Len())
	for _, r := range plain.String() {
		opensCommand := r == '[' && bytes.HasSuffix(out.Bytes(), []byte("##"))
		if r == '\n' || unicode.IsGraphic(r) && !opensCommand {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.Bytes(), nil
}
