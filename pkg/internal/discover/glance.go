package discover

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/seatrial-dev/seatrial/pkg/internal/argo"
	"github.com/seatrial-dev/seatrial/pkg/internal/flux"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/tree"
)

// glance is what a file's text shows without being parsed.
type glance struct {
	// chartDir is empty outside a chart.
	chartDir string
	// isSnapshot is set for the saved output of helm template.
	isTemplate, isSnapshot bool
	suppresses, declares   bool
	// kinds is empty for a template or a snapshot; paths are those that a declaring template names.
	kinds, paths []string
	facts        []stated
}

var namedPath = regexp.MustCompile(`(?:path|chart): ["']?([\w./-]+)`)

func (x *Index) glanceAt(name string) glance {
	text, _ := x.Repo.Text(name) // whatever needs the file reports why it cannot be read
	kinds := kindsIn(text)
	seen := glance{
		isSnapshot: bytes.Contains(text[:min(len(text), 1000)], []byte("# Source: ")),
		suppresses: bytes.Contains(text, []byte(SuppressionMark)), declares: declaresUnit(text, kinds),
		facts: x.untaintedIn(name, text),
	}
	if chart := x.Charts.Catalog.Holding(name); chart != nil {
		seen.chartDir, seen.isTemplate = chart.Dir, tree.Within(name, path.Join(chart.Dir, "templates"))
	}
	switch {
	case seen.isTemplate && seen.declares:
		for _, match := range namedPath.FindAllSubmatch(text, -1) {
			seen.paths = append(seen.paths, path.Clean(string(match[1])))
		}
	case !seen.isTemplate && !seen.isSnapshot:
		seen.kinds = kinds
		if seen.chartDir == "" {
			seen.facts = append(seen.facts, versionsIn(name, text)...)
		}
	}
	return seen
}

// kindsIn finds kinds by text, so that a file that does not parse is still noticed.
func kindsIn(text []byte) (kinds []string) {
	margin := marginOf(text)
	for found := true; found; {
		var before []byte
		if before, text, found = bytes.Cut(text, []byte("kind")); !found {
			break
		}
		rest, isKey := bytes.CutPrefix(bytes.TrimLeft(text, `"' `), []byte(":"))
		// Deeper ones are references, unless they are the items of a List.
		indent := before[bytes.LastIndexAny(before, "\r\n")+1:]
		if !isKey || len(indent) > margin+5 && !bytes.Contains(indent, []byte("{")) || bytes.Contains(indent, []byte("#")) {
			continue
		}
		line, _, _ := bytes.Cut(rest[:min(len(rest), 100)], []byte("\n"))
		words := bytes.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\r\"',}", r) })
		if len(words) > 0 && !slices.Contains(kinds, string(words[0])) {
			kinds = append(kinds, string(words[0]))
		}
	}
	return kinds
}

// marginOf measures the indentation of the first line with content: a whole document may be indented.
func marginOf(text []byte) int {
	for line := range bytes.Lines(text) {
		if content := bytes.TrimSpace(line); len(content) > 0 && content[0] != '#' && !bytes.HasPrefix(line, []byte("---")) {
			return len(line) - len(bytes.TrimLeft(line, " "))
		}
	}
	return 0
}

var unitGroups = map[string]string{
	model.Kustomization: flux.KustomizeGroup, model.HelmRelease: flux.HelmGroup, model.ResourceSet: flux.OperatorGroup,
	model.Application: argo.Group, "ApplicationSet": argo.Group,
}

func declaresUnit(text []byte, kinds []string) bool {
	return slices.ContainsFunc(kinds, func(kind string) bool {
		return unitGroups[kind] != "" && bytes.Contains(text, []byte(unitGroups[kind]+"/v"))
	})
}
