package suppress

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/seatrial-dev/seatrial/pkg/internal/finding"
	"github.com/seatrial-dev/seatrial/pkg/report"
)

// BaselineFile is read, if it exists, when no other is named.
const BaselineFile = ".seatrial-baseline.json"

const baselineVersion = 1

type baseline struct {
	Version  int        `json:"version"`
	Findings []accepted `json:"findings"`
}

// accepted is matched by its fingerprint; the rest is for whoever reviews the file.
type accepted struct {
	Fingerprint string `json:"fingerprint"`
	Rule        string `json:"rule"`
	File        string `json:"file"`
	Message     string `json:"message"`
}

// ReadBaseline returns the fingerprints that a baseline accepts.
func ReadBaseline(data []byte) (map[string]bool, error) {
	var b baseline
	if err := json.Unmarshal(data, &b); err != nil {
		return nil, err
	}
	if b.Version != baselineVersion {
		return nil, fmt.Errorf("its format version is %d, and this seatrial reads version %d", b.Version, baselineVersion)
	}
	fingerprints := map[string]bool{}
	for _, one := range b.Findings {
		fingerprints[one.Fingerprint] = true
	}
	return fingerprints, nil
}

// WriteBaseline returns a baseline that accepts the errors and warnings among findings.
func WriteBaseline(findings []finding.Found) []byte {
	b := baseline{Version: baselineVersion, Findings: []accepted{}}
	for _, f := range findings {
		if f.Severity.AtLeast(report.Warning) {
			b.Findings = append(b.Findings, accepted{f.Identity(), f.Rule, f.File, f.Message})
		}
	}
	slices.SortFunc(b.Findings, func(a, b accepted) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Fingerprint, b.Fingerprint), cmp.Compare(a.Message, b.Message))
	})
	b.Findings = slices.CompactFunc(b.Findings, func(a, b accepted) bool { return a.Fingerprint == b.Fingerprint })
	data, _ := json.MarshalIndent(b, "", "  ") // strings always encode
	return append(data, '\n')
}
