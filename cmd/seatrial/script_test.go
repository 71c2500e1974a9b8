package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/require"

	"github.com/seatrial-dev/seatrial/pkg/report"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"seatrial": main})
}

func TestCommands(t *testing.T) { runScripts(t, "testdata") }

// TestRules runs each rule's fixtures, which sit beside it.
func TestRules(t *testing.T) {
	dirs, err := filepath.Glob("../../rules/*/*/rule.rego")
	require.NoError(t, err)
	require.NotEmpty(t, dirs)
	for _, file := range dirs {
		t.Run(filepath.Base(filepath.Dir(file)), func(t *testing.T) {
			t.Parallel()
			runScripts(t, filepath.Dir(file))
		})
	}
}

func runScripts(t *testing.T, dir string) {
	t.Helper()
	project, err := filepath.Abs("../..")
	require.NoError(t, err)
	testscript.Run(t, testscript.Params{
		Dir: dir, RequireExplicitExec: true, UpdateScripts: os.Getenv("UPDATE") != "",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"findings": findings},
		Setup: func(env *testscript.Env) error {
			env.Setenv("PROJECT", project)
			env.Setenv("SEATRIAL_CACHE_DIR", filepath.Join(env.Getenv("TMPDIR"), "cache"))
			env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
			for _, role := range []string{"AUTHOR", "COMMITTER"} {
				env.Setenv("GIT_"+role+"_NAME", "test")
				env.Setenv("GIT_"+role+"_EMAIL", "test@example.com")
			}
			return nil
		},
	})
}

// findings lints the directory that is its first argument, offline, with any further flags. It prints
//
//	SEVERITY RULE FILE:LINE CLUSTERS MESSAGE => FIX
//	unit STATUS KIND/NAMESPACE/NAME [CLUSTER] REASON
func findings(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) == 0 {
		ts.Fatalf("usage: findings DIR [FLAG...]")
	}
	err := ts.Exec("seatrial", append([]string{"lint", "--offline", "--fail-on", "never", "--format", "json", "--root"}, args...)...)
	ts.Check(err)
	var r report.Report
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &r))
	out := ts.Stdout()
	for _, f := range r.Findings {
		_, _ = fmt.Fprintf(out, "%s %s %s:%d %v %s => %s\n", f.Severity, f.Rule, f.File, f.Line, f.Clusters, f.Message, f.Fix)
	}
	for _, u := range r.Units {
		_, _ = fmt.Fprintf(out, "unit %s %s/%s/%s [%s] %s\n", u.Status, u.Kind, u.Namespace, u.Name, u.Cluster, u.Reason)
	}
}
