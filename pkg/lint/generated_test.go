package lint_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatrial-dev/seatrial/pkg/internal/config"
	"github.com/seatrial-dev/seatrial/pkg/internal/policy"
	"github.com/seatrial-dev/seatrial/pkg/lint"
	"github.com/seatrial-dev/seatrial/pkg/report"
)

const project = "../.."

// TestGenerated checks the parts of the docs that come from the code. With UPDATE=1 it rewrites them.
func TestGenerated(t *testing.T) {
	o := lint.Options{Root: filepath.Join(project, "fixtures/platform"), Offline: true, NoCache: true, CacheDir: t.TempDir()}
	graph := func(format string) string {
		production := o
		production.Clusters = []string{"production"}
		drawn, err := lint.Graph(t.Context(), production, format)
		require.NoError(t, err)
		return fenced(format, string(drawn))
	}
	checkBlock(t, "README.md", "sample", sample(t, o))
	checkBlock(t, "docs/commands.md", "waves", graph("text"))
	checkBlock(t, "docs/commands.md", "graph", graph("mermaid"))
	checkBlock(t, "docs/rules.md", "rules", ruleIndex())
	for name, schema := range map[string]any{"config": config.Schema(), "input": policy.InputSchema()} {
		text, err := json.MarshalIndent(schema, "", "  ")
		require.NoError(t, err)
		checkFile(t, "docs/schemas/"+name+".schema.json", string(text)+"\n")
	}
}

// sample returns the fixture's one error, and the summary.
func sample(t *testing.T, o lint.Options) string {
	t.Helper()
	r := run(t, o)
	var rules []string
	for _, f := range r.Findings {
		rules = append(rules, f.Rule)
	}
	require.ElementsMatch(t, []string{"daemonset-skips-control-plane", "operator-pod-toleration", "hook-delete-race", "pin-drift", "crd-not-ordered"}, rules)
	paragraphs := strings.Split(written(t, r, "text"), "\n\n")
	shown := slices.IndexFunc(r.Findings, func(f report.Finding) bool { return f.Severity == report.Error })
	return fenced("text", paragraphs[shown]+"\n\n"+paragraphs[len(paragraphs)-1])
}

func ruleIndex() string {
	var index strings.Builder
	family := ""
	for _, rule := range policy.Builtin() {
		if rule.Family != family {
			family = rule.Family
			fmt.Fprintf(&index, "\n## %s\n\n| Rule | Severity | Fault |\n|---|---|---|\n", family)
		}
		fmt.Fprintf(&index, "| [`%s`](../rules/%s/%[1]s/README.md) | %[3]s | %s |\n", rule.ID, family, rule.Severity, rule.Title)
	}
	return index.String() + "\n"
}

func fenced(language, text string) string { return "```" + language + "\n" + text + "```\n" }

func checkBlock(t *testing.T, file, name, want string) {
	t.Helper()
	start, end := "<!-- generated: "+name+" -->\n", "<!-- end -->"
	before, rest, _ := strings.Cut(readDoc(t, filepath.Join(project, file)), start)
	_, after, found := strings.Cut(rest, end)
	require.True(t, found, "%s has no block named %s", file, name)
	checkFile(t, file, before+start+want+end+after)
}

func checkFile(t *testing.T, file, want string) {
	t.Helper()
	name := filepath.Join(project, file)
	if os.Getenv("UPDATE") != "" {
		require.NoError(t, os.WriteFile(name, []byte(want), 0o600))
	}
	assert.Equal(t, want, readDoc(t, name), "%s is stale; run make generate", file)
}

func readDoc(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	require.NoError(t, err)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

var (
	configExample = regexp.MustCompile("(?s)```yaml\n(# \\.seatrial\\.yaml\n.*?)```")
	relativeLink  = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	heading       = regexp.MustCompile(`(?m)^#+ (.+)$`)
	notInAnchor   = regexp.MustCompile(`[^\w -]`)
)

// TestManual checks that the examples of configuration parse, and that links lead somewhere.
func TestManual(t *testing.T) {
	pages, err := filepath.Glob(filepath.Join(project, "docs/*.md"))
	require.NoError(t, err)
	for _, page := range append(pages, filepath.Join(project, "README.md")) {
		text := readDoc(t, page)
		for _, example := range configExample.FindAllStringSubmatch(text, -1) {
			_, err := config.Parse(page, []byte(example[1]))
			assert.NoError(t, err, example[1])
		}
		for _, link := range relativeLink.FindAllStringSubmatch(text, -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			if _, err := os.Stat(target); assert.NoError(t, err, page) && link[2] != "" {
				assert.Contains(t, anchors(readDoc(t, target)), link[2], "%s links to %s", page, target)
			}
		}
	}
}

// anchors names a page's headings as GitHub does.
func anchors(text string) (all []string) {
	for _, match := range heading.FindAllStringSubmatch(text, -1) {
		all = append(all, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return all
}
