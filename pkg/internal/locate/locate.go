// Package locate turns the places that rules name into lines of the repository, through kustomize
// patches, Helm templates and layers of values. Where it cannot be exact it falls back to the
// object's first line, then to the file.
package locate

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/memo"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/tree"
)

// Files parses each file of a repository once.
type Files struct {
	Repo  *tree.Tree
	texts memo.Map[string, []document.Text]
	nodes memo.Map[textKey, *document.Node]
	lines memo.Map[string, []string]
}

type textKey struct {
	file string
	line int
}

// Locator locates places in one cluster.
type Locator struct {
	*Files
	units   map[string]*model.Unit
	objects map[string]*model.Object
	// wanted holds the templates to trace for each release, so that one render serves them all.
	wanted   map[*model.Release][]string
	traces   memo.Map[traceKey, map[string]*model.Trace]
	outputs  memo.Map[*model.Trace, []document.Text]
	rendered memo.Map[*model.Object, *document.Node]
}

type traceKey struct {
	release   *model.Release
	templates string
}

// In returns a locator for a cluster, which may be nil.
func (f *Files) In(c *model.Cluster) *Locator {
	l := &Locator{Files: f, units: map[string]*model.Unit{}, objects: map[string]*model.Object{}, wanted: map[*model.Release][]string{}}
	if c == nil {
		return l
	}
	for _, unit := range c.Units {
		l.units[unit.ID] = unit
		lists := [][]*model.Object{unit.Objects}
		if unit.Release != nil {
			lists = append(lists, unit.Release.Hooks)
		}
		if unit.Declaration != nil {
			lists = append(lists, []*model.Object{unit.Declaration})
		}
		for _, o := range slices.Concat(lists...) {
			l.objects[o.Key] = o
		}
	}
	return l
}

// Unit returns the unit with an ID, or nil.
func (l *Locator) Unit(id string) *model.Unit { return l.units[id] }

// Object returns the object with a key.
func (l *Locator) Object(key string) *model.Object { return l.objects[key] }

// Annotated lists the objects that have an annotation.
func (l *Locator) Annotated(annotation string) (objects []*model.Object) {
	for _, o := range l.objects {
		if o.Annotations[annotation] != nil {
			objects = append(objects, o)
		}
	}
	slices.SortFunc(objects, func(a, b *model.Object) int { return strings.Compare(a.Key, b.Key) })
	return objects
}

// Expect announces a place. It must not be called once Find has been.
func (l *Locator) Expect(place model.Place) {
	release, template := (*model.Release)(nil), place.Template
	if o := l.objects[place.Object]; o != nil && o.Origin.File != "" {
		release, template = o.Origin.Release, o.Origin.Template
	} else if unit := l.units[place.Unit]; unit != nil {
		release = unit.Release
	}
	if release != nil && template != "" && !slices.Contains(l.wanted[release], template) {
		l.wanted[release] = append(l.wanted[release], template)
	}
}

// spot is a line, and what to underline on it.
type spot struct {
	file string
	line int
	word string
}

// Find returns the position of a place. Its file is empty only if nothing near the place is in the repository.
func (l *Locator) Find(ctx context.Context, place model.Place) Position {
	found := l.find(ctx, place, 0)
	if !l.Repo.IsFile(found.file) && l.Repo.Entry(found.file) == nil {
		return Position{}
	}
	return l.position(found, place.Text)
}

func (l *Locator) find(ctx context.Context, place model.Place, depth int) spot {
	o, unit := l.objects[place.Object], l.units[place.Unit]
	switch {
	case depth > 100:
		return spot{}
	case o != nil:
		return l.inObject(ctx, o, place.Path, depth+1)
	case unit != nil && unit.Release != nil && place.Template != "":
		return l.inOutput(ctx, unit.Release, place.Template, place.File, place.Line, "")
	case unit != nil && unit.Release != nil && place.Values:
		return l.inValues(ctx, unit.Release, place.Path, depth+1)
	case unit != nil && place.File == "":
		return l.find(ctx, unit.Place, depth+1)
	}
	found := spot{file: place.File, line: max(place.Line, 1)}
	if node := l.document(place.File, place.Line); node != nil && place.Path != nil {
		node, _ = node.Find(place.Path)
		found.line, found.word = node.Line(), node.Key()
	}
	return found
}

func (f *Files) documents(file string) []document.Text {
	return f.texts.Must(file, func() []document.Text {
		text, _ := f.Repo.Text(file)
		return document.Split(text)
	})
}

// document returns the first document that has content from a line on.
func (f *Files) document(file string, line int) *document.Node {
	for _, text := range f.documents(file) {
		if text.Line >= line {
			if node := f.nodes.Must(textKey{file, text.Line}, text.Parse); node != nil && !node.IsNull() {
				return node
			}
		}
	}
	return nil
}

