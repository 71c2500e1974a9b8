package report

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
)

// The limits of GitHub code scanning.
const (
	sarifResults     = 5000 // it accepts 25,000, but keeps no more than this
	sarifGzipBytes   = 10_000_000
	sarifDescription = 1024
)

// Our own limits, so that one finding cannot crowd out the rest.
const (
	sarifRelated = 100
	sarifPhrase  = 4096
)

// In a SARIF message, brackets make links and braces make placeholders.
var sarifEscaper = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func encodeSARIF(r *Report, _ Options) ([]byte, error) {
	return sarifWithin(r, sarifResults, sarifGzipBytes)
}

func sarifWithin(r *Report, results, gzipBytes int) ([]byte, error) {
	findings := worstFirst(r.Findings)
	for keep := min(len(findings), results); ; keep = keep * 3 / 4 {
		out, err := marshal(sarif.NewReport().AddRun(sarifRun(r, findings[:keep])))
		if err != nil || keep == 0 || len(out) <= gzipBytes || gzipSize(out) <= gzipBytes {
			return out, err
		}
	}
}

func gzipSize(data []byte) int {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write(data) // a bytes.Buffer does not fail
	_ = w.Close()
	return packed.Len()
}

// sarifRun sets no automationDetails, which would override the category given at upload.
func sarifRun(r *Report, findings []Finding) *sarif.Run {
	run := sarif.NewRunWithInformationURI("seatrial", "https://github.com/seatrial-dev/seatrial").
		WithColumnKind("unicodeCodePoints")
	if r.Version != "" {
		run.Tool.Driver.WithVersion(r.Version)
	}
	for _, f := range findings {
		if run.GetRuleIndex(f.Rule) < 0 {
			run.Tool.Driver.AddRule(sarifRule(r.ruleOf(f)))
		}
		run.AddResult(sarifResult(f).WithRuleIndex(run.GetRuleIndex(f.Rule)))
	}

	invocation := sarif.NewInvocation().WithExecutionSuccessful(true)
	notify := func(text string) {
		invocation.AddToolExecutionNotification(sarif.NewNotification().
			WithLevel(sarif.LevelWarning).WithMessage(sarif.NewTextMessage(text)))
	}
	if left := len(r.Findings) - len(findings); left > 0 {
		notify(plural(left, "finding") + " left out to stay within the limits of code scanning; the worst were kept")
	}
	if countStatuses(r.Units)[Rendered] < len(r.Units) {
		notify(r.coverage())
	}
	return run.AddInvocation(invocation)
}

// ruleOf returns the description of a finding's rule, or a bare one if the report has none.
func (r *Report) ruleOf(f Finding) Rule {
	if i := slices.IndexFunc(r.Rules, func(rule Rule) bool { return rule.ID == f.Rule }); i >= 0 {
		return r.Rules[i]
	}
	return Rule{ID: f.Rule, Severity: f.Severity}
}

// sarifRule fills every text that code scanning requires, though a user's rule may have none.
func sarifRule(rule Rule) *sarif.ReportingDescriptor {
	title := cmp.Or(printable(rule.Title), printable(rule.ID))
	description := cmp.Or(printable(rule.Description), title)
	level := string(cmp.Or(rule.Severity, Warning))

	properties := sarif.NewPropertyBag()
	properties.Add("problem.severity", strings.Replace(level, string(Note), "recommendation", 1))
	if rule.Family != "" {
		properties.AddTag(rule.Family)
	}
	return sarif.NewRule(rule.ID).
		WithName(rule.ID).
		WithDescription(clip(title, sarifDescription)).
		WithFullDescription(sarif.NewMultiformatMessageString().WithText(clip(description, sarifDescription))).
		WithMarkdownHelp(cmp.Or(strings.TrimSpace(rule.Help), markdownText(description))).
		WithDefaultConfiguration(sarif.NewReportingConfiguration().WithLevel(level)).
		WithProperties(properties)
}

func sarifResult(f Finding) *sarif.Result {
	result := sarif.NewRuleResult(f.Rule).
		WithLevel(string(f.Severity)).
		AddLocation(sarifLocation(f.File, f.Line, f.Column, f.EndColumn))
	if f.Fingerprint != "" {
		// Not primaryLocationLineHash: the upload computes that, and warns about any other value.
		result.WithPartialFingerprints(map[string]string{"seatrial/v1": f.Fingerprint})
	}

	lines := []string{sarifText(cmp.Or(f.Message, f.Rule))}
	for i, related := range f.Related[:min(len(f.Related), sarifRelated)] {
		if related.File == "" {
			lines = append(lines, sarifText(related.Message))
			continue
		}
		// Code scanning shows a related location only if the message links to its id.
		id := i + 1
		lines = append(lines, fmt.Sprintf("[%s](%d)", sarifText(related.phrase()), id))
		result.AddRelatedLocation(sarifLocation(related.File, related.Line, 0, 0).
			WithID(id).WithMessage(sarif.NewTextMessage(sarifText(cmp.Or(related.Message, related.File)))))
	}
	f.Related = nil
	for _, detail := range f.details(Options{}) {
		lines = append(lines, sarifText(detail))
	}
	return result.WithMessage(sarif.NewTextMessage(strings.Join(lines, "\n")))
}

func sarifText(s string) string {
	return sarifEscaper.Replace(clip(printable(s), sarifPhrase))
}

// sarifLocation always has a URI and a line, since one result without them gets the whole file refused.
func sarifLocation(file string, line, column, endColumn int) *sarif.Location {
	region := sarif.NewSimpleRegion(max(line, 1), max(line, 1))
	if line > 0 && column > 0 {
		region.WithStartColumn(column)
		if endColumn > column {
			region.WithEndColumn(endColumn)
		}
	}
	// A colon in the first segment would be read as a scheme.
	uri := strings.ReplaceAll((&url.URL{Path: cmp.Or(file, ".")}).EscapedPath(), ":", "%3A")
	return sarif.NewLocationWithPhysicalLocation(sarif.NewPhysicalLocation().
		WithArtifactLocation(sarif.NewSimpleArtifactLocation(uri)).
		WithRegion(region))
}
