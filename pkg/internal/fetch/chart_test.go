package fetch

import (
	"context"
	"crypto/sha256"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"helm.sh/helm/v3/pkg/repo"
)

// publishCharts adds versions of "app" to dir and has Helm index it.
func publishCharts(t *testing.T, dir, baseURL string, versions ...string) http.Handler {
	for _, version := range versions {
		put(t, dir, "app-"+version+".tgz", string(packaged(version)))
	}
	index, err := repo.IndexDirectory(dir, baseURL)
	require.NoError(t, err)
	require.NoError(t, index.WriteFile(filepath.Join(dir, "index.yaml"), 0o600))
	return http.FileServer(http.Dir(dir))
}

func TestMirror(t *testing.T) {
	isolate(t)
	one, two := t.TempDir(), t.TempDir()
	publishCharts(t, one, "", "1.2.0", "1.10.0", "v2.0.0", "3.0.0-rc.1")
	publishCharts(t, two, "", "1.11.0", "2.1.0+up1")
	put(t, two, "app-1.2.0.tgz", "shadowed")
	put(t, two, "app-9-1.0.0.tgz", "another chart")
	c := newClient(Options{Mirrors: []string{one, filepath.Join(one, "absent"), two}, Offline: true})

	for want, chosen := range map[string]string{
		"1.2.0": "1.2.0", "v1.2.0": "1.2.0", "2.0.0": "v2.0.0", "1.x": "1.11.0", "": "2.1.0+up1",
		"2.1.0_up1": "2.1.0+up1", ">=3.0.0-0": "3.0.0-rc.1", "1.2.0@sha256:00": "1.2.0",
		"6.1.0":      "chart app 6.1.0 is not in the mirror or the cache, and --offline is set",
		"@sha256:00": "chart app sha256:00 is not in the mirror or the cache, and --offline is set",
	} {
		assert.Equal(t, chosen, versionOf(t, c, Chart{Repository: "oci://127.0.0.1", Name: "app", Version: want}), want)
	}
	assert.Equal(t, "1.2.0", versionOf(t, c, Chart{Repository: "@unknown", Name: "app", Version: "1.2.0"}))
	assert.Equal(t, "chart a [2J b * is not in the mirror, and its repository is unknown", versionOf(t, c, Chart{Name: "a\x1b[2J\nb"}))
	assert.Equal(t, "chart b * is not in the mirror, and its repository is not an http, https or oci URL",
		versionOf(t, c, Chart{Repository: "file://" + one, Name: "b"}))
}

func TestRepositoryIsAskedOnce(t *testing.T) {
	isolate(t)
	s := serve(t, publishCharts(t, t.TempDir(), "", "1.0.0", "1.1.0"))
	var progress strings.Builder
	c := newClient(Options{Progress: &progress})
	var callers sync.WaitGroup
	for range 5 {
		for _, version := range []string{"", "1.x", "1.1.0", "v1.1.0"} {
			callers.Go(func() {
				assert.Equal(t, "1.1.0", versionOf(t, c, Chart{Repository: s.URL + "/", Name: "app", Version: version}))
			})
		}
	}
	callers.Wait()
	assert.Equal(t, 1, s.count("index.yaml"))
	assert.Equal(t, 1, s.count(".tgz"))
	assert.Equal(t, 1, strings.Count(progress.String(), "fetching chart app 1.x\n"))
}

func TestRepositoryCache(t *testing.T) {
	isolate(t)
	dir := t.TempDir()
	s := serve(t, publishCharts(t, dir, "", "1.0.0"))
	online := Options{Store: newStore(t)}
	offline := Options{Store: online.Store, Offline: true}
	floating, pinned := Chart{Repository: s.URL, Name: "app", Version: "1.x"}, Chart{Repository: s.URL, Name: "app", Version: "1.0.0"}

	assert.Contains(t, versionOf(t, newClient(offline), floating), "--offline is set")
	assert.Zero(t, s.count(""))
	require.Equal(t, "1.0.0", versionOf(t, newClient(online), floating))

	publishCharts(t, dir, "", "1.1.0")
	s.reset(nil)
	assert.Equal(t, "1.0.0", versionOf(t, newClient(online), floating))
	assert.Equal(t, "1.0.0", versionOf(t, later(online), pinned))
	assert.Equal(t, "1.0.0", versionOf(t, later(offline), floating))
	assert.Zero(t, s.count(""))
	assert.Equal(t, "1.1.0", versionOf(t, later(online), floating))
}

