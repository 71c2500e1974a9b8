package fetch

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatrial-dev/seatrial/pkg/internal/archive"
	"github.com/seatrial-dev/seatrial/pkg/internal/cache"
)

// isolate hides the developer's Helm, Docker and git settings, and returns the home that stands in for them.
func isolate(t *testing.T) string {
	home := t.TempDir()
	for name, value := range map[string]string{
		"HOME": home, "USERPROFILE": home, "XDG_CONFIG_HOME": home, "DOCKER_CONFIG": home,
		"HELM_REPOSITORY_CONFIG": filepath.Join(home, "repositories.yaml"),
		"HELM_REGISTRY_CONFIG":   filepath.Join(home, "registry.json"),
		"GIT_CONFIG_GLOBAL":      filepath.Join(home, "gitconfig"),
		"GIT_CONFIG_NOSYSTEM":    "1", "GIT_CONFIG_COUNT": "0", "GIT_ASKPASS": "", "no_proxy": "*",
	} {
		t.Setenv(name, value)
	}
	// With no entry at all, the platform's keychain would be asked.
	for _, name := range []string{"config.json", "registry.json"} {
		put(t, home, name, `{"auths": {"unused.invalid": {}}}`)
	}
	return home
}

func put(t *testing.T, dir, name, content string) {
	path := filepath.Join(dir, name)
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
}

func newClient(options Options) *Client {
	c := New(options)
	c.network.backoff = func(int, *http.Response) time.Duration { return 0 }
	return c
}

// later is a run that starts when cached resolutions have expired.
func later(options Options) *Client {
	c := newClient(options)
	c.now = func() time.Time { return time.Now().Add(2 * resolutionTTL) }
	return c
}

func newStore(t *testing.T) *cache.Store { return cache.Open(t.TempDir(), cache.DefaultMaxBytes) }

func tgz(name, content string) []byte {
	var out bytes.Buffer
	zipped := gzip.NewWriter(&out)
	entries := tar.NewWriter(zipped)
	_ = entries.WriteHeader(&tar.Header{Name: name, Size: int64(len(content))})
	_, _ = entries.Write([]byte(content))
	entries.Close()
	zipped.Close()
	return out.Bytes()
}

func packaged(version string) []byte {
	return tgz("app/Chart.yaml", "apiVersion: v2\nname: app\nversion: "+version)
}

// versionOf fetches a chart that packaged made, and returns its version or the error.
func versionOf(t *testing.T, c *Client, chart Chart) string {
	data, err := c.Chart(t.Context(), chart)
	if err != nil {
		return err.Error()
	}
	files, err := archive.Unpack(data)
	assert.NoError(t, err)
	_, version, _ := strings.Cut(string(files["app/Chart.yaml"]), "version: ")
	return version
}

// A fault answers a request in the server's place and returns true, or lets it pass.
type fault func(http.ResponseWriter, *http.Request) bool

type server struct {
	*httptest.Server
	host string

	mu       sync.Mutex
	requests []*http.Request
	fault    fault
}

func serve(t *testing.T, handler http.Handler) *server {
	s := &server{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.requests = append(s.requests, r.Clone(r.Context()))
		answered := s.fault != nil && s.fault(w, r)
		s.mu.Unlock()
		if !answered {
			handler.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(s.Close)
	s.host = s.Listener.Addr().String()
	return s
}

// reset forgets the requests so far and sets the fault for those to come.
func (s *server) reset(f fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests, s.fault = nil, f
}

func (s *server) count(pathPart string) (n int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, r := range s.requests {
		if strings.Contains(r.URL.Path, pathPart) {
			n++
		}
	}
	return n
}

func (s *server) assertSawNoSecret(t *testing.T) {
	t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	assert.NotEmpty(t, s.requests)
	for _, r := range s.requests {
		assert.Empty(t, r.Header.Get("Authorization"))
		assert.NotContains(t, r.Referer()+r.URL.String(), "hunter2")
	}
}

// first applies f to the first n requests whose path holds pathPart.
func first(n int, pathPart string, f http.HandlerFunc) fault {
	return func(w http.ResponseWriter, r *http.Request) bool {
		if n == 0 || !strings.Contains(r.URL.Path, pathPart) {
			return false
		}
		n--
		f(w, r)
		return true
	}
}

func every(pathPart string, f http.HandlerFunc) fault { return first(-1, pathPart, f) }

func status(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
}

func body(data []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(data) }
}

func truncated(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Length", "1000")
	_, _ = w.Write([]byte("00"))
}

func redirectTo(s *server) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, s.URL+r.URL.RequestURI(), http.StatusFound)
	}
}

// private asks for the password, and then applies next if there is one.
func private(next fault) fault {
	return func(w http.ResponseWriter, r *http.Request) bool {
		if user, password, _ := r.BasicAuth(); user != "me" || password != "hunter2" {
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			w.WriteHeader(http.StatusUnauthorized)
			return true
		}
		return next != nil && next(w, r)
	}
}

func TestRedact(t *testing.T) {
	for text, want := range map[string]string{
		"get https://me:hunter2@example.com/a failed":     "get https://example.com/a failed",
		"https://token@a.example and oci://u:p@b.example": "https://a.example and oci://b.example",
		"https://me:p@ss@example.com/a":                   "https://example.com/a",
		"https://me:pa/ss@example.com/a":                  "https://example.com/a",
		"ssh://git:hunter2@example.com/a":                 "ssh://example.com/a",
		"https://example.com/a?ref=v1&access_token=abc":   "https://example.com/a?ref=v1&access_token=***",
	} {
		assert.Equal(t, want, Redact(text))
	}
	for _, text := range []string{
		"ssh://git@example.com/a", "git@example.com:a/b", "oci://example.com:5000/app@sha256:00",
		"oci://[::1]:5000/app@sha256:00", `["https://example.com","me@example.com"]`,
	} {
		assert.Equal(t, text, Redact(text))
	}
}

func TestAllows(t *testing.T) {
	patterns := []string{"Charts.example", "*.cdn.example", "git.example:22", "[::1]"}
	for address, want := range map[string]bool{
		"https://charts.EXAMPLE:8443":  true,
		"https://a.b.cdn.example":      true,
		"ssh://git.example":            true,
		"http://[::1]:5000":            true,
		"https://git.example":          false,
		"https://cdn.example":          false,
		"https://othercdn.example":     false,
		"https://charts.example.other": false,
	} {
		parsed, err := url.Parse(address)
		require.NoError(t, err)
		assert.Equal(t, want, allows(patterns, parsed), address)
	}
}
