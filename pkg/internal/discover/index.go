// Package discover finds where a repository's clusters begin. The tree and the config go in; entry
// points come out. It follows references, because many files that look like a release are patches or dead.
package discover

import (
	"bytes"
	"context"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/seatrial-dev/seatrial/pkg/internal/argo"
	"github.com/seatrial-dev/seatrial/pkg/internal/deploy"
	"github.com/seatrial-dev/seatrial/pkg/internal/flux"
	"github.com/seatrial-dev/seatrial/pkg/internal/kustomize"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/tree"
)

// Index says, from a glance at each YAML file, which may matter.
type Index struct {
	*deploy.Workspace
	// Kinds maps each kind to the files, other than templates, that seem to hold one.
	Kinds map[string][]string
	// Deployers lists the files outside charts that seem to declare a unit.
	Deployers []string
	// Listings lists the kustomization files outside charts.
	Listings []string
	// Suppressing lists the files that mention a suppression comment.
	Suppressing []string
	// yielding holds the directories of charts whose templates seem to declare units.
	yielding map[string]bool
	// named holds the paths that those templates name.
	named   map[string]bool
	facts   []stated
	scripts func() []script
}

// SuppressionMark starts a suppression comment.
const SuppressionMark = "seatrial:ignore"

// NewIndex reads each YAML file and template once.
func NewIndex(w *deploy.Workspace) *Index {
	x := &Index{Workspace: w, Kinds: map[string][]string{}, yielding: map[string]bool{}, named: map[string]bool{}}
	x.scripts = sync.OnceValue(x.readScripts)
	names := slices.DeleteFunc(slices.Clone(w.Repo.Paths()), func(name string) bool { return !x.mayMatter(name) })
	for _, name := range names {
		chart := w.Charts.Catalog.Holding(name)
		text, _ := w.Repo.Text(name) // whatever needs the file reports why it cannot be read
		if bytes.Contains(text, []byte(SuppressionMark)) {
			x.Suppressing = append(x.Suppressing, name)
		}
		x.noteUntainted(name, text)
		kinds := kindsIn(text)
		declares := declaresUnit(text, kinds)
		switch {
		case chart != nil && tree.Within(name, path.Join(chart.Dir, "templates")):
			if declares {
				x.yielding[chart.Dir] = true
				for _, match := range namedPath.FindAllSubmatch(text, -1) {
					x.named[path.Clean(string(match[1]))] = true
				}
			}
			continue
		case bytes.Contains(text[:min(len(text), 1000)], []byte("# Source: ")): // a snapshot of helm template
			continue
		case chart != nil && chart.Dir != ".":
		case kustomize.IsListing(name):
			x.Listings = append(x.Listings, name)
		case declares:
			x.Deployers = append(x.Deployers, name)
		}
		for _, kind := range kinds {
			x.Kinds[kind] = append(x.Kinds[kind], name)
		}
		if chart == nil {
			x.noteVersions(name, text)
		}
	}
	return x
}

func (x *Index) mayMatter(name string) bool {
	if !tree.IsYAML(name) && path.Ext(name) != ".tpl" && !kustomize.IsListing(name) || x.Config.Excludes(name) || isHidden(name) {
		return false
	}
	chart := x.Charts.Catalog.Holding(name)
	return chart == nil || !chart.Vendored && !tree.Within(name, path.Join(chart.Dir, "crds"))
}

var namedPath = regexp.MustCompile(`(?:path|chart): ["']?([\w./-]+)`)

func isHidden(name string) bool {
	return strings.Contains("/"+path.Dir(name), "/.") && path.Dir(name) != "."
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

// objectsIn returns the objects of a file as they are written.
func (x *Index) objectsIn(name string) (objects []*model.Object) {
	for _, entry := range x.Kustomize.Manifests.Read(x.Repo, name, x.Kustomize.Whole).Entries {
		objects = append(objects, entry.Object(""))
	}
	return objects
}

// Units returns the declarations of units in a file, leaving out those that are only patches.
func (x *Index) Units(name string) []*model.Object {
	if _, found := slices.BinarySearch(x.Deployers, name); !found {
		return nil
	}
	return slices.DeleteFunc(x.objectsIn(name), func(o *model.Object) bool {
		spec := o.Spec()
		complete := spec["sourceRef"] != nil || spec.Get("chart", "spec", "sourceRef") != nil || spec["chartRef"] != nil ||
			spec["destination"] != nil || spec["generators"] != nil || o.Kind == model.ResourceSet
		return unitGroups[o.Kind] != o.Group || !complete
	})
}

// reach lists the files that are read when a directory or file is applied.
func (x *Index) reach(ctx context.Context, name string) []string {
	if x.Repo.IsDir(name) {
		return x.Kustomize.Reach(ctx, x.Repo, name)
	}
	if x.Repo.IsFile(name) {
		return []string{name}
	}
	return nil
}
