package schema

import (
	"reflect"
	"slices"

	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
)

// traceToValues ties a rejected field to the release's one value with the same key and content.
func traceToValues(unit *model.Unit) {
	for _, o := range unit.Objects {
		if unit.Release == nil || len(o.Violations) == 0 || o.Kind == "Secret" {
			continue
		}
		o.Violations = slices.Clone(o.Violations) // other objects may share them
		for i, violation := range o.Violations {
			if value := o.Body.Get(violation.Path...); value != nil && len(violation.Path) > 0 {
				if paths := find(unit.Release.Values, nil, violation.Path[len(violation.Path)-1], value); len(paths) == 1 {
					o.Violations[i].Values = paths[0]
				}
			}
		}
	}
}

func find(within any, at document.Path, key, value any) (paths []document.Path) {
	for name, item := range document.AsMap(within) {
		if name == key && reflect.DeepEqual(item, value) {
			paths = append(paths, at.With(name))
		}
		paths = append(paths, find(item, at.With(name), key, value)...)
	}
	items, _ := within.([]any)
	for i, item := range items {
		paths = append(paths, find(item, at.With(i), key, value)...)
	}
	return paths
}
