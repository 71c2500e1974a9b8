// Package compare sets a tree against its merge base: it writes what changed into the model, for
// the upgrades rules, and tells new findings from old.
package compare

import (
	"bytes"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/report"
)

// Annotate records in each cluster how it differs from its namesake at the base.
func Annotate(head, base []*model.Cluster) {
	for _, c := range head {
		if i := slices.IndexFunc(base, func(old *model.Cluster) bool { return old.Name == c.Name }); i >= 0 {
			annotate(c, base[i])
		}
	}
}

func identify(unit *model.Unit, o *model.Object) [3]string {
	return [3]string{unit.Target, o.Group, o.ID}
}

func annotate(head, base *model.Cluster) {
	units, oldUnits := map[string]*model.Unit{}, map[string]*model.Unit{}
	before, present := map[[3]string][]*model.Object{}, map[[3]string]bool{}
	for _, unit := range base.Units {
		oldUnits[unit.ID] = unit
		for _, o := range unit.Objects {
			before[identify(unit, o)] = append(before[identify(unit, o)], o)
		}
	}
	for _, unit := range head.Units {
		units[unit.ID] = unit
		old := oldUnits[unit.ID]
		for _, o := range unit.Objects {
			present[identify(unit, o)] = true
			switch was := counterpart(o, before[identify(unit, o)]); {
			case old == nil:
			case was == nil && !old.Incomplete:
				unit.Changes = append(unit.Changes, model.Change{Object: o, After: o.Body})
			case was != nil && !same(was, o):
				unit.Changes = append(unit.Changes, model.Change{Object: o, Before: was.Body, After: o.Body})
			}
		}
		if old != nil && old.Release != nil && old.Release.Files != nil && unit.Release != nil && unit.Release.Files != nil && !old.Incomplete {
			unit.Release.Previous = previous(unit.Release, old)
		}
	}
	for _, old := range base.Units {
		// What is gone from a unit that is gone is pruned only if each unit up to the surviving one prunes.
		holder, pruned := old, old.Prunes
		for holder != nil && units[holder.ID] == nil {
			if holder = oldUnits[holder.Parent]; holder != nil {
				pruned = pruned && holder.Prunes
			}
		}
		if holder == nil || units[holder.ID].Incomplete || holder.Status == report.Failed {
			continue
		}
		for _, o := range old.Objects {
			if !present[identify(old, o)] {
				gone := *o
				gone.Key = "" // it may be the key of another object now
				removal := model.Removal{Object: &gone, Installer: old.Installer, Pruned: pruned && units[holder.ID].Prunes, Unit: holder.ID, Place: units[holder.ID].Place}
				head.Removed = append(head.Removed, removal)
			}
		}
	}
}

func same(a, b *model.Object) bool {
	return a.Manifest == b.Manifest || reflect.DeepEqual(a.Manifest, b.Manifest)
}

// counterpart chooses among the objects of one name, such as a CRD that two charts ship.
func counterpart(o *model.Object, namesakes []*model.Object) *model.Object {
	for _, fits := range []func(*model.Object) bool{
		func(old *model.Object) bool { return len(namesakes) == 1 || same(old, o) },
		func(old *model.Object) bool {
			return old.Unit == o.Unit && old.FromCRDs == o.FromCRDs && old.Origin.Template == o.Origin.Template
		},
		func(*model.Object) bool { return true },
	} {
		if i := slices.IndexFunc(namesakes, fits); i >= 0 {
			return namesakes[i]
		}
	}
	return nil
}

func previous(release *model.Release, old *model.Unit) *model.Previous {
	p := &model.Previous{Version: old.Release.Pin.Version}
	deployed := func(files map[string][]byte) map[string][]byte {
		files = maps.Clone(files)
		maps.DeleteFunc(files, func(name string, _ []byte) bool {
			return path.Ext(name) == ".md" || strings.HasPrefix(name, "ci/") || strings.HasPrefix(name, "tests/") || strings.HasPrefix(name, "values-")
		})
		return files
	}
	p.ChartChanged = !maps.EqualFunc(deployed(release.Files), deployed(old.Release.Files), bytes.Equal) || !reflect.DeepEqual(release.Defaults, old.Release.Defaults)
	for _, o := range old.Objects {
		p.Objects = append(p.Objects, o.ID)
	}
	return p
}
