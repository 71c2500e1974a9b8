package report

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func sample() *Report {
	return &Report{
		SchemaVersion: SchemaVersion,
		Version:       "1.2.3",
		Findings: []Finding{
			{Rule: "floating-pin", Severity: Note, Message: "the version floats", File: "apps/db.yaml", Line: 120},
			{
				Rule: "hook-delete-race", Severity: Error,
				Message: "ClusterSecretStore/main may be looked up before its CRD is served",
				Fix:     "move the resource to its own chart",
				File:    "chart/templates/store.yaml", Line: 9, Column: 5, EndColumn: 31,
				Excerpt:     "    helm.sh/hook-delete-policy: before-hook-creation",
				Clusters:    []string{"east", "west"},
				Related:     []Related{{File: "chart/Chart.yaml", Line: 5, Message: "the same release templates the CRD"}},
				Fingerprint: "5eed",
			},
		},
		Units: []Unit{
			{Kind: "Chart", Name: "store", Status: Rendered},
			{Kind: "HelmRelease", Namespace: "apps", Name: "db", Cluster: "east", Status: Skipped, Reason: "the chart is not cached"},
			{Kind: "HelmRelease", Namespace: "apps", Name: "db", Cluster: "west", Status: Skipped, Reason: "the chart is not cached"},
		},
		Rules: []Rule{{
			ID: "hook-delete-race", Family: "hooks", Severity: Error,
			Title: "Hook deletion races", Description: "Helm deletes the hook too early.", Help: "# The page",
		}},
	}
}

// filledWith returns a report in which every string that a repository can influence is s.
func filledWith(s string) *Report {
	f := Finding{
		Rule: s, Severity: Error, Message: s, Fix: s, File: s, Line: 1, Column: 2, EndColumn: 4, Excerpt: s,
		Object: s, Unit: s, Clusters: []string{s}, Related: []Related{{File: s, Line: 1, Message: s}, {Message: s}},
	}
	return &Report{
		Findings: []Finding{f},
		Units:    []Unit{{Kind: s, Namespace: s, Name: s, Cluster: s, Chart: s, Status: Partial, Reason: s}},
		Rules:    []Rule{{ID: s, Family: s, Title: s, Description: s, Help: s}},
	}
}

func many(n int, severity Severity) []Finding {
	findings := make([]Finding, n)
	for i := range findings {
		findings[i] = Finding{Rule: "r", Severity: severity, Message: fmt.Sprintf("%s %d", severity, i), File: "a.yaml", Line: i + 1}
	}
	return findings
}

func write(t *testing.T, r *Report, format string, o Options) string {
	t.Helper()
	var out strings.Builder
	require.NoError(t, r.Write(&out, format, o))
	return out.String()
}

func TestUnknownFormatNamesTheKnownOnes(t *testing.T) {
	err := sample().Write(&strings.Builder{}, "yaml", Options{})
	assert.EqualError(t, err, `unknown format "yaml": use one of text, json, sarif, github, markdown, junit`)
}

type fullDisk struct{}

var errFull = errors.New("no space left")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestEveryFormat(t *testing.T) {
	for _, format := range Formats() {
		t.Run(format, func(t *testing.T) {
			r := sample()
			assert.Equal(t, write(t, r, format, Options{}), write(t, r, format, Options{}), "the bytes are stable")
			assert.Equal(t, sample(), r, "the report is untouched")
			assert.ErrorIs(t, r.Write(fullDisk{}, format, Options{}), errFull)
			assert.True(t, strings.HasSuffix(write(t, &Report{}, format, Options{}), "\n"))
		})
	}
}

func TestCountIsExact(t *testing.T) {
	r := sample()
	assert.Equal(t, []int{1, 0, 1}, []int{r.Count(Error), r.Count(Warning), r.Count(Note)})
}

// Any format may be printed to a terminal or a GitHub log.
func FuzzRepositoryTextIsInert(f *testing.F) {
	for _, s := range []string{
		"\x1b[2J\a\b\x7f\u009b31m", "a\u202eb\u2066c\u2028d", "\xff\xc0", "\U000e0041",
		"::stop-commands::x", "a\n  ::error::b\r::error::c", "##[error]x", "#\u200b#[error]", "x##", "[x",
	} {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		for _, format := range Formats() {
			for _, o := range []Options{{}, {Verbose: true}} {
				out := write(t, filledWith(s), format, o)
				assert.True(t, utf8.ValidString(out), format)
				assert.NotContains(t, out, "##[", format)
				assert.False(t, strings.ContainsFunc(out, func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) }), "%s: %q", format, out)

				commands := 0
				for line := range strings.Lines(out) {
					if strings.HasPrefix(strings.TrimSpace(line), "::") {
						commands++
					}
				}
				assert.Equal(t, map[string]int{"github": 1}[format], commands, "%s: %s", format, out)
			}
		}
	})
}
