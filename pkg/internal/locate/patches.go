package locate

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
)

// inPatches finds the last patch that sets a path of an object, further down than its own text reaches.
func (l *Locator) inPatches(ctx context.Context, o *model.Object, path document.Path, reached, depth int) (spot, bool) {
	unit := l.units[o.Unit]
	if unit == nil || len(path) == 0 {
		return spot{}, false
	}
	value := o.Manifest.Body.Get(path...)
	for _, place := range slices.Backward(unit.Patches) {
		if holder := l.objects[place.Object]; holder != nil {
			// The patch is in an object, which may itself be rendered or patched.
			text := holder.Manifest.Body.Map(place.Path...)
			for _, doc := range document.Split([]byte(text.Str("patch"))) {
				if steps, ok := patchSets(doc.Parse(), text.Map("target"), o, path, value, reached); ok {
					return l.find(ctx, place.With("patch").With(steps...), depth), true
				}
			}
			continue
		}
		var target document.Map
		var nodes []*document.Node
		if place.Path != nil {
			entry := l.document(place.File, 0).At(place.Path...)
			target = document.Map{"kind": entry.Str("target", "kind"), "name": entry.Str("target", "name")}
			nodes = append(entry.At("patch").Embedded(), entry.Embedded()...)
		} else {
			for _, text := range l.documents(place.File) {
				nodes = append(nodes, l.nodes.Must(textKey{place.File, text.Line}, text.Parse))
			}
		}
		// A patch that names the object goes before one that only fits it.
		slices.SortStableFunc(nodes, func(a, b *document.Node) int {
			return strings.Compare(fmt.Sprint(b.Str("metadata", "name") == o.Name), fmt.Sprint(a.Str("metadata", "name") == o.Name))
		})
		for _, node := range nodes {
			if steps, ok := patchSets(node, target, o, path, value, reached); ok {
				found, _ := node.Find(steps)
				return spot{place.File, found.Line(), found.Key()}, true
			}
		}
	}
	return spot{}, false
}

// patchSets returns the path within a patch at which it gives an object's path its value.
func patchSets(patch *document.Node, target document.Map, o *model.Object, path document.Path, value any, reached int) (document.Path, bool) {
	if patch == nil || !aims(target.Str("kind"), o.Kind) || !aims(target.Str("name"), o.Name) {
		return nil, false
	}
	if kind := patch.Str("kind"); kind != "" {
		written, node, depth := follow(patch, o.Manifest.Body, path)
		named := target.Str("kind")+target.Str("name") != "" || kind == o.Kind
		return written, named && (depth == len(path) && holds(node, value) || value == nil && depth > reached && strings.Contains(o.Name, patch.Str("metadata", "name")))
	}
	for i, operation := range slices.Backward(patch.Items()) {
		pointer := strings.Split(strings.TrimPrefix(operation.Str("path"), "/"), "/")
		if len(pointer) > len(path) {
			continue
		}
		fits := true
		for j, segment := range pointer {
			_, isIndex := path[j].(int)
			fits = fits && (segment == "-" && isIndex || pointerEscapes.Replace(segment) == fmt.Sprint(path[j]))
		}
		steps := document.Path{i, "value"}.With(path[len(pointer):]...)
		if node := patch.At(steps...); fits && node != nil && holds(node, value) {
			return steps, true
		}
	}
	return nil, false
}

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

// aims matches one field of a patch's target, which is a regular expression. A name may have gained a prefix since.
func aims(pattern, name string) bool {
	matched, _ := regexp.MatchString(pattern, name)
	return matched
}
