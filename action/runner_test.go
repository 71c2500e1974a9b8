package action

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

type manifest struct {
	Name, Description string
	Branding          map[string]string
	Inputs            map[string]struct{ Description, Default string }
	Outputs           map[string]struct{ Description, Value string }
	Runs              struct {
		Using string
		Steps []step
	}
}

type step struct {
	Name, ID, If, Uses, Shell, Run string
	Directory                      string `json:"working-directory"`
	With, Env                      map[string]string
}

// loadManifest is strict, so that a key this runner would ignore cannot go untested.
func loadManifest(t *testing.T) manifest {
	t.Helper()
	var m manifest
	require.NoError(t, yaml.UnmarshalStrict([]byte(read(t, "../action.yml")), &m))
	return m
}

// job is one use of the action.
type job struct {
	workspace string
	inputs    map[string]string
	github    map[string]string // the github context, by dotted path
	source    string            // the action's files; this repository if empty
	caches    string            // stands for GitHub's cache service; a fresh one if empty
}

type result struct {
	code         int
	log, summary string
	outputs      map[string]string
	ran          []string // names of steps
	uploaded     string   // the SARIF that went to code scanning
}

// runner imitates as much of GitHub's runner as action.yml uses.
type runner struct {
	job
	result
	t       *testing.T
	temp    string
	context map[string]string
}

func (j job) run(t *testing.T) result {
	t.Helper()
	m := loadManifest(t)
	r := &runner{job: j, t: t, temp: filepath.Join(t.TempDir(), "runner temp")}
	require.NoError(t, os.Mkdir(r.temp, 0o755))
	if r.caches == "" {
		r.caches = t.TempDir()
	}
	if r.source == "" {
		r.source = absolute(t, "..")
	}

	r.context = map[string]string{"runner.os": "Linux", "runner.temp": r.temp, "strategy.job-index": "0"}
	github := map[string]string{
		"event_name": "push", "job": "lint", "sha": "0", "base_ref": "", "action_ref": "", "action_repository": "",
		"server_url": "", "event.pull_request.head.sha": "", "event.merge_group.base_sha": "",
	}
	maps.Copy(github, j.github)
	for key, value := range github {
		r.context["github."+key] = value
	}
	for name, input := range m.Inputs {
		r.context["inputs."+name] = input.Default
	}
	for name, value := range j.inputs {
		require.Contains(t, m.Inputs, name)
		r.context["inputs."+name] = value
	}

	for _, s := range m.Runs.Steps {
		if r.code == 0 && r.holds(s.If) {
			r.step(s)
		}
	}
	r.outputs = map[string]string{}
	for name, output := range m.Outputs {
		r.outputs[name] = r.expand(output.Value)
	}
	t.Log(r.log)
	return r.result
}

func (r *runner) value(term string) string {
	if literal, ok := strings.CutPrefix(term, "'"); ok {
		return strings.TrimSuffix(literal, "'")
	}
	// A step that was skipped has no outputs; anything else that is unknown is a slip.
	if !strings.HasPrefix(term, "steps.") {
		require.Contains(r.t, r.context, term)
	}
	return r.context[term]
}

var expression = regexp.MustCompile(`\$\{\{ (.*?) \}\}`)

func (r *runner) expand(s string) string {
	return expression.ReplaceAllStringFunc(s, func(match string) string {
		return r.value(expression.FindStringSubmatch(match)[1])
	})
}

// holds evaluates comparisons joined by &&.
func (r *runner) holds(condition string) bool {
	if condition == "" {
		return true
	}
	for comparison := range strings.SplitSeq(condition, " && ") {
		terms := strings.Fields(comparison)
		require.Len(r.t, terms, 3)
		require.Contains(r.t, []string{"==", "!="}, terms[1])
		if strings.EqualFold(r.value(terms[0]), r.value(terms[2])) != (terms[1] == "==") {
			return false
		}
	}
	return true
}

