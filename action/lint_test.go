package action

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const recorder = "testdata/record-arguments"

// record runs a job, and returns the arguments that seatrial would have had.
func (j job) record(t *testing.T) (result, []string) {
	t.Helper()
	j.inputs["binary"] = absolute(t, recorder)
	res := j.run(t)
	return res, j.arguments(t)
}

func (j job) arguments(t *testing.T) []string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(j.workspace, "..", "arguments"))
	if os.IsNotExist(err) {
		return nil
	}
	require.NoError(t, err)
	return strings.Split(strings.TrimSuffix(string(data), "\x00"), "\x00")
}

// chosen drops the arguments that every run has.
func chosen(t *testing.T, args []string) []string {
	t.Helper()
	i := slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "--cache-dir=") })
	require.Positive(t, i)
	return args[i+1:]
}

func TestInputsBecomeFlags(t *testing.T) {
	j := newRemote(t).push()
	j.inputs = map[string]string{
		"paths": "apps\n\n  my charts \r\n", "fail-on": "error", "config": "ci/seatrial.yaml", "clusters": "east\nwest\n",
		"policies": "rules", "chart-mirror": "mirror", "baseline": "known.json", "allow-hosts": "a.example\nb.example",
		"offline": "true", "strict": "True", "verbose": "true",
	}
	res, args := j.record(t)
	assert.Equal(t, 0, res.code)
	assert.Equal(t, []string{
		"--fail-on=error", "--config=ci/seatrial.yaml", "--cluster=east", "--cluster=west", "--policy=rules",
		"--chart-mirror=mirror", "--baseline=known.json", "--allow-host=a.example", "--allow-host=b.example",
		"--offline", "--strict", "--verbose", "--", "apps", "my charts",
	}, chosen(t, args))
	assert.Empty(t, res.uploaded)
}

func TestHostileInputsStayText(t *testing.T) {
	for _, text := range []string{
		"$(touch planted)", "`touch planted`", `"; touch planted; "`, "'; touch planted; '",
		"--no-cache", "* ?", `a\ ${HOME} ${{ github.sha }}`,
	} {
		t.Run(text, func(t *testing.T) {
			j := newRemote(t).push()
			for _, name := range []string{"paths", "fail-on", "config", "clusters", "policies", "chart-mirror", "baseline", "allow-hosts"} {
				j.inputs[name] = text
			}
			_, args := j.record(t)
			assert.Equal(t, []string{
				"--fail-on=" + text, "--config=" + text, "--cluster=" + text, "--policy=" + text,
				"--chart-mirror=" + text, "--baseline=" + text, "--allow-host=" + text, "--", text,
			}, chosen(t, args))
			assert.Empty(t, git(t, j.workspace, "status", "--porcelain"))
		})
	}
}

func TestMisspeltSwitchFails(t *testing.T) {
	j := newRemote(t).push()
	j.inputs["strict"] = "yes"
	res, args := j.record(t)
	assert.Equal(t, 2, res.code)
	assert.Contains(t, res.log, "the strict input must be true or false")
	assert.Empty(t, args)
}

func TestPartialSARIFNeverReplacesABranchsAlerts(t *testing.T) {
	j := newRemote(t).push()
	j.inputs = map[string]string{"base": "HEAD^", "upload-sarif": "true"}
	res, _ := j.record(t)
	assert.Equal(t, 0, res.code)
	assert.Empty(t, res.uploaded)
	assert.Contains(t, res.log, "::warning title=seatrial::SARIF is not uploaded")
}
