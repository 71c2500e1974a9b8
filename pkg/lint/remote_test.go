package lint_test

import (
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	testregistry "github.com/google/go-containerregistry/pkg/registry"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"helm.sh/helm/v3/pkg/registry"

	"github.com/seatrial-dev/seatrial/pkg/lint"
	"github.com/seatrial-dev/seatrial/pkg/report"
)

// serveSources starts a chart repository, an OCI registry and a git server on one loopback port.
func serveSources(t *testing.T) (*httptest.Server, *atomic.Int64) {
	t.Helper()
	for _, variable := range []string{"HOME", "XDG_CONFIG_HOME", "DOCKER_CONFIG", "HELM_CONFIG_HOME"} {
		t.Setenv(variable, t.TempDir())
	}
	packaged := func(name string) []byte {
		return []byte(files{name + "/Chart.yaml": chart(name), name + "/templates/a.yaml": configMap("{{ .Release.Name }}", "from-"+name)}.tgz(t))
	}
	git, err := exec.LookPath("git")
	require.NoError(t, err)
	projects := t.TempDir()
	upstream := files{
		"manifests/a.yaml": configMap("git", "from-git"),
		"base/a.yaml":      configMap("base", "from-base"), "base/kustomization.yaml": "resources: [a.yaml]\n",
	}.write(t, projects)
	for _, args := range []string{"init --initial-branch=main", "add .", "-c user.name=test -c user.email=test@example.com commit -m first"} {
		output, err := exec.Command(git, append([]string{"-C", upstream.Root}, strings.Fields(args)...)...).CombinedOutput()
		require.NoError(t, err, string(output))
	}

	mux := http.NewServeMux()
	mux.Handle("/v2/", testregistry.New(testregistry.Logger(log.New(io.Discard, "", 0))))
	mux.Handle("/repository/", &cgi.Handler{Path: git, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + projects, "GIT_HTTP_EXPORT_ALL=1"}})
	mux.HandleFunc("/charts/index.yaml", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "apiVersion: v1\nentries:\n  http:\n  - {apiVersion: v2, name: http, version: 1.0.0, urls: [http-1.0.0.tgz]}\n")
	})
	archive := packaged("http")
	mux.HandleFunc("/charts/http-1.0.0.tgz", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(archive) })
	server, connections := httptest.NewUnstartedServer(mux), new(atomic.Int64)
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	server.Start()
	t.Cleanup(server.Close)
	helm, err := registry.NewClient(registry.ClientOptPlainHTTP())
	require.NoError(t, err)
	_, err = helm.Push(packaged("oci"), server.Listener.Addr().String()+"/charts/oci:1.0.0")
	require.NoError(t, err)
	connections.Store(0)
	return server, connections
}

func TestRemoteSources(t *testing.T) {
	server, connections := serveSources(t)
	host := server.Listener.Addr().String()
	repository := load(t, "remote.txtar")
	for name, content := range repository {
		repository[name] = strings.ReplaceAll(content, "HOST", host)
	}
	unseen := func(t *testing.T, o lint.Options, cause string) {
		t.Helper()
		r := run(t, o)
		assert.Empty(t, failing(r))
		assert.Subset(t, statuses(r), map[string]report.Status{
			"http": report.Skipped, "oci": report.Skipped, "git": report.Skipped, "base": report.Partial, "wrapper": report.Partial,
		})
		for _, unit := range r.Units {
			if unit.Status != report.Rendered {
				assert.Regexp(t, cause, unit.Reason, unit.Name)
			}
		}
		assert.NotContains(t, written(t, r, report.Formats()...), "hunter2")
	}
	online := func() lint.Options {
		o := repository.write(t, t.TempDir())
		o.Offline = false
		return o
	}
	rendered := func(t *testing.T, o lint.Options) {
		t.Helper()
		objects, err := lint.Render(t.Context(), o)
		require.NoError(t, err)
		for name, from := range map[string]string{"http": "http", "oci": "oci", "git": "git", "base": "base", "wrapper": "http"} {
			assert.Contains(t, string(objects), fmt.Sprintf("value: from-%s\nkind: ConfigMap\nmetadata:\n  name: %s\n", from, name))
		}
		assert.NotContains(t, string(objects), "hunter2")
	}

	t.Run("offline opens no connection", func(t *testing.T) {
		unseen(t, repository.write(t, t.TempDir()), "offline")
		assert.Zero(t, connections.Load())
	})
	t.Run("a host that is not allowed gets no connection", func(t *testing.T) {
		o := online()
		o.AllowedHosts = []string{"example.com"}
		unseen(t, o, "allow")
		assert.Zero(t, connections.Load())
	})
	warm := online()
	t.Run("each source is fetched", func(t *testing.T) {
		rendered(t, warm)
		assert.Empty(t, failing(run(t, warm)))
	})
	server.Close()
	t.Run("the cache serves an offline run", func(t *testing.T) {
		warm.Offline = true
		rendered(t, warm)
	})
	t.Run("an unreachable server is no finding", func(t *testing.T) { unseen(t, online(), "refused|connect") })
}

// A URL or ref that git would read as an option, or as a command, must run nothing.
func TestGitOptionsAreNotInjected(t *testing.T) {
	server, _ := serveSources(t)
	dir := t.TempDir()
	marker := filepath.Join(dir, "marker")
	option, served := "--upload-pack=touch "+marker, server.URL+"/repository"
	var cluster strings.Builder
	want := map[string]report.Status{}
	for name, spec := range map[string]string{
		"url":     fmt.Sprintf("{url: %q}", option),
		"command": fmt.Sprintf("{url: %q}", "ext::touch "+marker),
		"branch":  fmt.Sprintf("{url: %q, ref: {branch: %q}}", served, option),
		"commit":  fmt.Sprintf("{url: %q, ref: {commit: %q}}", served, option),
	} {
		fmt.Fprintf(&cluster, "---\napiVersion: source.toolkit.fluxcd.io/v1\nkind: GitRepository\nmetadata: {name: %s, namespace: flux-system}\nspec: %s\n", name, spec)
		cluster.WriteString(kustomization(name, "kind: GitRepository, name: "+name, "./manifests"))
		want[name] = report.Skipped
	}
	o := files{"clusters/east/all.yaml": cluster.String(), ".seatrial.yaml": "sources: [{name: flux-system}]\n"}.write(t, dir)
	o.Offline = false
	assert.Subset(t, statuses(run(t, o)), want)
	assert.NoFileExists(t, marker)
}
