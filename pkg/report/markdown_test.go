package report

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestMarkdown(t *testing.T) {
	assert.Equal(t, strings.ReplaceAll(`## seatrial

1 error, 0 warnings, 1 note hidden (show with --verbose)

3 units: 1 rendered, 0 partly rendered, 2 skipped

### Findings

- **error** 'hook-delete-race': ClusterSecretStore/main may be looked up before its CRD is served
  - at 'chart/templates/store.yaml:9:5'
  - the same release templates the CRD: chart/Chart.yaml:5
  - clusters: east, west
  - fix: move the resource to its own chart

### Not fully rendered

- **2 skipped**: the chart is not cached
  - HelmRelease/apps/db (2 clusters)
`, "'", "`"), write(t, sample(), "markdown", Options{}))
}

func TestMarkdownTextStaysText(t *testing.T) {
	for text, want := range map[string]string{
		"![a](https://example.com)": `!\[a\](https\://example.com)`,
		"<img src=x> &amp;":         `\<img src=x\> \&amp;`,
		"*a* _b_ ~c~ `d` $e$ |":     "\\*a\\* \\_b\\_ \\~c\\~ \\`d\\` \\$e\\$ \\|",
		"a\n\n# heading":            `a \# heading`,
		`\<b>`:                      `\\\<b\>`,
		"---":                       `\---`,
		"1. item":                   `1\. item`,
		"www.example.com":           `www\.example.com`,
		"@team #12":                 `@<!-- -->team \#<!-- -->12`,
	} {
		assert.Equal(t, want, markdownText(text))
	}
	assert.NotContains(t, write(t, filledWith("`<b>"), "markdown", Options{}), "<b>")
}

func TestMarkdownFitsAJobSummary(t *testing.T) {
	long := strings.Repeat("é", 3000)
	r := &Report{Findings: append(many(400, Warning), many(1, Error)...)}
	for i, f := range r.Findings {
		r.Findings[i].Fix = long
		r.Units = append(r.Units, Unit{Status: Skipped, Reason: f.Message + long})
	}
	out := write(t, r, "markdown", Options{Verbose: true})
	assert.Less(t, len(out), 1<<20)
	assert.Contains(t, out, "### Findings\n\n- **error**")
	assert.Regexp(t, `\n\d+ more findings left out`, out)
	assert.Regexp(t, `\n\d+ more reasons left out`, out)
}
