package inventory

import (
	"bytes"
	"path"
	"regexp"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/seatrial-dev/seatrial/pkg/internal/chart"
	"github.com/seatrial-dev/seatrial/pkg/internal/config"
	"github.com/seatrial-dev/seatrial/pkg/internal/discover"
	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/kube"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/tree"
)

func isVersion(text string) bool { return kube.Plain(text) != "" }

func companions(x *discover.Index, entry *chart.Entry) (sets []model.PinSet, broken []model.Problem) {
	dirs := []string{entry.Dir}
	if x.IsAlone(entry) {
		dirs = append(dirs, path.Dir(entry.Dir))
	}
	for _, dir := range dirs {
		for _, companion := range x.Tables.Companions {
			for _, extension := range []string{".yaml", ".yml"} {
				name := path.Join(dir, companion.Name+extension)
				if pins := find(x.Repo, name, config.PinPlace{Path: companion.Path}); len(pins) > 0 {
					sets = append(sets, model.PinSet{Name: companion.Name + extension, Chart: entry.Dir, Pins: pins})
				} else if text, err := x.Repo.Text(name); err == nil && !bytes.Contains(text, []byte("{{")) {
					for _, problem := range x.Kustomize.Manifests.Read(x.Repo, name, false).Broken {
						problem.Excuse = "its version is not compared with the chart's"
						broken = append(broken, problem)
					}
				}
			}
		}
	}
	return sets, broken
}

func configuredPins(x *discover.Index) (sets []model.PinSet) {
	for i, pin := range x.Config.Pins {
		set := model.PinSet{Name: pin.Name, Chart: pin.Chart}
		for j, place := range pin.Places {
			before := len(set.Pins)
			for _, name := range x.Repo.Paths() {
				if name == place.File || doublestar.MatchUnvalidated(place.File, name) {
					set.Pins = append(set.Pins, find(x.Repo, name, place)...)
				}
			}
			if len(set.Pins) == before {
				set.Pins = append(set.Pins, model.Pinned{Place: model.Place{File: x.Config.File, Path: document.Path{"pins", i, "places", j}}})
			}
		}
		sets = append(sets, set)
	}
	return sets
}

// find returns each version at a key path, as it is typed, or in the first group of a pattern.
func find(repo *tree.Tree, name string, place config.PinPlace) (pins []model.Pinned) {
	text, _ := repo.Text(name)
	if place.Regex != "" {
		text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
		for _, match := range regexp.MustCompile("(?m)"+place.Regex).FindAllSubmatchIndex(text, -1) {
			if match[2] >= 0 {
				version := string(text[match[2]:match[3]])
				pins = append(pins, model.Pinned{Version: version, Place: model.Place{File: name, Line: 1 + bytes.Count(text[:match[2]], []byte("\n")), Text: version}})
			}
		}
		return pins
	}
	for _, doc := range document.Split(text) {
		if node := doc.Parse().At(document.ParsePath(place.Path)...); node != nil && node.Str() != "" {
			pins = append(pins, model.Pinned{Version: node.Str(), Place: model.Place{File: name, Line: node.Line()}})
		}
	}
	return pins
}

// ExpectedOrder reads the slots of an expectedGraph file.
func ExpectedOrder(repo *tree.Tree, name string) ([]model.Slot, error) {
	text, err := repo.Text(name)
	if err != nil {
		return nil, err
	}
	content, err := document.Values(text)
	if err == nil && content.List("slots") == nil {
		err = &document.Error{Line: 1, Message: "has no list named slots"}
	}
	var slots []model.Slot
	for i, slot := range content.Maps("slots") {
		slots = append(slots, model.Slot{Name: slot.Str("name"), DependsOn: slot.Strs("depends_on"), Place: model.Place{File: name, Path: document.Path{"slots", i, "depends_on"}}})
	}
	return slots, err
}