func (l *Locator) inObject(ctx context.Context, o *model.Object, path document.Path, depth int) spot {
	origin := o.Origin
	switch {
	case origin.Within != nil:
		return l.find(ctx, origin.Within.With(path...), depth)
	case origin.File == "" && origin.Release != nil && len(path) == 0:
		return l.pulledIn(ctx, origin.Release, origin.Values, depth)
	case origin.File == "" && origin.Release != nil:
		return l.inValues(ctx, origin.Release, origin.Values, depth)
	case origin.File == "":
		if unit := l.units[o.Unit]; unit != nil {
			return l.find(ctx, unit.Place, depth)
		}
		return spot{}
	}
	node := l.nodeOf(ctx, o)
	if node == nil {
		return spot{file: origin.File, line: 1}
	}
	if file := generatorFile(o, node, path); l.Repo.IsFile(file) {
		return l.find(ctx, model.Place{File: file, Path: path[2:]}, depth)
	}
	_, found, reached := follow(node, o.Manifest.Body, path)
	value := o.Manifest.Body.Get(path...)
	if reached < len(path) || !holds(found, value) {
		if patched, ok := l.inPatches(ctx, o, path, reached, depth); ok {
			return patched
		}
	}
	if reached == 0 {
		found, _ = node.Find(document.Path{"kind"})
	}
	if origin.Template != "" {
		return l.inOutput(ctx, origin.Release, origin.Template, origin.File, found.Line(), found.Key())
	}
	return spot{origin.File, found.Line(), found.Key()}
}

// generatorFile returns the file from which a configMapGenerator takes a key, or "".
func generatorFile(o *model.Object, generator *document.Node, at document.Path) string {
	if o.Kind != "ConfigMap" || len(at) < 2 || at[0] != "data" {
		return ""
	}
	for _, item := range generator.Items("files") {
		key, file, named := strings.Cut(item.Str(), "=")
		if !named {
			key, file = path.Base(key), key
		}
		if key == at[1] {
			return path.Join(path.Dir(o.Origin.File), file)
		}
	}
	return ""
}

// holds reports whether a node may be the source of a value.
func holds(node *document.Node, value any) bool {
	written, final := node.Str(), document.Scalar(value)
	return final == "" || written == final || strings.Contains(written, "$")
}

// nodeOf parses an object where it is written, or in its template's output.
func (l *Locator) nodeOf(ctx context.Context, o *model.Object) *document.Node {
	var node *document.Node
	if o.Origin.Template == "" {
		node = l.document(o.Origin.File, holding(l.documents(o.Origin.File), o.Origin.Line).Line)
	} else if trace := l.trace(ctx, o.Origin.Release, o.Origin.Template); trace != nil {
		text := holding(l.outputs.Must(trace, func() []document.Text { return document.Split(trace.Output) }), o.Origin.Line)
		node = l.rendered.Must(o, text.Parse)
	}
	if node.Str("kind") == o.Kind {
		return node
	}
	// The name may have gained a prefix or a suffix since.
	best, longest := node, 0
	for _, item := range slices.Concat(node.Items("items"), node.Items("configMapGenerator"), node.Items("secretGenerator")) {
		name := item.Str("metadata", "name") + item.Str("name")
		if len(name) > longest && strings.Contains(o.Name, name) && slices.Contains([]string{o.Kind, ""}, item.Str("kind")) {
			best, longest = item, len(name)
		}
	}
	return best
}

// follow is Find for a path into a built object: patches move named items, so they go by name.
func follow(node *document.Node, built document.Map, path document.Path) (document.Path, *document.Node, int) {
	written := slices.Clone(path)
	for depth, step := range path {
		name := built.Map(path[:depth+1]...).Str("name")
		if _, isIndex := step.(int); !isIndex || name == "" || holdsName(node.At(written[:depth+1]...), name) {
			continue
		}
		written[depth] = slices.IndexFunc(node.Items(written[:depth]...), func(item *document.Node) bool { return holdsName(item, name) })
	}
	found, reached := node.Find(written)
	return written, found, reached
}

func holdsName(item *document.Node, name string) bool {
	return item != nil && holds(item.At("name"), name)
}

// holding returns the document that a line is in.
func holding(texts []document.Text, line int) (found document.Text) {
	for _, text := range texts {
		if text.Line <= line {
			found = text
		}
	}
	return found
}

func (l *Locator) trace(ctx context.Context, release *model.Release, template string) *model.Trace {
	templates := l.wanted[release]
	if !slices.Contains(templates, template) {
		templates = []string{template}
	}
	if release.Trace == nil {
		return nil
	}
	return l.traces.Must(traceKey{release, strings.Join(templates, "\x00")}, func() map[string]*model.Trace { return release.Trace(ctx, templates) })[template]
}

// inOutput finds the line of a template that made a line of its output.
func (l *Locator) inOutput(ctx context.Context, release *model.Release, template, file string, line int, key string) spot {
	if trace := l.trace(ctx, release, template); trace != nil {
		// A line from a chart that is not in the repository counts for the nearest one above it that is.
		for i := min(line, len(trace.Lines)) - 1; i >= 0; i-- {
			if source := trace.Lines[i]; source.File != "" {
				return spot{source.File, source.Line, key}
			}
		}
	}
	return spot{file: file, line: 1}
}
