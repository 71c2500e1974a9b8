package report

import (
	"encoding/xml"
	"strings"
)

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"` // always 0, but some readers require it
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Skipped int         `xml:"skipped,attr"`
	Cases   []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Line    int           `xml:"line,attr,omitempty"`
	Failure *junitOutcome `xml:"failure"`
	Skipped *junitOutcome `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitOutcome struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

func encodeJUnit(r *Report, _ Options) ([]byte, error) {
	findings, units := junitFindings(r.Findings), junitUnits(r.Units)
	out, err := xml.MarshalIndent(junitSuites{
		Name:        "seatrial",
		junitCounts: junitCounts{Tests: findings.Tests + units.Tests, Failures: findings.Failures},
		Suites:      []junitSuite{findings, units},
	}, "", "  ")
	return []byte(xml.Header + string(out) + "\n"), err
}

func junitFindings(findings []Finding) junitSuite {
	suite := junitSuite{Name: "findings", junitCounts: junitCounts{Tests: len(findings)}}
	for _, f := range findings {
		var t textWriter
		t.finding(f)
		text := strings.TrimSpace(t.String())

		// Readers merge cases with equal names, and one line can have several findings.
		name := strings.TrimPrefix(position(f.File, f.Line, 0)+": "+f.Message, ": ")
		c := junitCase{Name: printable(name), Class: printable(f.Rule), File: printable(f.File), Line: f.Line}
		if f.Severity == Note {
			c.Output = text
		} else {
			c.Failure = &junitOutcome{Message: printable(f.Message), Type: string(f.Severity), Text: text}
			suite.Failures++
		}
		suite.Cases = append(suite.Cases, c)
	}
	return suite
}

// junitUnits fails no case: a failed unit has a finding, which may be suppressed or older than the base.
func junitUnits(units []Unit) junitSuite {
	suite := junitSuite{Name: "units", junitCounts: junitCounts{Tests: len(units)}}
	for _, u := range units {
		c := junitCase{Name: printable(u.id()), Class: "units"}
		if u.Cluster != "" {
			c.Class += "." + printable(u.Cluster)
		}
		if u.Status != Rendered {
			c.Skipped = &junitOutcome{Message: printable(u.Status.phrase() + ": " + u.Reason)}
			suite.Skipped++
		}
		suite.Cases = append(suite.Cases, c)
	}
	return suite
}
