//go:build conformance

package conformance

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A chartCase is one chart, installed one way on one set of nodes.
type chartCase struct {
	Name  string
	Files map[string]string
	Wait  bool
	Nodes string // a key of layouts
}

// key identifies the case by content, so that a recorded observation outlives
// a rename but not an edit.
func (c chartCase) key() string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %t %v", c.Files, c.Wait, layouts[c.Nodes])))
}

// String is enough to rebuild the case: generated charts exist nowhere else.
func (c chartCase) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "wait: %t, nodes: %s\n", c.Wait, c.Nodes)
	for _, name := range slices.Sorted(maps.Keys(c.Files)) {
		fmt.Fprintf(&text, "# %s\n%s", name, c.Files[name])
	}
	return text.String()
}

func writeFiles(dir string, files map[string]string) error {
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			return err
		}
	}
	return nil
}
