package lint_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const probeRule = `package rules.probe

import data.lib.report

findings contains report.at(obj, path, {"message": value, "key": value}) if {
	some unit in input.units
	some obj in unit.objects
	not regex.match("fluxcd|argoproj", obj.group)
	walk(obj.manifest, [path, value])
	startswith(value, "at-")
}

findings contains report.on(unit, report.values(unit, ["probed", key]), {"message": key, "key": key}) if {
	some unit in input.units
	some obj in unit.objects
	some key in split(obj.manifest.data.probed, ",")
	key != "keys"
}
`

var arrow = regexp.MustCompile(`<- ((?:at-[\w-]+ ?)+)`)

// TestLines has a rule report each rendered value that starts with "at-". In the fixtures,
// "<- at-NAME" marks the line at which that finding belongs.
func TestLines(t *testing.T) {
	fixtures, err := os.ReadDir("testdata/lines")
	require.NoError(t, err)
	for _, fixture := range fixtures {
		t.Run(strings.TrimSuffix(fixture.Name(), ".txtar"), func(t *testing.T) {
			t.Parallel()
			repository := load(t, "lines/"+fixture.Name())
			want, got := map[string]string{}, map[string]string{}
			for name, content := range repository {
				for i, line := range strings.Split(content, "\n") {
					if match := arrow.FindStringSubmatch(line); match != nil {
						for _, value := range strings.Fields(match[1]) {
							want[value] = fmt.Sprintf("%s:%d", name, i+1)
						}
					}
				}
			}
			require.NotEmpty(t, want)
			r := run(t, repository.with(files{".seatrial.yaml": "policies: [policy]\n", "policy/probe.rego": probeRule}).write(t, t.TempDir()))
			for _, f := range r.Findings {
				assert.NotContains(t, []string{"render-error", "rule-error"}, f.Rule, f.Message)
				if f.Rule == "probe" {
					got[f.Message] = fmt.Sprintf("%s:%d", f.File, f.Line)
				}
			}
			assert.Equal(t, want, got)
		})
	}
}
