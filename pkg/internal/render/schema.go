package render

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
)

type valuesSchema = jsonschema.Schema

// anything stands in for a schema that would have to be fetched.
type anything struct{}

func (anything) Load(string) (any, error) { return true, nil }

// compileSchema returns nil for a schema that is absent, or that cannot be used offline.
func compileSchema(text []byte) *valuesSchema {
	doc, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		return nil
	}
	dropRemoteReferences(doc)
	const url = "file:///values.schema.json"
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(anything{})
	if compiler.AddResource(url, doc) != nil {
		return nil
	}
	schema, _ := compiler.Compile(url)
	return schema
}

func dropRemoteReferences(value any) {
	if reference, ok := document.AsMap(value)["$ref"].(string); ok && !strings.HasPrefix(reference, "#") {
		delete(document.AsMap(value), "$ref")
	}
	for _, item := range document.AsMap(value) {
		dropRemoteReferences(item)
	}
	items, _ := value.([]any)
	for _, item := range items {
		dropRemoteReferences(item)
	}
}

// rejected checks the values against the values.schema.json of each enabled chart, as Helm does.
func (r *release) rejected() (violations []model.Violation) {
	for _, p := range r.parts {
		if p.chart.Schema == nil || p.schema() == nil {
			continue
		}
		values := document.Map(r.values).Map(p.path...)
		var fault *jsonschema.ValidationError
		if errors.As(p.schema().Validate(map[string]any(values)), &fault) {
			for _, violation := range causes(fault, values) {
				violation.Path = p.path.With(violation.Path...)
				violations = append(violations, violation)
			}
		}
	}
	slices.SortFunc(violations, func(a, b model.Violation) int {
		return cmp.Or(cmp.Compare(a.Path.String(), b.Path.String()), cmp.Compare(a.Message, b.Message))
	})
	return violations
}

func causes(fault *jsonschema.ValidationError, values document.Map) (violations []model.Violation) {
	var path document.Path
	for _, key := range fault.InstanceLocation {
		if index, err := strconv.Atoi(key); err == nil && values.List(path...) != nil {
			path = path.With(index)
		} else {
			path = path.With(key)
		}
	}
	violation := model.Violation{Type: model.Invalid, Path: path}
	switch k := fault.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		for _, cause := range fault.Causes {
			violations = append(violations, causes(cause, values)...)
		}
		return violations
	case *kind.AdditionalProperties:
		for _, key := range k.Properties {
			violations = append(violations, model.Violation{Type: model.UnknownField, Path: path.With(key)})
		}
		return violations
	case *kind.Required:
		for _, key := range k.Missing {
			violations = append(violations, model.Violation{Type: model.Required, Path: path.With(key)})
		}
		return violations
	case *kind.Pattern: // its own message quotes the value
		violation.Message = "does not match " + k.Want
	case *kind.Format:
		violation.Message = "is not a valid " + k.Want
	case *kind.AnyOf, *kind.OneOf:
		violation.Message = "fits none of the allowed forms"
	default:
		violation.Message = k.LocalizedString(message.NewPrinter(language.English))
	}
	if document.HoldsUnknown(values.Get(path...)) {
		return nil
	}
	return []model.Violation{violation}
}
