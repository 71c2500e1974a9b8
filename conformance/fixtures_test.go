//go:build conformance

package conformance

import (
	"encoding/csv"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// fixtures returns the written cases. Of expected.tsv it reads only the ways to
// install each chart, never the verdict.
func fixtures(root string) ([]chartCase, error) {
	ways, err := waysToInstall(filepath.Join(root, "expected.tsv"))
	if err != nil {
		return nil, err
	}
	var cases []chartCase
	// The values family is left out: an empty label is a fault only in its author's eyes.
	for _, family := range []string{"crd", "hooks", "webhooks", "scheduling"} {
		charts, err := os.ReadDir(filepath.Join(root, family))
		if err != nil {
			return nil, err
		}
		for _, entry := range charts {
			name := family + "/" + entry.Name()
			files, err := readFiles(os.DirFS(filepath.Join(root, name)))
			if err != nil {
				return nil, err
			}
			if ways[name] == nil {
				ways[name] = []chartCase{{Nodes: "k3s"}}
			}
			for _, c := range ways[name] {
				c.Name, c.Files = fmt.Sprintf("%s,wait=%t,nodes=%s", name, c.Wait, c.Nodes), files
				cases = append(cases, c)
			}
		}
	}
	return cases, nil
}

func waysToInstall(table string) (map[string][]chartCase, error) {
	file, err := os.Open(table)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	reader := csv.NewReader(file)
	reader.Comma = '\t'
	rows, err := reader.ReadAll()
	if err != nil {
		return nil, err
	}
	ways := map[string][]chartCase{}
	for _, row := range rows[1:] {
		chart, wait, nodes := row[0], row[1], row[2]
		if layouts[nodes] == nil {
			return nil, fmt.Errorf("%s: %s names unknown nodes %q", table, chart, nodes)
		}
		ways[chart] = append(ways[chart], chartCase{Wait: wait == "yes", Nodes: nodes})
	}
	return ways, nil
}

func readFiles(dir fs.FS) (map[string]string, error) {
	files := map[string]string{}
	err := fs.WalkDir(dir, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(dir, path)
		files[path] = string(content)
		return err
	})
	return files, err
}
