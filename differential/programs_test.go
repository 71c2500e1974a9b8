//go:build differential

package differential

import (
	"bytes"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

func fromEnv(t *testing.T, name string) string {
	t.Helper()
	require.True(t, filepath.IsAbs(os.Getenv(name)), "%s must be an absolute path", name)
	return os.Getenv(name)
}

// run runs a program with no kubeconfig, no credentials, no git to call, and a proxy that refuses
// every request and fails the test.
func run(t *testing.T, program string, args ...string) []byte {
	t.Helper()
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("%s tried to reach %s", program, r.Host)
		w.WriteHeader(http.StatusForbidden)
	}))
	defer proxy.Close()

	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Stderr = t.TempDir(), &stderr
	cmd.Env = []string{"HOME=" + cmd.Dir, "PATH=" + cmd.Dir, "TMPDIR=" + cmd.Dir, "HTTP_PROXY=" + proxy.URL, "HTTPS_PROXY=" + proxy.URL}
	out, err := cmd.Output()
	require.NoError(t, err, "%s: %s", program, &stderr)
	return out
}

func writeYAML(t *testing.T, file string, value any) string {
	t.Helper()
	text, err := yaml.Marshal(value)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(file, text, 0o600))
	return file
}

// unit is what seatrial render prints for one unit.
type unit struct {
	status  string
	objects []object
}

var unitHeader = regexp.MustCompile(`(?m)^# cluster "(.*?)", unit "(.*?)": (.*)$`)

// render returns seatrial's units, by cluster and ID.
func render(t *testing.T, root string) map[string]map[string]unit {
	t.Helper()
	clusters := map[string]map[string]unit{}
	for _, text := range documents(t, run(t, fromEnv(t, "SEATRIAL"), "render", "--offline", "--no-cache", "--root", root)) {
		// An object follows its header. Further headers are those of units with no objects.
		objects := decode(t, text)
		for _, header := range unitHeader.FindAllStringSubmatch(string(text), -1) {
			cluster, name := header[1], header[2]
			if clusters[cluster] == nil {
				clusters[cluster] = map[string]unit{}
			}
			clusters[cluster][name] = unit{header[3], append(clusters[cluster][name].objects, objects...)}
			objects = nil
		}
		require.Empty(t, objects, "an object has no header")
	}
	return clusters
}

// tally counts what was compared and what was set aside.
type tally struct {
	mu     sync.Mutex
	counts map[string]int
}

// newTally logs its counts once all subtests have ended, and fails if one is below its floor.
func newTally(t *testing.T, floors map[string]int) *tally {
	t.Helper()
	sum := &tally{counts: map[string]int{}}
	t.Cleanup(func() {
		var parts []string
		for _, name := range slices.Sorted(maps.Keys(sum.counts)) {
			parts = append(parts, fmt.Sprintf("%s: %d", name, sum.counts[name]))
		}
		t.Log(strings.Join(parts, "; "))
		for name, floor := range floors {
			if sum.counts[name] < floor {
				t.Errorf("%s: %d, and there must be at least %d", name, sum.counts[name], floor)
			}
		}
	})
	return sum
}

func (s *tally) add(name string, n int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.counts[name] += n
}

// prepare runs a program that unpacks an input, in the caller's environment.
func prepare(t *testing.T, program string, args ...string) {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), program, args...).CombinedOutput()
	require.NoError(t, err, "%s", out)
}
