package lint_test

import (
	"encoding/base64"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/seatrial-dev/seatrial/pkg/lint"
)

func cached(o lint.Options) lint.Options {
	o.NoCache = false
	return o
}

func cacheEntries(t *testing.T, dir string) files {
	t.Helper()
	entries := files{}
	require.NoError(t, filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(name)
		entries[name] = string(data)
		return err
	}))
	require.NotEmpty(t, entries)
	return entries
}

// Each edit keeps the file's size and time, so that only its content tells.
func TestCacheNeverChangesAnAnswer(t *testing.T) {
	t.Parallel()
	toggles := map[string][2]string{
		"charts/web/templates/map.yaml":            {".Values.region", ".Values.colour"},
		"charts/web/charts/sub/templates/map.yaml": {"red", "tan"},
		"charts/web/values.yaml":                   {"red", "tan"},
		"apps/releases.yaml":                       {"replicsa", "replicas"},
		".seatrial.yaml":                           {"colour: note ", "colour: error"},
		"policy/colour.rego":                       {`"green"`, `"red"  `},
		"shared/one":                               {"red", "tan"},
	}
	const link = "charts/lone/templates/linked.yaml"
	editable := append(slices.Sorted(maps.Keys(toggles)), link)
	rapid.Check(t, func(rt *rapid.T) {
		repository := load(rt, "fleet.txtar").with(files{
			".seatrial.yaml": "policies: [policy]\nrules:\n  colour: note \n",
			"shared/one":     configMap("one", "x") + "  colour: red\n", "shared/two": configMap("two", "x") + "  colour: red\n",
		})
		o := repository.write(rt, t.TempDir())
		require.NoError(rt, os.Symlink("../../../shared/one", filepath.Join(o.Root, link)))
		run(rt, cached(o))
		for _, name := range rapid.Permutation(editable).Draw(rt, "edits")[:3] {
			file := filepath.Join(o.Root, name)
			if name == link {
				require.NoError(rt, os.Remove(file))
				require.NoError(rt, os.Symlink("../../../shared/two", file))
			} else {
				before, err := os.Stat(file)
				require.NoError(rt, err)
				require.Contains(rt, repository[name], toggles[name][0])
				require.NoError(rt, os.WriteFile(file, []byte(strings.Replace(repository[name], toggles[name][0], toggles[name][1], 1)), 0o600))
				require.NoError(rt, os.Chtimes(file, time.Time{}, before.ModTime()))
			}
			want := written(rt, run(rt, o), "json", "text", "sarif")
			require.Equal(rt, want, written(rt, run(rt, cached(o)), "json", "text", "sarif"), "after an edit to %s", name)
			require.Equal(rt, want, written(rt, run(rt, cached(o)), "json", "text", "sarif"), "with no edit")
		}
	})
}

func TestDamagedCacheIsIgnored(t *testing.T) {
	t.Parallel()
	o := cached(load(t, "fleet.txtar").write(t, t.TempDir()))
	want := written(t, run(t, o), "json")
	for name, damage := range map[string]func([]byte) []byte{
		"cut short": func(data []byte) []byte { return data[:len(data)/2] },
		"one bit": func(data []byte) []byte {
			data[len(data)/2] ^= 1
			return data
		},
	} {
		for file, content := range cacheEntries(t, o.CacheDir) {
			if content != "" {
				require.NoError(t, os.WriteFile(file, damage([]byte(content)), 0o600))
			}
		}
		assert.Equal(t, want, written(t, run(t, o), "json"), name)
	}
}

func TestUnusableCacheIsNoCache(t *testing.T) {
	t.Parallel()
	o := load(t, "fleet.txtar").write(t, t.TempDir())
	want := written(t, run(t, o), "json")
	assert.NoDirExists(t, o.CacheDir, "nothing is written with NoCache")
	// Nobody can make a directory below a file, whereas root can write to a read-only one.
	o.CacheDir = filepath.Join(o.Root, ".seatrial.yaml", "cache")
	assert.Equal(t, want, written(t, run(t, cached(o)), "json"))
}

func TestCacheHoldsNoSecret(t *testing.T) {
	t.Parallel()
	const secret = "correct-horse-battery"
	repository := load(t, "fleet.txtar")
	require.Contains(t, repository["apps/settings.yaml"], secret)
	o := cached(repository.write(t, t.TempDir()))
	run(t, o)
	for file, content := range cacheEntries(t, o.CacheDir) {
		assert.False(t, strings.Contains(content, secret) || strings.Contains(content, base64.StdEncoding.EncodeToString([]byte(secret))), file)
	}
}
