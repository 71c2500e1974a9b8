package report

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestText(t *testing.T) {
	assert.Equal(t, `error[hook-delete-race]: ClusterSecretStore/main may be looked up before its CRD is served
  --> chart/templates/store.yaml:9:5
   |
 9 |     helm.sh/hook-delete-policy: before-hook-creation
   |     ^^^^^^^^^^^^^^^^^^^^^^^^^^
   = the same release templates the CRD: chart/Chart.yaml:5
   = clusters: east, west
   = fix: move the resource to its own chart

2 skipped: the chart is not cached
   = HelmRelease/apps/db (2 clusters)

1 error, 0 warnings, 1 note hidden (show with --verbose)
3 units: 1 rendered, 0 partly rendered, 2 skipped
`, write(t, sample(), "text", Options{}))
}

func TestVerboseTextShowsNotes(t *testing.T) {
	out := write(t, sample(), "text", Options{Verbose: true})
	assert.Contains(t, out, "note[floating-pin]: the version floats\n   --> apps/db.yaml:120\n\n")
	assert.Contains(t, out, "HelmRelease/apps/db (east, west)\n")
	assert.Contains(t, out, "1 error, 0 warnings, 1 note\n")
}

func TestColorIsDecidedByTheOptionAlone(t *testing.T) {
	t.Setenv("NO_COLOR", "1")
	colored := write(t, sample(), "text", Options{Color: true})
	assert.Contains(t, colored, "\x1b[1;31merror[hook-delete-race]")
	assert.Equal(t, write(t, sample(), "text", Options{}), regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(colored, ""))
}

func TestSummary(t *testing.T) {
	r := &Report{
		Findings:   many(2, Warning),
		Suppressed: 4,
		Base:       &Base{Commit: "0123456789abcdef0123", Fixed: 3, Unchanged: 7},
		Units:      []Unit{{Status: Partial}, {Status: Failed}},
	}
	assert.Contains(t, write(t, r, "text", Options{}), `
0 errors, 2 warnings, 4 suppressed
since 0123456789ab: 2 new, 3 fixed, 7 unchanged and not shown
2 units: 0 rendered, 1 partly rendered, 0 skipped, 1 failed
`)
}

func TestLongListsAreShortenedUnlessVerbose(t *testing.T) {
	r := &Report{Findings: many(1, Error)}
	for i := range 9 {
		r.Findings[0].Clusters = append(r.Findings[0].Clusters, fmt.Sprint("c", i))
		r.Units = append(r.Units,
			Unit{Kind: "Chart", Name: fmt.Sprint("a", i), Status: Partial, Reason: fmt.Sprint("reason ", i)},
			Unit{Kind: "Chart", Name: fmt.Sprint("b", i), Status: Skipped, Reason: "the registry is down"})
	}

	short := write(t, r, "text", Options{})
	assert.Contains(t, short, "= clusters: c0, c1, c2, c3, c4 and 4 more\n")
	assert.Contains(t, short, `
9 skipped: the registry is down
   = Chart/b0, Chart/b1, Chart/b2, Chart/b3, Chart/b4 and 4 more
1 partly rendered: reason 0
   = Chart/a0
1 partly rendered: reason 1
   = Chart/a1
7 more units not fully rendered for 7 other reasons (show with --verbose)
`)

	full := write(t, r, "text", Options{Verbose: true})
	assert.Equal(t, 1, strings.Count(full, "the registry is down"))
	assert.Contains(t, full, "c7, c8\n")
	for _, u := range r.Units {
		assert.Contains(t, full, "= Chart/"+u.Name+"\n")
	}
}

func TestUnderline(t *testing.T) {
	x := func(n int) string { return strings.Repeat("x", n) }
	tests := []struct {
		name, source      string
		column, endColumn int
		line              string
		indent, carets    int
	}{
		{"tabs", "\tkey:\tv", 7, 8, "    key:    v", 12, 1},
		{"accents", "é\u0301: key", 5, 8, "é\u0301: key", 3, 3},
		{"wide characters", "名前: 値", 5, 6, "名前: 値", 6, 2},
		{"control characters", "\x1b: key", 4, 7, `\x1b: key`, 6, 3},
		{"carriage return", "key: v\r", 1, 4, "key: v", 0, 3},
		{"no column", "  key: v", 0, 0, "  key: v", 2, 6},
		{"no end", "key: value", 6, 0, "key: value", 5, 5},
		{"past the end", "key:", 40, 50, "key:", 4, 1},
		{"long, span first", "key" + x(500), 1, 4, "key" + x(117) + "...", 0, 3},
		{"long, span inside", x(500) + "key" + x(500), 501, 504, "..." + x(30) + "key" + x(87) + "...", 33, 3},
		{"long, span last", x(500) + "key", 501, 504, "..." + x(117) + "key", 120, 3},
		{"long span", x(500), 3, 400, x(120) + "...", 2, 118},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			line, indent, carets := underline(tt.source, tt.column, tt.endColumn)
			assert.Equal(t, []any{tt.line, tt.indent, tt.carets}, []any{line, indent, carets})
		})
	}
}
