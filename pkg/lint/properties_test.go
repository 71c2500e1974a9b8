package lint_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/seatrial-dev/seatrial/pkg/report"
)

// TestMain keeps the property tests short and repeatable; -rapid.checks and -rapid.seed explore further.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.checks": "6", "rapid.seed": "1", "rapid.nofailfile": "true", "rapid.shrinktime": "5s"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// verdicts leaves out where each finding is.
func verdicts(r *report.Report) (all []string) {
	for _, f := range r.Findings {
		all = append(all, fmt.Sprint(f.Severity, f.Rule, f.Object, f.Unit, f.Clusters, f.Message))
	}
	return all
}

var topLevelKey = regexp.MustCompile(`(?m)^\w.*\n(?: .*\n)*`)

func TestOrderChangesNoVerdict(t *testing.T) {
	t.Parallel()
	clean := load(t, "fleet.txtar")
	want := verdicts(run(t, clean.write(t, t.TempDir())))
	require.NotEmpty(t, want)
	rapid.Check(t, func(rt *rapid.T) {
		shuffled := files{}
		for _, name := range clean.names() {
			if strings.Contains(name, "templates/") || strings.HasSuffix(name, ".rego") {
				shuffled[name] = clean[name]
				continue
			}
			documents := rapid.Permutation(strings.Split(clean[name], "---\n")).Draw(rt, "documents")
			for i, text := range documents {
				documents[i] = strings.Join(rapid.Permutation(topLevelKey.FindAllString(text, -1)).Draw(rt, "keys"), "")
			}
			if !strings.HasPrefix(name, "clusters/") {
				shuffled[name] = strings.Join(documents, "---\n")
				continue
			}
			for i, text := range documents {
				shuffled[fmt.Sprintf("%s/%d.yaml", filepath.ToSlash(filepath.Dir(name)), i)] = text
			}
		}
		listed := rapid.Permutation([]string{"releases.yaml", "settings.yaml"}).Draw(rt, "files")
		shuffled["apps/kustomization.yaml"] = "resources: [" + strings.Join(listed, ", ") + "]\n"
		assert.ElementsMatch(rt, want, verdicts(run(rt, shuffled.write(rt, t.TempDir()))))
	})
}

func TestShardsAddUp(t *testing.T) {
	t.Parallel()
	o := load(t, "fleet.txtar").write(t, t.TempDir())
	perCluster := func(r *report.Report) (all []string) {
		for i, f := range r.Findings {
			if len(f.Clusters) == 0 {
				all = append(all, places(r)[i])
			}
			for _, cluster := range f.Clusters {
				all = append(all, places(r)[i]+" "+cluster)
			}
		}
		return all
	}
	whole := run(t, o)
	var findings []string
	var units []report.Unit
	for _, name := range []string{"east", "west", "rest"} {
		o.Clusters = []string{name}
		shard := run(t, o)
		assert.NotEmpty(t, shard.Findings, name)
		findings, units = slices.Concat(findings, perCluster(shard)), slices.Concat(units, shard.Units)
	}
	assert.ElementsMatch(t, perCluster(whole), findings)
	assert.ElementsMatch(t, whole.Units, units)
}
