package templates

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"testing"
	"text/template"

	"github.com/stretchr/testify/require"
)

func execute(text []byte) (string, error) {
	parsed, err := template.New("t").Parse(string(text))
	if err != nil {
		return "", err
	}
	var out strings.Builder
	err = parsed.Execute(&out, map[string]any{"Values": map[string]any{"a": "x", "list": []string{"p", "q"}}})
	return out.String(), err
}

// These would make the fuzzer loop for long, or are the marks themselves.
var unsuitable = regexp.MustCompile(`\d{3}|\de|0[xX]|[\x{e000}\x{e001}]`)

func FuzzInsertionsChangeNoRender(f *testing.F) {
	for _, seed := range []string{
		"a: {{ .Values.a }}\n  {{- if .Values.a }}\nb: 1\n{{- else -}}\n c {{ end }}\n",
		"{{- range $i, $v := .Values.list -}}\n\n  - {{ $v -}}\n  {{ $.Values.a | print }}\r\n{{ end }}",
		"{{ define \"d\" -}}\nkey: {{ .Values.a }}\n- other: 1\n{{- end }}{{/* c */}}\n{{ template \"d\" . }}",
		"{{\n(print .Values.a)\n}}{{ with .Values }}{{- .a }}{{ end }}{", "{ {{- .Values.a }}",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		if unsuitable.Match(text) {
			t.Skip()
		}
		want, err := execute(text)
		if err != nil {
			t.Skip()
		}
		file, id := NewFile(text), func(line int) int { return line }
		edits := slices.Concat(file.Marks(false, id), file.Marks(true, id))
		for _, p := range file.Prints() {
			edits = append(edits, p.Before(`$_ := `+p.Map))
		}
		edited := Apply(text, edits)
		require.Equal(t, bytes.Count(text, []byte("\n")), bytes.Count(edited, []byte("\n")))
		output, err := execute(edited)
		require.NoError(t, err, string(edited))
		plain, _ := Unmark(output)
		require.Equal(t, want, plain)
	})
}
