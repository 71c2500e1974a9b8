package flux

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/fluxcd/pkg/envsubst"
	"github.com/fluxcd/pkg/envsubst/parse"

	"github.com/seatrial-dev/seatrial/pkg/internal/deploy"
	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
)

// variables are those of a Kustomization's postBuild.
type variables struct {
	unit   *model.Unit
	values map[string]string
	// runs is set when Flux substitutes at all; unknown names a source of variables that is not in git.
	runs    bool
	unknown string
}

var identifier = regexp.MustCompile(`^[_[:alpha:]][_[:alpha:][:digit:]]*$`)

func loadVariables(env *deploy.Env, unit *model.Unit) *variables {
	v := &variables{unit: unit, values: map[string]string{}}
	postBuild := unit.Declaration.Spec().Map("postBuild")
	if postBuild == nil {
		return v
	}
	maps.Copy(v.values, env.Settings.Variables)
	for _, read := range unit.Reads {
		switch source := env.Known[read.ID]; {
		case read.Role != "variables":
		case source == nil && len(env.Settings.Variables) == 0:
			v.unknown = read.ID
		case source != nil:
			for name, value := range dataOf(source) {
				if !identifier.MatchString(name) {
					unit.Report(model.Problem{Kind: model.Build, Message: fmt.Sprintf("key %q of %s is not a valid variable name", name, read.ID), Place: read.Place})
				}
				if document.IsUnknown(value) && (source.Kind == "Secret" || strings.HasPrefix(value, "ENC[")) {
					value = "${" + name + "}"
				} else if source.Kind == "Secret" {
					unit.Secrets = append(unit.Secrets, value)
				}
				v.values[name] = value
			}
		}
	}
	maps.Copy(v.values, postBuild.StrMap("substitute"))
	v.runs = len(v.values) > 0 || v.unknown != "" || postBuild.Str("substituteStrategy") == "Always"
	return v
}

// Substitute fills in the variables of a root Kustomization that is not in git, and so has no postBuild to read.
func Substitute(manifest *document.Manifest, values map[string]string) *document.Manifest {
	substituted, _, _ := (&variables{values: values, runs: len(values) > 0}).substitute(manifest)
	return substituted
}

// substitute works on an object's text, as Flux does. A variable with no value stays as it is
// written, and so counts as unknown.
func (v *variables) substitute(manifest *document.Manifest) (_ *document.Manifest, undefined []string, _ error) {
	const optOut = KustomizeGroup + "/substitute"
	metadata := manifest.Body.Map("metadata")
	if !v.runs || metadata.Str("labels", optOut) == "disabled" || metadata.Str("annotations", optOut) == "disabled" ||
		!strings.Contains(document.JSON(manifest.Body), "$") {
		return manifest, nil, nil
	}
	text, err := document.Encode(manifest.Body)
	if err != nil {
		return manifest, nil, err
	}
	parsed, err := parse.Parse(string(text))
	if err != nil {
		return manifest, nil, err
	}
	undefined = v.undefinedIn(parsed.Root)
	filled, err := envsubst.Eval(string(text), func(name string) (string, bool) {
		if slices.Contains(undefined, name) {
			return "${" + name + "}", true
		}
		return strings.ReplaceAll(v.values[name], "\n", ""), true
	})
	if err != nil {
		return manifest, undefined, err
	}
	body, err := document.Values([]byte(filled))
	if err != nil {
		return manifest, undefined, err
	}
	return &document.Manifest{Body: body, Schema: manifest.Schema}, undefined, nil
}

func (v *variables) undefinedIn(node parse.Node) (names []string) {
	switch n := node.(type) {
	case *parse.ListNode:
		for _, child := range n.Nodes {
			names = append(names, v.undefinedIn(child)...)
		}
	case *parse.FuncNode:
		hasDefault := n.Name != "" && strings.Contains("-+=?", strings.TrimPrefix(n.Name, ":")) && n.Name != ":"
		if _, defined := v.values[n.Param]; !defined && !hasDefault {
			names = append(names, n.Param)
		}
		for _, child := range n.Args {
			names = append(names, v.undefinedIn(child)...)
		}
	}
	return names
}

func (v *variables) report(o *model.Object, undefined []string, err error) {
	if err != nil {
		problem := model.Problem{Kind: model.Build, Message: fmt.Sprintf("variables cannot be substituted in %s: %v", o.ID, err), Place: o.At()}
		if len(undefined) > 0 {
			problem.Excuse = "some objects need variables that are not in the repository"
		}
		v.unit.Report(problem)
	}
	if v.unknown != "" {
		if len(undefined) > 0 {
			v.unit.Blur("some variables come from " + v.unknown + ", which is not in the repository")
		}
		return
	}
	slices.Sort(undefined)
	for _, name := range slices.Compact(undefined) {
		var first document.Path
		use := regexp.MustCompile(`(^|[^$])\$\{#?` + regexp.QuoteMeta(name) + `\W`)
		document.Strings(o.Manifest.Body, nil, func(path document.Path, text string) {
			if use.MatchString(text) && (first == nil || path.String() < first.String()) {
				first = path
			}
		})
		place := o.At(first...)
		place.Text = "${" + name
		v.unit.Variables = append(v.unit.Variables, model.Variable{Name: name, Place: place, Defined: slices.Sorted(maps.Keys(v.values))})
	}
}
