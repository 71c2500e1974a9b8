package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// lintIn prepares a run in a new directory that holds the given files.
func lintIn(t *testing.T, files map[string]string, flags ...string) *exec.Cmd {
	t.Helper()
	command := exec.Command("seatrial", append([]string{"lint", "--root", ".", "--cache-dir", t.TempDir()}, flags...)...)
	command.Dir = t.TempDir()
	for name, content := range files {
		require.NoError(t, os.WriteFile(filepath.Join(command.Dir, name), []byte(content), 0o600))
	}
	return command
}

const soundChart = "apiVersion: v2\nname: app\nversion: 1.0.0\n"

func TestExitCodes(t *testing.T) {
	for name, test := range map[string]struct {
		file, content, flag string
		want                int
	}{
		"nothing found":              {want: 0, file: "values.yaml", content: "{}"},
		"a broken file is a finding": {want: 1, file: "values.yaml", content: "{"},
		"a bad flag":                 {want: 2, file: "values.yaml", flag: "--colour"},
		"a bad config key":           {want: 2, file: ".seatrial.yaml", content: "colour: red"},
		"a rule that is broken":      {want: 2, file: "rule.rego", content: "package", flag: "--policy=."},
		"a report that is not saved": {want: 2, file: "values.yaml", flag: "--output=values.yaml/report"},
	} {
		t.Run(name, func(t *testing.T) {
			command := lintIn(t, map[string]string{"Chart.yaml": soundChart, test.file: test.content}, "--offline")
			if test.flag != "" {
				command.Args = append(command.Args, test.flag)
			}
			output, _ := command.CombinedOutput()
			assert.Equal(t, test.want, command.ProcessState.ExitCode(), string(output))
		})
	}
}

// The server never answers, so only the interrupt can end the run.
func TestInterruptKeepsTheOldReport(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send an interrupt to one process")
	}
	asked := make(chan struct{}, 100)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		asked <- struct{}{}
		<-r.Context().Done()
	}))
	defer server.Close()
	command := lintIn(t, map[string]string{
		"Chart.yaml":  soundChart + "dependencies: [{name: slow, version: 1.0.0, repository: '" + server.URL + "'}]\n",
		"report.json": "old",
	}, "--output", "json=report.json")
	require.NoError(t, command.Start())
	ended := make(chan error, 1)
	go func() { ended <- command.Wait() }()
	select {
	case <-asked:
	case err := <-ended:
		t.Fatalf("it ended before it fetched anything: %v", err)
	}
	require.NoError(t, command.Process.Signal(os.Interrupt))
	<-ended

	assert.Equal(t, 130, command.ProcessState.ExitCode())
	report, err := os.ReadFile(filepath.Join(command.Dir, "report.json"))
	require.NoError(t, err)
	assert.Equal(t, "old", string(report))
}
