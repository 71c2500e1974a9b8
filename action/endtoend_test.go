package action

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	oldFile = "clusters/prod/old.yaml"
	newFile = "clusters/prod/new.yaml"
)

// snapshot copies the repository, as the runner does with an action.
// Reading the files here also tells go test that a cached result depends on them.
func snapshot(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	entries, err := os.ReadDir("..")
	require.NoError(t, err)
	for _, e := range entries {
		if name := e.Name(); name[0] != '.' && name != "bin" && name != "dist" {
			copyTree(t, filepath.Join("..", name), filepath.Join(dir, name))
		}
	}
	return dir
}

// assertOnlyFault checks that annotations, summary, SARIF and outputs all hold the dangling dependsOn in file, and no other fault.
func assertOnlyFault(t *testing.T, res result, file string) {
	t.Helper()
	assert.Equal(t, 1, res.code)
	assert.Equal(t, []string{"1", "0", "1"}, []string{res.outputs["errors"], res.outputs["warnings"], res.outputs["exit-code"]})

	annotations := regexp.MustCompile(`(?m)^::.*`).FindAllString(res.log, -1)
	require.Len(t, annotations, 1)
	assert.Regexp(t, `^::error file=`+file+`,line=9,.*title=depends-on-missing::`, annotations[0])

	assert.Len(t, regexp.MustCompile(`(?m)^- \*\*(error|warning)`).FindAllString(res.summary, -1), 1)
	assert.Contains(t, res.summary, "at `"+file+":9")

	assert.Equal(t, read(t, res.outputs["sarif"]), res.uploaded)
	faults := uploadedFaults(t, res)
	require.Len(t, faults, 1)
	place := faults[0].Locations[0].PhysicalLocation
	assert.Equal(t, []any{"depends-on-missing", file, 9}, []any{*faults[0].RuleID, *place.ArtifactLocation.URI, *place.Region.StartLine})
}

func uploadedFaults(t *testing.T, res result) []*sarif.Result {
	t.Helper()
	log, err := sarif.FromString(res.uploaded, sarif.WithStrictValidation())
	require.NoError(t, err)
	require.NoError(t, log.Validate())
	var faults []*sarif.Result
	for _, r := range log.Runs[0].Results {
		if r.Level != sarif.LevelNote {
			faults = append(faults, r)
		}
	}
	return faults
}

// The first case builds the real binary through the action; the rest find it in the cache.
func TestEndToEnd(t *testing.T) {
	source, caches := snapshot(t), t.TempDir()
	run := func(t *testing.T, j job) result {
		t.Helper()
		j.source, j.caches = source, caches
		j.inputs["upload-sarif"], j.inputs["offline"] = "true", "true"
		res := j.run(t)
		require.Contains(t, res.ran, "Lint")
		return res
	}
	old := read(t, filepath.Join("testdata/repository", oldFile))
	shiftLines := func(r remote) { r.commit("topic", oldFile, "# Three lines\n# that move\n# the rest.\n"+old) }
	addFault := func(r remote) {
		shiftLines(r)
		r.commit("topic", newFile, strings.ReplaceAll(old, "old\n", "new\n"))
	}

	t.Run("push reports the old fault", func(t *testing.T) {
		assertOnlyFault(t, run(t, newRemote(t).push()), oldFile)
	})

	for name, propose := range proposals {
		t.Run(name+" that only shifts lines passes", func(t *testing.T) {
			res := run(t, propose(newRemote(t), shiftLines))
			assert.Equal(t, 0, res.code)
			assert.Equal(t, "0", res.outputs["errors"])
			assert.NotContains(t, res.log, "::error")
			assert.Contains(t, res.summary, "0 new, 0 fixed")
			assert.Empty(t, uploadedFaults(t, res))
		})
		t.Run(name+" that adds a fault fails with just that", func(t *testing.T) {
			assertOnlyFault(t, run(t, propose(newRemote(t), addFault)), newFile)
		})
	}

	t.Run("checkout in a subdirectory", func(t *testing.T) {
		j := proposals["pull_request"](newRemote(t), addFault)
		j.workspace, j.inputs["working-directory"] = filepath.Split(j.workspace)
		assertOnlyFault(t, run(t, j), newFile)
	})

	t.Run("fail-on never reports and passes", func(t *testing.T) {
		j := newRemote(t).push()
		j.inputs["fail-on"] = "never"
		res := run(t, j)
		assert.Equal(t, 0, res.code)
		assert.Len(t, uploadedFaults(t, res), 1)
	})

	t.Run("every flag is one that seatrial has", func(t *testing.T) {
		j := newRemote(t).push()
		j.inputs = map[string]string{
			"paths": "clusters", "config": "absent.yaml", "clusters": "prod", "policies": "chart", "chart-mirror": "chart",
			"baseline": "absent.json", "allow-hosts": "charts.example", "strict": "true", "verbose": "true",
		}
		// The missing files are noticed only after every flag has been recognised.
		res := run(t, j)
		assert.Equal(t, 2, res.code)
		assert.NotContains(t, res.log, "unknown flag")
		assert.Empty(t, res.uploaded)
	})
}
