package lint

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/seatrial-dev/seatrial/pkg/internal/analysis"
	"github.com/seatrial-dev/seatrial/pkg/internal/config"
	"github.com/seatrial-dev/seatrial/pkg/internal/discover"
	"github.com/seatrial-dev/seatrial/pkg/internal/document"
)

const schemaFile = ".seatrial.schema.json"

// Init writes a commented config that states what was discovered, and its JSON Schema for editors.
// It returns their names, and never replaces a config.
func Init(ctx context.Context, o Options) ([]string, error) {
	return with(ctx, o, func(s *analysis.Session) ([]string, error) {
		entries, err := s.Entries(ctx)
		if err != nil {
			return nil, err
		}
		root, err := os.OpenRoot(s.Root)
		if err != nil {
			return nil, err
		}
		defer func() { _ = root.Close() }()
		for _, name := range []string{config.FileName, ".seatrial.yml"} {
			if _, err := root.Lstat(name); !errors.Is(err, fs.ErrNotExist) {
				return nil, fmt.Errorf("%s already exists", name)
			}
		}
		schema, _ := json.MarshalIndent(config.Schema(), "", "  ") // a schema always encodes
		return []string{config.FileName, schemaFile}, errors.Join(
			root.WriteFile(config.FileName, []byte(starter(entries)), 0o644),
			root.WriteFile(schemaFile, append(schema, '\n'), 0o644),
		)
	})
}

// starter leaves the paths as comments, so that the config changes no result until it is edited.
func starter(entries []*discover.Entry) string {
	var text strings.Builder
	text.WriteString(`# yaml-language-server: $schema=` + schemaFile + `
version: 1

# Without this, a tainted control plane is assumed: kubeadm, talos, openshift, k3s, rke2 or managed.
# distribution: kubeadm

# What is installed before the repository is applied.
# preinstalled: {apis: [monitoring.coreos.com], namespaces: [monitoring]}
`)
	if len(entries) == 0 {
		text.WriteString("\n# No Flux or Argo CD entry point was found, so each chart is linted on its own.\n")
		return text.String()
	}
	text.WriteString("\n# The clusters that were found. Once any has paths, only those with paths are linted.\nclusters:\n")
	for _, entry := range entries {
		paths := entry.Paths
		if entry.Sync != nil || len(paths) > 3 {
			paths = []string{entry.Dir}
		}
		fmt.Fprintf(&text, "  - name: %s\n    # paths: %s\n", document.JSON(entry.Name), document.JSON(paths))
		for _, found := range [][2]string{{"sourceRoot", entry.Root}, {"kubernetesVersion", entry.KubernetesVersion}, {"fluxVersion", entry.FluxVersion}} {
			if found[1] != "" && found[1] != "." {
				fmt.Fprintf(&text, "    # %s: %s\n", found[0], document.JSON(found[1]))
			}
		}
	}
	return text.String()
}
