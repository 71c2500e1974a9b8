package lint_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestOrdinaryFiles saves a repository as editors and people do, and expects its clean twin's findings.
func TestOrdinaryFiles(t *testing.T) {
	t.Parallel()
	clean := load(t, "fleet.txtar")
	twin := run(t, clean.write(t, t.TempDir()))
	require.Subset(t, places(twin), []string{
		"depends-on-missing clusters/east/apps.yaml:18", "path-missing clusters/west/apps.yaml:24", "unknown-value apps/releases.yaml:16",
		"missing-value charts/web/templates/map.yaml:7", "colour charts/web/templates/map.yaml:9", "colour apps/settings.yaml:15",
	})
	replace := func(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }
	for name, variant := range map[string]struct{ content, path func(string) string }{
		"CRLF":             {content: replace("\n", "\r\n")},
		"BOM":              {content: func(text string) string { return "\ufeff" + text }},
		"BOM and CRLF":     {content: func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }},
		"no final newline": {content: func(text string) string { return strings.TrimSuffix(text, "\n") }},
		"trailing spaces":  {content: replace("\n", "  \n")},
		"comments":         {content: replace("\n", " # größe 日本語\n")},
		"quoted kinds":     {content: replace("kind: Kustomization\n", "\"kind\": \"Kustomization\"\n", "kind: HelmRelease\n", "kind:   'HelmRelease'\n")},
		"empty documents":  {content: replace("colour: red\n", "colour: red\n---\n# nothing\n---\n", "name: absent\n", "name: absent\n---\n")},
		"yml": {
			content: replace("releases.yaml", "releases.yml"),
			path:    replace("releases.yaml", "releases.yml", "apps.yaml", "apps.yml", "kustomization.yaml", "kustomization.yml", "map.yaml", "map.yml", ".seatrial.yaml", ".seatrial.yml"),
		},
		"spaces in paths": {content: replace("./apps", "./my äpps", "./charts", "./my charts"), path: replace("apps/", "my äpps/", "charts/web/c", "my charts/web/c", "charts/web", "my charts/web")},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if variant.path == nil {
				variant.path = replace()
			}
			saved := files{}
			for name, content := range clean {
				saved[variant.path(name)] = variant.content(content)
			}
			var want []string
			for _, place := range places(twin) {
				want = append(want, variant.path(place))
			}
			r := run(t, saved.write(t, t.TempDir()))
			assert.ElementsMatch(t, want, places(r))
			assert.Equal(t, statuses(twin), statuses(r))
		})
	}
}
