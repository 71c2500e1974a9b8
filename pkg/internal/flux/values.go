package flux

import (
	"cmp"
	"fmt"
	"strings"

	"helm.sh/helm/v3/pkg/strvals"

	"github.com/seatrial-dev/seatrial/pkg/internal/deploy"
	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/helm"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/tree"
)

// readValuesFiles merges the files that replace a chart's values.yaml. It returns nil if there are none.
func readValuesFiles(unit *model.Unit, files artifact, template document.Map, at model.Place) (defaults document.Map) {
	names := template.Strs("valuesFiles")
	if legacy := template.Str("valuesFile"); legacy != "" {
		names = append([]string{legacy}, names...)
	}
	for i, name := range names {
		name = tree.Clamp(files.root, name)
		if template.Bool("ignoreMissingValuesFiles") && !files.tree.IsFile(name) {
			continue
		}
		layer, ok := helm.ReadValues(unit, files.tree, name, at.With("valuesFiles", i))
		if !ok {
			helm.LoseValues(unit.Release, name)
		}
		defaults = document.Merge(defaults, layer.Values)
		unit.Release.Layers = append(unit.Release.Layers, model.Layer{Place: layer.Place})
	}
	return defaults
}

// addValues gives a release its valuesFrom and its inline values.
func addValues(env *deploy.Env, unit *model.Unit) {
	o, release := unit.Declaration, unit.Release
	for i, from := range o.Spec().Maps("valuesFrom") {
		id, at := model.ID(from.Str("kind"), o.Namespace, from.Str("name")), o.At("spec", "valuesFrom", i)
		key, source := cmp.Or(from.Str("valuesKey"), "values.yaml"), env.Known[id]
		text, present := document.Unknown, true
		if source != nil {
			text, present = dataOf(source)[key]
		}
		if !present {
			if !from.Bool("optional") {
				unit.Report(model.Problem{Kind: model.Build, Message: fmt.Sprintf("%s has no key %s", id, key), Place: at})
				helm.LoseValues(release, id)
			}
			continue
		}
		layer := model.Layer{Place: at, Secret: from.Str("kind") == "Secret"}
		var err error
		switch target := from.Str("targetPath"); {
		case target != "":
			layer.Values, err = setValue(target, text, from.Bool("literal"))
		case text == document.Unknown || strings.HasPrefix(text, "ENC["):
			helm.LoseValues(release, id)
			if !from.Bool("optional") || source != nil {
				unit.Blur("its values come partly from " + id + ", which the repository does not reveal")
			}
			continue
		default:
			layer.Values, err = document.Values([]byte(text))
			if source.Origin.File != "" && !layer.Secret {
				layer.Place = source.At("data", key)
			}
		}
		if err != nil {
			problem := model.Problem{Kind: model.Build, Message: fmt.Sprintf("key %s of %s does not parse as values", key, id), Place: layer.Place}
			if !layer.Secret && from.Str("targetPath") == "" {
				problem.Message += fmt.Sprintf(": on its line %d, %v", document.LineOf(err), err)
			}
			unit.Report(problem)
			helm.LoseValues(release, id)
		}
		// What a chart renders into a Secret is in its values already, in the clear or as a secret.
		if layer.Secret && source != nil && source.Origin.Template == "" {
			document.Strings(layer.Values, nil, func(_ document.Path, value string) { unit.Secrets = append(unit.Secrets, value) })
		}
		helm.AddValues(release, layer)
	}
	helm.AddValues(release, model.Layer{Values: o.Spec().Map("values"), Place: o.At("spec", "values")})
}

// setValue parses a targetPath and its value as --set does.
func setValue(target, text string, literal bool) (document.Map, error) {
	values, set := map[string]any{}, strvals.ParseInto
	quoted := len(text) > 1 && strings.ContainsAny(text[:1], `"'`) && text[0] == text[len(text)-1]
	switch {
	case document.IsUnknown(text):
		text, set = document.Unknown, strvals.ParseLiteralInto
	case literal:
		set = strvals.ParseLiteralInto
	case quoted:
		text, set = text[1:len(text)-1], strvals.ParseIntoString
	}
	return values, set(target+"="+text, values)
}
