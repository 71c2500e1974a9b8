package lint

import (
	"context"

	"github.com/seatrial-dev/seatrial/pkg/internal/analysis"
	"github.com/seatrial-dev/seatrial/pkg/report"
)

// Rules lists the built-in rules and the repository's own, with the severities that its config gives them.
// A rule that is turned off has the severity "off".
func Rules(ctx context.Context, o Options) ([]report.Rule, error) {
	return with(ctx, o, func(s *analysis.Session) (all []report.Rule, err error) {
		rules, err := s.Rules(ctx)
		if err != nil {
			return nil, err
		}
		for _, rule := range rules.Rules() {
			all = append(all, rules.Describe(rule.ID))
		}
		return all, nil
	})
}

// TestResult is the outcome of one Rego test.
type TestResult struct {
	Name, File, Error string
	Line              int
	Passed            bool
}

// Test runs the Rego tests in the repository's policy directories.
func Test(ctx context.Context, o Options) ([]TestResult, error) {
	return with(ctx, o, func(s *analysis.Session) (all []TestResult, err error) {
		rules, err := s.Rules(ctx)
		if err != nil {
			return nil, err
		}
		results, err := rules.Test(ctx)
		for _, result := range results {
			all = append(all, TestResult(result))
		}
		return all, err
	})
}
