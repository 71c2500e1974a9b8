package lint_test

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/require"

	"github.com/seatrial-dev/seatrial/pkg/lint"
	"github.com/seatrial-dev/seatrial/pkg/report"
)

// tester is what *testing.T and *rapid.T share.
type tester interface {
	require.TestingT
	Helper()
	Context() context.Context
}

// files is a repository: the content of each path.
type files map[string]string

// load reads an archive in testdata.
func load(t tester, name string) files {
	t.Helper()
	archive, err := txtar.ParseFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	repository := files{}
	for _, file := range archive.Files {
		repository[file.Name] = string(file.Data)
	}
	return repository
}

func (f files) with(more files) files {
	all := maps.Clone(f)
	maps.Copy(all, more)
	return all
}

func (f files) names() []string { return slices.Sorted(maps.Keys(f)) }

// write puts the files in dir, and returns options that lint it offline and leave no cache behind.
func (f files) write(t tester, dir string) lint.Options {
	t.Helper()
	root := filepath.Join(dir, "repository")
	for name, content := range f {
		file := filepath.Join(root, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(file), 0o750))
		require.NoError(t, os.WriteFile(file, []byte(content), 0o600))
	}
	return lint.Options{Root: root, Offline: true, NoCache: true, CacheDir: filepath.Join(dir, "cache")}
}

func run(t tester, o lint.Options) *report.Report {
	t.Helper()
	r, err := lint.Run(t.Context(), o)
	require.NoError(t, err)
	return r
}

func written(t tester, r *report.Report, formats ...string) string {
	t.Helper()
	var out bytes.Buffer
	for _, format := range formats {
		require.NoError(t, r.Write(&out, format, report.Options{Verbose: true}))
	}
	return out.String()
}

// places lists the findings as "RULE FILE:LINE".
func places(r *report.Report) (all []string) {
	for _, f := range r.Findings {
		all = append(all, fmt.Sprintf("%s %s:%d", f.Rule, f.File, f.Line))
	}
	return all
}

// statuses maps each unit's name to its status.
func statuses(r *report.Report) map[string]report.Status {
	all := map[string]report.Status{}
	for _, unit := range r.Units {
		all[unit.Name] = unit.Status
	}
	return all
}

func chart(name string) string { return "apiVersion: v2\nname: " + name + "\nversion: 1.0.0\n" }

func configMap(name, value string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: " + name + "\n  namespace: default\ndata:\n  value: " + value + "\n"
}
