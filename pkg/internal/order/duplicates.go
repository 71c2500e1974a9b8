package order

import (
	"reflect"
	"slices"

	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
)

// duplicates finds objects with two owners. Hooks and crds/ have no owner.
func duplicates(c *model.Cluster) (found []model.Duplicate) {
	owners := map[[3]string][]*model.Object{}
	var repeated [][3]string
	for _, unit := range c.Units {
		for _, o := range unit.Objects {
			if o.Hook != nil || o.FromCRDs || o.Body.Str("metadata", "name") == "" || document.IsUnknown(o.ID) || unit.Kind == model.Files {
				continue
			}
			key := [3]string{unit.Target, o.Group, o.ID}
			if owners[key] = append(owners[key], o); len(owners[key]) == 2 {
				repeated = append(repeated, key)
			}
		}
	}
	for _, key := range repeated {
		objects := owners[key]
		differ := slices.ContainsFunc(objects, func(o *model.Object) bool { return !reflect.DeepEqual(o.Manifest.Body, objects[0].Manifest.Body) })
		found = append(found, model.Duplicate{Objects: objects, Identical: !differ})
	}
	return found
}
