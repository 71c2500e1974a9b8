package document

import (
	"bytes"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzSplit(f *testing.F) {
	for _, seed := range []string{"a: 1\n---\nb: 2\n", "---\r\n# c\r\n---\r\n\r\n--- # d\r\na: |\r\n  ---\r\n", "a: [\n---", "a: *b\n---\n\ta"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		lines := bytes.SplitAfter(data, []byte("\n"))
		var kept []byte
		for _, text := range Split(data) {
			rest := bytes.Join(lines[text.Line-1:], nil)
			require.True(t, bytes.HasPrefix(bytes.TrimPrefix(rest, []byte("---")), text.Data), "a document starts on its line")
			if _, err := text.Decode(); err != nil {
				require.GreaterOrEqual(t, LineOf(err), text.Line)
				require.LessOrEqual(t, LineOf(err), len(lines))
			}
			kept = append(kept, text.Data...)
		}
		require.Equal(t, bytes.Count(data, []byte(":")), bytes.Count(kept, []byte(":")), "no content is lost")
	})
}

const crdStart = `kind: CustomResourceDefinition
spec:
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        properties:
          description:
            description: `

// Whatever a description holds, cutting it, or the whole schema, leaves the rest as it was.
func FuzzCuts(f *testing.F) {
	for _, seed := range []string{"plain", "|\nopenAPIV3Schema:\n\ndescription: x", "\"quoted\nover lines\"", ">-\n# no comment\n- no list"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, description string) {
		crd := []byte(crdStart + strings.ReplaceAll(description, "\n", "\n              ") + "\n            type: string\n    served: true\n")
		whole, err := Values(crd)
		if err != nil || strings.ContainsAny(description, "\r\u0085\u2028\u2029") {
			t.Skip("not YAML, or it breaks a line without the indentation")
		}
		field := Path{"spec", "versions", 0, "schema", "openAPIV3Schema", "properties", "description", "type"}
		brief, err := Values(WithoutDescriptions(crd))
		require.NoError(t, err)
		require.Equal(t, whole.Get(field...), brief.Get(field...))
		bare, err := Values(WithoutSchemas(crd))
		require.NoError(t, err)
		require.Nil(t, bare.Get(field[:5]...))
		require.Equal(t, whole.Get("spec", "versions", 0, "served"), bare.Get("spec", "versions", 0, "served"))
	})
}

func FuzzParsePath(f *testing.F) {
	for _, seed := range []string{"spec.images[0].tag", "[1][2]", "a..b[", "a[-1]", "a[x]"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		path := ParsePath(text)
		require.Equal(t, path, ParsePath(path.String()))
	})
}