func (r *runner) step(s step) {
	r.ran = append(r.ran, s.Name)
	var outputs map[string]string
	if s.Uses != "" {
		outputs = r.use(s)
	} else {
		outputs = r.shell(s)
	}
	for name, value := range outputs {
		r.context["steps."+s.ID+".outputs."+name] = value
	}
	if r.code == 0 {
		r.context["steps."+s.ID+".outcome"] = "success"
	}
}

func (r *runner) shell(s step) map[string]string {
	files := r.t.TempDir()
	script, output, summary := filepath.Join(files, "step.sh"), filepath.Join(files, "output"), filepath.Join(files, "summary")
	write(r.t, script, r.expand(s.Run))
	write(r.t, output, "")
	write(r.t, summary, "")

	cmd := exec.Command(s.Shell, "--noprofile", "--norc", "-eo", "pipefail", script)
	cmd.Dir = filepath.Join(r.workspace, r.expand(s.Directory))
	cmd.Env = append(environment(),
		"CI=true", "GITHUB_ACTIONS=true", "RUNNER_OS=Linux", "RUNNER_ARCH=X64", "RUNNER_TEMP="+r.temp,
		"GITHUB_ACTION_PATH="+r.source, "GITHUB_WORKSPACE="+r.workspace,
		"GITHUB_OUTPUT="+output, "GITHUB_STEP_SUMMARY="+summary)
	for _, key := range []string{"event_name", "sha", "base_ref", "server_url"} {
		cmd.Env = append(cmd.Env, "GITHUB_"+strings.ToUpper(key)+"="+r.context["github."+key])
	}
	for name, value := range s.Env {
		cmd.Env = append(cmd.Env, name+"="+r.expand(value))
	}

	log, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		require.NoError(r.t, err)
	}
	r.code = cmd.ProcessState.ExitCode()
	r.log += string(log)
	r.summary += read(r.t, summary)

	outputs := map[string]string{}
	for line := range strings.Lines(read(r.t, output)) {
		name, value, ok := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
		require.True(r.t, ok, "malformed output %q", line)
		outputs[name] = value
	}
	return outputs
}

// use stands in for other people's actions.
func (r *runner) use(s step) map[string]string {
	with := func(name string) string { return r.expand(s.With[name]) }
	entry := filepath.Join(r.caches, with("key"))

	switch name, _, _ := strings.Cut(s.Uses, "@"); name {
	case "actions/cache/restore":
		_, err := os.Stat(entry)
		if err == nil {
			copyTree(r.t, entry, with("path"))
		}
		return map[string]string{"cache-hit": strconv.FormatBool(err == nil), "cache-primary-key": with("key")}
	case "actions/cache/save":
		require.NotEmpty(r.t, with("key"))
		copyTree(r.t, with("path"), entry)
	case "actions/setup-go":
		require.FileExists(r.t, with("go-version-file"))
	case "github/codeql-action/upload-sarif":
		require.DirExists(r.t, filepath.Join(with("checkout_path"), ".git"))
		r.uploaded = read(r.t, with("sarif_file"))
	default:
		r.t.Fatalf("nothing stands in for %s", name)
	}
	return nil
}

// environment keeps a real runner's variables, and the developer's git settings, out of the tests.
func environment() []string {
	var env []string
	for _, v := range os.Environ() {
		if !strings.HasPrefix(v, "GITHUB_") && !strings.HasPrefix(v, "GIT_") {
			env = append(env, v)
		}
	}
	return append(env, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "no_proxy=127.0.0.1,"+os.Getenv("no_proxy"))
}

func absolute(t *testing.T, path string) string {
	t.Helper()
	path, err := filepath.Abs(path)
	require.NoError(t, err)
	return path
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func write(t *testing.T, path, content string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.WriteFile(path, []byte(content), 0o644))
}

// copyTree copies a file or a directory.
func copyTree(t *testing.T, from, to string) {
	t.Helper()
	info, err := os.Stat(from)
	require.NoError(t, err)
	if info.IsDir() {
		require.NoError(t, os.CopyFS(to, os.DirFS(from)))
		return
	}
	write(t, to, read(t, from))
	require.NoError(t, os.Chmod(to, info.Mode()&fs.ModePerm))
}
