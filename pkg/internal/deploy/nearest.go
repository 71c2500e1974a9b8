package deploy

import (
	"path"
	"strings"

	"github.com/seatrial-dev/seatrial/pkg/internal/spell"
	"github.com/seatrial-dev/seatrial/pkg/internal/tree"
)

// NearestPath returns, relative to root, the one path that differs from a missing one in one
// segment, or "". Of several it takes one that is spelt nearly alike.
func NearestPath(t *tree.Tree, root, missing string) string {
	segments := strings.Split(missing, "/")
	var found []string
	for i := range segments {
		for _, sibling := range t.List(path.Join(".", path.Join(segments[:i]...))) {
			candidate := path.Join(sibling, path.Join(segments[i+1:]...))
			if _, err := t.Resolve(candidate); err == nil && (i < len(segments)-1 || spell.Typo(segments[i], []string{path.Base(sibling)}) != "") {
				found = append(found, tree.Rel(candidate, root))
			}
		}
	}
	if len(found) == 1 {
		return found[0]
	}
	return spell.Typo(tree.Rel(missing, root), found)
}
