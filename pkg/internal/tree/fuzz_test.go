package tree

import (
	"io/fs"
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzResolveStaysInside(f *testing.F) {
	f.Add("a/link/file", "../b", "../a")
	f.Add("a/link/../../x", "..", "/a")
	f.Add("a/link", "../b/link", "../a/link")
	f.Add("b/link/", "../..", "file")
	f.Fuzz(func(t *testing.T, name, first, second string) {
		tree := New(map[string]*File{
			"a/link": {Link: first}, "b/link": {Link: second}, "a/file": Holding(nil, "a/file"), "b/file": Holding(nil, "b/file"),
		})
		if target, err := tree.Resolve(name); err == nil {
			require.Contains(t, []string{".", "a", "b", "a/file", "b/file", "a/link", "b/link"}, target)
			require.True(t, tree.Entry(target) == nil || tree.Entry(target).Link == "", "every link is followed")
		}
		visited := 0
		tree.Walk(".", func(name string, _ bool, _ error) bool {
			visited++
			require.True(t, fs.ValidPath(name), name)
			return true
		})
		require.Less(t, visited, 100, "a loop is not walked")
		require.True(t, Within(Clamp("a", name), "a"))
	})
}
