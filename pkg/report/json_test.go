package report

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestJSONHasListsNotNulls(t *testing.T) {
	assert.JSONEq(t, `{"schemaVersion": 1, "findings": [], "units": [], "suppressed": 0}`, write(t, &Report{}, "json", Options{}))
	assert.NotContains(t, write(t, sample(), "json", Options{}), "null")
}

func TestJSONKeepsTextExactly(t *testing.T) {
	r := filledWith("a\n\x1b\u009b\u202e\U000e0041 ##[x] \\##[ <é>")
	var got Report
	require.NoError(t, json.Unmarshal([]byte(write(t, r, "json", Options{})), &got))

	r.Findings[0].Excerpt = ""
	assert.Equal(t, r.Findings, got.Findings)
	assert.Equal(t, r.Units, got.Units)
}