func TestRepositoryFaults(t *testing.T) {
	isolate(t)
	s := serve(t, publishCharts(t, t.TempDir(), "", "1.0.0"))
	huge := func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "9000000000") }
	for name, test := range map[string]struct {
		fault     fault
		want      string
		downloads int
	}{
		"429 twice":     {first(2, ".tgz", status(429)), "1.0.0", 3},
		"cut once":      {first(1, ".tgz", truncated), "1.0.0", 2},
		"503":           {every(".tgz", status(503)), "chart app *: the server answered 503 Service Unavailable", 1 + maxRetries},
		"cut":           {every(".tgz", truncated), "chart app *: the download was cut short", 1 + maxRetries},
		"404":           {every(".tgz", status(404)), "chart app *: the server answered 404 Not Found", 1},
		"wrong digest":  {every(".tgz", body(packaged("6.6.6"))), "chart app *: the download does not match its digest", 1},
		"too large":     {every(".tgz", huge), "chart app *: the download is over the limit of 64 MiB", 1},
		"redirect loop": {every(".tgz", redirectTo(s)), "chart app *: more than 10 redirects", 1 + maxRedirects},
		"no index":      {every("index", status(404)), "chart app *: index of " + s.URL + ": the server answered 404 Not Found", 0},
		"web page":      {every("index", body([]byte("<html>"))), "chart app *: index of " + s.URL + ": not a Helm repository index", 0},
		"no chart":      {every("index", body([]byte("entries: {}"))), "chart app *: " + s.URL + " has no such chart", 0},
		"no version":    {every("index", body([]byte("entries: {app: [null]}"))), "chart app *: " + s.URL + " has no such version", 0},
		"JSON index":    {every("index", body([]byte(`{"entries":{"app":[{"version":"1.0.0","urls":["app-1.0.0.tgz"]}]}}`))), "1.0.0", 1},
		"not a chart": {every("index", body([]byte("entries: {app: [{version: 1.10, urls: [index.yaml]}]}"))),
			"chart app *: the download is not a gzip archive", 0},
	} {
		t.Run(name, func(t *testing.T) {
			s.reset(test.fault)
			options, chart := Options{Store: newStore(t)}, Chart{Repository: s.URL, Name: "app"}
			c := newClient(options)
			assert.Equal(t, test.want, versionOf(t, c, chart))
			assert.Equal(t, test.want, versionOf(t, c, chart))
			assert.Equal(t, test.downloads, s.count(".tgz"))

			s.reset(nil)
			assert.Equal(t, "1.0.0", versionOf(t, newClient(options), chart), "a failure is not cached")
		})
	}
}

func TestRepositoryDigest(t *testing.T) {
	isolate(t)
	s := serve(t, publishCharts(t, t.TempDir(), "", "1.0.0", "1.1.0"))
	chart := Chart{Repository: s.URL, Name: "app", Digest: fmt.Sprintf("sha256:%x", sha256.Sum256(packaged("1.0.0")))}
	assert.Equal(t, "1.0.0", versionOf(t, newClient(Options{}), chart))
	chart.Version, chart.Digest = "1.0.0", "sha256:00"
	assert.Equal(t, "chart app 1.0.0: the download does not match its digest", versionOf(t, newClient(Options{}), chart))
}

func TestRepositoryCredentials(t *testing.T) {
	home := isolate(t)
	s := serve(t, publishCharts(t, t.TempDir(), "", "1.0.0"))
	s.reset(private(nil))
	get := func(repository string) string {
		return versionOf(t, newClient(Options{}), Chart{Repository: repository, Name: "app"})
	}
	assert.Equal(t, "chart app *: access denied; credentials are missing or wrong", get(s.URL))
	assert.Equal(t, "1.0.0", get("http://me:hunter2@"+s.host))
	assert.NotContains(t, get("http://me:hunter2@"+s.host+"/absent?auth=hunter2"), "hunter2")
	assert.Contains(t, get("@ours"), `no Helm repository is named "ours"`)

	put(t, home, "repositories.yaml", "repositories: [{name: ours, url: '"+s.URL+"/', username: me, password: hunter2}]")
	for _, repository := range []string{s.URL, "@ours", "alias:ours"} {
		assert.Equal(t, "1.0.0", get(repository))
	}
}

