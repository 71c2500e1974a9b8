package rules_test

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatrial-dev/seatrial/pkg/lint"
)

func TestEveryRuleHasItsPageTestAndFixtures(t *testing.T) {
	all, err := lint.Rules(context.Background(), lint.Options{Root: t.TempDir(), CacheDir: t.TempDir()})
	require.NoError(t, err)
	require.NotEmpty(t, all)
	for _, rule := range all {
		dir := filepath.Join(rule.Family, rule.ID)
		assert.Regexp(t, `^# `+rule.ID+`\n(?s:.*)\n## Fix\n`, rule.Help, dir)
		assert.FileExists(t, filepath.Join(dir, "rule_test.rego"))
		fixture, err := os.ReadFile(filepath.Join(dir, "fixture.txtar"))
		require.NoError(t, err)
		assert.Regexp(t, `(?m)^stdout .*(error|warning|note) `+regexp.QuoteMeta(rule.ID), string(fixture), "%s must fire in its fixture", rule.ID)
		assert.Regexp(t, `(?m)^! stdout .*`+regexp.QuoteMeta(rule.ID), string(fixture), "%s needs a look-alike", rule.ID)
	}
}
