package report

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func firstLine(s string) string {
	line, _, _ := strings.Cut(s, "\n")
	return line
}

func TestAnnotation(t *testing.T) {
	out := write(t, sample(), "github", Options{})
	assert.Equal(t, "::error file=chart/templates/store.yaml,line=9,col=5,endColumn=31,title=hook-delete-race"+
		"::ClusterSecretStore/main may be looked up before its CRD is served"+
		"%0Afix: move the resource to its own chart"+
		"%0Athe same release templates the CRD: chart/Chart.yaml:5"+
		"%0Aclusters: east, west"+
		"%0Aat chart/templates/store.yaml:9", firstLine(out))
	assert.NotContains(t, out, "::notice")
	assert.Contains(t, write(t, sample(), "github", Options{Verbose: true}), "\n::notice file=apps/db.yaml,line=120,title=floating-pin::")
}

func TestAnnotationIsEscaped(t *testing.T) {
	r := &Report{Findings: []Finding{{Rule: "a::b", Severity: Warning, File: "x,line=7%.yaml", Line: 1, Message: "100%0A"}}}
	assert.Equal(t, "::warning file=x%2Cline=7%25.yaml,line=1,title=a%3A%3Ab::100%250A%0Aat x,line=7%25.yaml:1",
		firstLine(write(t, r, "github", Options{})))
}

func TestLongAnnotationKeepsItsFix(t *testing.T) {
	r := &Report{Findings: []Finding{{Rule: "r", Severity: Error, Message: strings.Repeat("x", 9000), Fix: "do this"}}}
	line := firstLine(write(t, r, "github", Options{}))
	assert.Less(t, len(line), annotationLength)
	assert.Contains(t, line, "fix: do this")
}

func TestFindingsPastTheAnnotationLimitGoToTheLog(t *testing.T) {
	out := write(t, &Report{Findings: slices.Concat(many(11, Warning), many(12, Error))}, "github", Options{Color: true})
	assert.Equal(t, 10, strings.Count(out, "::error file="))
	assert.Equal(t, 10, strings.Count(out, "::warning file="))
	assert.Contains(t, out, "\n3 findings left out of the annotations")
	assert.Contains(t, out, "\nerror[r]: error 11\n")
}
