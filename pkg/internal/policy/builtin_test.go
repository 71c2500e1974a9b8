package policy

import (
	"io/fs"
	"os"
	"path"
	"testing"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/tester"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatrial-dev/seatrial/pkg/internal/tables"
)

// TestRego runs the Rego tests of the built-in rules, the adapters and the examples.
func TestRego(t *testing.T) {
	capabilities := Capabilities()
	t.Chdir("../../..")
	modules := map[string]*ast.Module{}
	for _, dir := range []string{"rules", "policies"} {
		require.NoError(t, fs.WalkDir(os.DirFS("."), dir, func(name string, _ fs.DirEntry, err error) error {
			if err != nil || path.Ext(name) != ".rego" {
				return err
			}
			text, err := os.ReadFile(name)
			if err == nil {
				modules[name], err = ast.ParseModuleWithOpts(name, string(text), ast.ParserOptions{ProcessAnnotation: true})
			}
			return err
		}))
	}
	runner := tester.NewRunner().SetCompiler(ast.NewCompiler().WithCapabilities(capabilities)).SetStore(newStore(tables.Builtin())).SetModules(modules)
	results, err := runner.RunTests(t.Context(), nil)
	require.NoError(t, err)
	count := 0
	for result := range results {
		count++
		assert.True(t, result.Pass(), "%s: %s %v", result.Location, result.Name, result.Error)
	}
	assert.GreaterOrEqual(t, count, 2*len(Builtin()), "each rule has a test that fires and one that does not")
}
