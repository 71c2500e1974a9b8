package locate

import (
	"context"
	"path"

	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
)

// inValues finds the layer of values that reaches furthest down a path; of equals, the strongest.
// With none, it is the line that pulls the chart in.
func (l *Locator) inValues(ctx context.Context, release *model.Release, at document.Path, depth int) spot {
	var best *model.Layer
	deepest := 0
	for i, layer := range release.Layers {
		reached := 0
		if node := l.document(layer.Place.File, 0); layer.Values == nil && node != nil {
			_, reached = node.Find(at)
		}
		for layer.Values != nil && reached < len(at) && has(layer.Values, at[:reached+1]) {
			reached++
		}
		placed := layer.Place.File != "" || layer.Place.Object != ""
		if placed && reached >= deepest && (reached > 0 || len(layer.Values) > 0 && (len(at) == 0 || release.Pin.Dir == "")) {
			best, deepest = &release.Layers[i], reached
		}
	}
	if best == nil {
		return l.pulledIn(ctx, release, at, depth)
	}
	return l.find(ctx, best.Place.With(at[:deepest]...), depth)
}

// pulledIn finds the line that names the chart whose values are at a path.
func (l *Locator) pulledIn(ctx context.Context, release *model.Release, at document.Path, depth int) spot {
	if release.Pin.Dir != "" && len(at) > 0 {
		file := path.Join(release.Pin.Dir, "Chart.yaml")
		for _, dependency := range l.document(file, 0).Items("dependencies") {
			if dependency.Str("name") == at[0] || dependency.Str("alias") == at[0] {
				return spot{file, dependency.Line(), "name"}
			}
		}
	}
	return l.find(ctx, release.Pin.Place, depth)
}

func has(values document.Map, at document.Path) bool {
	key, isKey := at[len(at)-1].(string)
	_, present := values.Map(at[:len(at)-1]...)[key]
	return isKey && present || values.Get(at...) != nil
}
