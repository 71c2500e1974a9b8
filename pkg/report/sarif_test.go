package report

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// parseSARIF keeps nulls as they were written, so that the schema sees them.
func parseSARIF(t *testing.T, text string) *sarif.Report {
	t.Helper()
	log, err := sarif.FromString(text, sarif.WithStrictValidation())
	require.NoError(t, err)
	require.Len(t, log.Runs, 1)
	return log
}

func validRun(t *testing.T, r *Report) *sarif.Run {
	t.Helper()
	log := parseSARIF(t, write(t, r, "sarif", Options{}))
	require.NoError(t, log.Validate())
	return log.Runs[0]
}

func TestSARIF(t *testing.T) {
	run := validRun(t, sample())
	require.Len(t, run.Results, 2)
	assert.Nil(t, run.AutomationDetails)
	assert.Equal(t, "1.2.3", *run.Tool.Driver.Version)

	result := run.Results[0]
	assert.Equal(t, `ClusterSecretStore/main may be looked up before its CRD is served
[the same release templates the CRD: chart/Chart.yaml:5](1)
clusters: east, west
fix: move the resource to its own chart`, *result.Message.Text)
	assert.Equal(t, 1, result.RelatedLocations[0].ID)
	assert.Equal(t, map[string]string{"seatrial/v1": "5eed"}, result.PartialFingerprints)
	region := result.Locations[0].PhysicalLocation.Region
	assert.Equal(t, []int{9, 5, 9, 31}, []int{*region.StartLine, *region.StartColumn, *region.EndLine, *region.EndColumn})
	assert.Equal(t, "# The page", *run.Tool.Driver.Rules[result.RuleIndex].Help.Markdown)

	// The second rule is not described in the report.
	for _, result := range run.Results {
		rule := run.Tool.Driver.Rules[result.RuleIndex]
		assert.Equal(t, *result.RuleID, *rule.ID)
		assert.NotContains(t, []string{*rule.ShortDescription.Text, *rule.FullDescription.Text, *rule.Help.Text}, "")
	}
}

func TestSARIFStaysValid(t *testing.T) {
	twice := Related{File: "a.yaml"}
	long := strings.Repeat("é", 5000)
	assert.Empty(t, validRun(t, &Report{}).Results)
	assert.Len(t, validRun(t, filledWith("a b\n%zz\\\x00")).Results, 1)

	run := validRun(t, &Report{
		Findings: []Finding{{Rule: "r", Severity: Warning, Related: []Related{twice, twice}}, {Rule: "r", Severity: Note}},
		Rules:    []Rule{{ID: "r", Title: long, Description: long}, {ID: "r"}},
	})
	require.Len(t, run.Tool.Driver.Rules, 1)
	assert.Len(t, []rune(*run.Tool.Driver.Rules[0].ShortDescription.Text), 1024)
	assert.Len(t, []rune(*run.Tool.Driver.Rules[0].FullDescription.Text), 1024)
}

func TestSARIFEncodesURIs(t *testing.T) {
	run := validRun(t, filledWith("c:my apps/é#1?50%.yaml"))
	assert.Equal(t, "c%3Amy%20apps/%C3%A9%231%3F50%25.yaml", *run.Results[0].Locations[0].PhysicalLocation.ArtifactLocation.URI)
}

func TestSARIFLinksCannotBeForged(t *testing.T) {
	run := validRun(t, &Report{Findings: []Finding{{
		Rule: "r", Severity: Error, File: "a.yaml", Message: `\[here](https://example.com) {0}`,
		Related: []Related{{File: "b.yaml", Line: 2, Message: `x](9) [y\`}},
	}}})
	assert.Equal(t, `\\\[here\](https://example.com) {{0}}`+"\n"+`[x\](9) \[y\\: b.yaml:2](1)`, *run.Results[0].Message.Text)
}

func TestSARIFKeepsTheWorstOfTooMany(t *testing.T) {
	r := &Report{Findings: append(many(sarifResults, Note), many(2, Error)...)}
	run := parseSARIF(t, write(t, r, "sarif", Options{})).Runs[0]
	require.Len(t, run.Results, sarifResults)
	assert.Equal(t, "error", run.Results[1].Level)
	assert.Contains(t, *run.Invocations[0].ToolExecutionNotifications[0].Message.Text, "2 findings left out")
}

func TestSARIFFitsTheSizeLimit(t *testing.T) {
	r := &Report{Findings: append(many(300, Warning), many(1, Error)...)}
	for i := range r.Findings {
		r.Findings[i].Fix = fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, i))) // does not compress
	}
	out, err := sarifWithin(r, sarifResults, 5000)
	require.NoError(t, err)
	assert.LessOrEqual(t, gzipSize(out), 5000)
	assert.Equal(t, "error", parseSARIF(t, string(out)).Runs[0].Results[0].Level)
}
