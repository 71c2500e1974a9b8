package config

import (
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// A config is refused with its name, or holds only paths inside the repository.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"kubernetesVersion: 1.30\npolicies: [a/../b]\nrules: {a: off}\n", "clusters: [{name: a, paths: [../x]}]", "exclude: [~]", "[]",
		"ignore: [&a {rule: a, reason: b, expires: 2027-01-01}, {<<: *a}]", "pins: [{name: a, places: [{file: b, regex: (}]}]",
		"variables: {1: 2, true: x, 0x1: y, ~: z}", "charts: [~]\nversion: 1.5",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		c, err := Parse("config.yaml", data)
		if err != nil {
			require.True(t, strings.HasPrefix(err.Error(), "config.yaml:"), err)
			return
		}
		paths := slices.Concat(c.Exclude, c.Policies, []string{c.Baseline, c.ExpectedGraph})
		for _, cluster := range c.Clusters {
			paths = slices.Concat(paths, cluster.Paths, []string{cluster.SourceRoot})
		}
		for _, name := range paths {
			require.True(t, name == "" || fs.ValidPath(name), name)
		}
	})
}
