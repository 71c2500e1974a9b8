// Package stencil fills the Go templates in ResourceSets and ApplicationSets, in a worker.
package stencil

import (
	"regexp"
	"strings"
	"text/template"

	"github.com/Masterminds/sprig/v3"
	"sigs.k8s.io/yaml"

	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/sandbox"
)

// Request asks for every string in Template to be filled, once for each of Inputs.
type Request struct {
	Template any
	Inputs   []document.Map
	// ResourceSet chooses flux-operator's dialect: << >> delimiters, and inputs as a function.
	ResourceSet bool
	// Strict makes a missing key an error.
	Strict bool
}

// Fill returns one filled copy of the template for each input.
var Fill = sandbox.Define("stencil", func(req Request, _ []*sandbox.Bundle) (filled []any, fault error) {
	functions := sprig.HermeticTxtFuncMap()
	functions["normalize"], functions["slugify"] = normalize, slug(63, `[^a-z0-9]+`)
	functions["toYaml"] = func(value any) (string, error) {
		text, err := yaml.Marshal(value)
		return strings.TrimSuffix(string(text), "\n"), err
	}
	functions["mustToYaml"] = functions["toYaml"]
	functions["fromYaml"] = func(text string) (map[string]any, error) { return document.Values([]byte(text)) }
	left, right := "{{", "}}"
	if req.ResourceSet {
		left, right = "<<", ">>"
	}
	for _, input := range req.Inputs {
		functions["inputs"] = func() map[string]any { return input }
		filled = append(filled, document.Rewrite(req.Template, func(text string) string {
			if !strings.Contains(text, left) || fault != nil {
				return text
			}
			t := template.New("template").Delims(left, right).Funcs(functions)
			if req.Strict {
				t.Option("missingkey=error")
			}
			var out strings.Builder
			if _, fault = t.Parse(text); fault == nil {
				fault = t.Execute(&out, map[string]any(input))
			}
			return out.String()
		}))
	}
	return filled, fault
})

func slug(length int, unwanted string) func(...any) string {
	pattern := regexp.MustCompile(unwanted)
	return func(args ...any) string {
		text := pattern.ReplaceAllString(strings.ToLower(document.Scalar(args[len(args)-1])), "-")
		return strings.Trim(text[:min(len(text), length)], "-.")
	}
}

// Normalize makes text fit for a name, as Argo CD does.
func Normalize(text string) string { return normalize(text) }

var normalize = slug(253, `[^a-z0-9.-]`)
