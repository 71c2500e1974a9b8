package helm

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/tree"
)

// AddValues gives a release a layer of values, stronger than those before it.
func AddValues(release *model.Release, layer model.Layer) {
	if _, encrypted := layer.Values["sops"]; encrypted && layer.Values.Get("sops", "mac") != nil {
		layer.Values = layer.Values.Clone()
		delete(layer.Values, "sops")
	}
	if document.HoldsUnknown(layer.Values) {
		release.Unknown = cmp.Or(release.Unknown, "values that are not in the repository")
	}
	release.Layers = append(release.Layers, layer)
}

// ReadValues reads a values file. It reports what is wrong with the file to the unit, pointing at
// namedAt if it does not exist.
func ReadValues(unit *model.Unit, t *tree.Tree, name string, namedAt model.Place) (model.Layer, bool) {
	layer := model.Layer{Place: model.Place{File: t.Origin(name)}}
	text, err := t.Text(name)
	if err != nil {
		kind := model.Build
		if errors.Is(err, tree.ErrNotExist) {
			kind = model.Missing
		}
		unit.Report(model.Problem{Kind: kind, Message: fmt.Sprintf("values file %s %v", name, err), Place: namedAt})
		return layer, false
	}
	if layer.Values, err = document.Values(text); err != nil {
		place := model.Place{File: layer.Place.File, Line: document.LineOf(err)}
		if place.File == "" {
			place = namedAt
		}
		unit.Report(model.Problem{Kind: model.Syntax, Message: fmt.Sprintf("%s does not parse: %v", name, err), Place: place})
	}
	return layer, err == nil
}

var (
	actionLine = regexp.MustCompile(`(?m)^[ \t]*(\{\{(?s:.*?)\}\}[ \t]*)+\r?$`)
	action     = regexp.MustCompile(`(?s)\{\{.*?\}\}`)
	// A template for the chart's tpl, or for Prometheus, is an ordinary value.
	ownAction = regexp.MustCompile(`\{\{-?\s*(\.[a-z]|if |range |with |env |requiredEnv )|:\s+\{\{|(?m)^\s*\{\{-? *(end|if|range)`)
)

// ReadTemplatedValues reads a values file that is a template for some other tool: what each action
// would print is unknown. With opaque, whole lines are. ok is false for an ordinary file.
func ReadTemplatedValues(text []byte) (values document.Map, opaque, ok bool) {
	if !ownAction.Match(text) {
		return nil, false, false
	}
	keepLines := func(with string) func(string) string {
		return func(match string) string { return with + strings.Repeat("\n", strings.Count(match, "\n")) }
	}
	blanked := actionLine.ReplaceAllStringFunc(string(text), func(line string) string {
		if rest := action.ReplaceAllString(line, ""); strings.TrimSpace(rest) != "" {
			return line
		}
		opaque = true
		return keepLines("")(line)
	})
	values, err := document.Values([]byte(action.ReplaceAllStringFunc(blanked, keepLines(document.Unknown))))
	return values, opaque || err != nil, true
}

// LoseValues notes that a whole source of a release's values cannot be read.
func LoseValues(release *model.Release, source string) {
	release.Unknown, release.Opaque = "values from "+source, true
}