func TestRepositoryPointsElsewhere(t *testing.T) {
	isolate(t)
	files := publishCharts(t, t.TempDir(), "", "1.0.0")
	s, other := serve(t, files), serve(t, files)
	listing := func(base string) fault {
		return every("index", body([]byte("entries: {app: [{version: 1.0.0, urls: ['"+base+"/app-1.0.0.tgz']}]}")))
	}
	for name, pointer := range map[string]fault{
		"redirect":        every(".tgz", http.RedirectHandler(other.URL+"/app-1.0.0.tgz", http.StatusFound).ServeHTTP),
		"entry":           listing(other.URL),
		"entry by //host": listing("//" + other.host),
	} {
		t.Run(name, func(t *testing.T) {
			s.reset(private(pointer))
			other.reset(nil)
			chart := Chart{Repository: "http://me:hunter2@" + s.host + "?token=hunter2", Name: "app"}
			assert.Equal(t, other.host+" is not an allowed host; see --allow-host",
				versionOf(t, newClient(Options{AllowedHosts: []string{s.host}}), chart))
			assert.Zero(t, other.count(""))

			assert.Equal(t, "1.0.0", versionOf(t, newClient(Options{}), chart))
			other.assertSawNoSecret(t)
		})
	}
}

func TestRepositoryTLS(t *testing.T) {
	home := isolate(t)
	files := publishCharts(t, t.TempDir(), "", "1.0.0", "1.1.0")
	plain := serve(t, files)
	mux := http.NewServeMux()
	mux.Handle("/", files)
	mux.Handle("/app-1.1.0.tgz", redirectTo(plain))
	s := httptest.NewUnstartedServer(mux)
	s.Config.ErrorLog = log.New(io.Discard, "", 0)
	s.StartTLS()
	defer s.Close()
	get := func(version string) string {
		return versionOf(t, newClient(Options{}), Chart{Repository: s.URL, Name: "app", Version: version})
	}
	assert.Equal(t, s.Listener.Addr().String()+" is unreachable: its certificate is not trusted", get("1.0.0"))

	put(t, home, "ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.Certificate().Raw})))
	put(t, home, "repositories.yaml", fmt.Sprintf("repositories: [{name: ours, url: %q, caFile: %q}]", s.URL, filepath.Join(home, "ca.pem")))
	assert.Equal(t, "1.0.0", get("1.0.0"))
	assert.Equal(t, "chart app 1.1.0: refused a redirect from HTTPS to plain HTTP", get("1.1.0"))
}

func TestUnreachableHostIsTriedOnce(t *testing.T) {
	isolate(t)
	s := serve(t, http.NotFoundHandler())
	s.Close()
	c := newClient(Options{})
	var dials atomic.Int32
	dial := c.network.transport.DialContext
	c.network.transport.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		dials.Add(1)
		return dial(ctx, network, address)
	}
	var callers sync.WaitGroup
	for i := range 10 {
		for _, scheme := range []string{"http", "oci"} {
			callers.Go(func() {
				chart := Chart{Repository: fmt.Sprintf("%s://%s/r%d", scheme, s.host, i), Name: "app"}
				assert.Equal(t, s.host+" is unreachable: the connection failed", versionOf(t, c, chart))
			})
		}
	}
	callers.Wait()
	assert.EqualValues(t, 1, dials.Load())
}

func TestCancellationIsNotRemembered(t *testing.T) {
	isolate(t)
	s := serve(t, publishCharts(t, t.TempDir(), "", "1.0.0"))
	ctx, cancel := context.WithCancel(t.Context())
	s.reset(first(1, "", func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	}))
	c, chart := newClient(Options{}), Chart{Repository: s.URL, Name: "app"}
	_, err := c.Chart(ctx, chart)
	assert.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, "1.0.0", versionOf(t, c, chart))
}
