package policy

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestGenerated keeps the file that tells opa and regal which functions rules may call.
func TestGenerated(t *testing.T) {
	const file = "../../../.regal/capabilities.json"
	want, err := json.Marshal(Capabilities())
	require.NoError(t, err)
	if os.Getenv("UPDATE") != "" {
		require.NoError(t, os.WriteFile(file, append(want, '\n'), 0o600))
	}
	got, err := os.ReadFile(file)
	require.NoError(t, err)
	assert.JSONEq(t, string(want), string(got), "run make generate")
}
