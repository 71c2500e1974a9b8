package policy

import (
	"reflect"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/memo"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
)

// InputSchema returns the JSON Schema of a rule's input.
func InputSchema() *jsonschema.Schema {
	schema, err := jsonschema.For[model.Input](nil)
	if err != nil {
		panic(err)
	}
	schema.Schema, schema.Title = "http://json-schema.org/draft-07/schema#", "input of a seatrial rule"
	return schema
}

// converter turns the model into Rego values as its JSON tags say, without the detour through text.
// An absent list is empty, not null, so that rules can count it.
type converter struct {
	// lean, if set, leaves out the values of releases and the manifests that it rejects.
	lean    func(*model.Object) bool
	objects map[*model.Object]ast.Value
}

type field struct {
	index     []int
	key       *ast.Term
	omitEmpty bool
}

var fields memo.Map[reflect.Type, []field]

func fieldsOf(t reflect.Type) []field {
	return fields.Must(t, func() (found []field) {
		for _, f := range reflect.VisibleFields(t) {
			if name, options, _ := strings.Cut(f.Tag.Get("json"), ","); name != "" && name != "-" {
				found = append(found, field{f.Index, ast.StringTerm(name), options != ""})
			}
		}
		return found
	})
}

func (c *converter) convert(value any) ast.Value {
	switch v := value.(type) {
	case nil:
		return ast.Null{}
	case string:
		return ast.String(v)
	case bool:
		return ast.Boolean(v)
	case float64:
		return ast.Number(strconv.FormatFloat(v, 'f', -1, 64))
	case *model.Object:
		return c.object(v)
	case *model.Release:
		if c.lean != nil {
			release := *v
			release.Values = nil
			return c.reflected(reflect.ValueOf(release))
		}
	case document.Map:
		return c.convert(map[string]any(v))
	case map[string]any:
		items := make([][2]*ast.Term, 0, len(v))
		for key, item := range v {
			items = append(items, ast.Item(ast.InternedTerm(key), ast.NewTerm(c.convert(item))))
		}
		return ast.NewObject(items...)
	}
	return c.reflected(reflect.ValueOf(value))
}

func (c *converter) object(o *model.Object) ast.Value {
	if c.objects == nil {
		c.objects = map[*model.Object]ast.Value{}
	}
	if c.objects[o] == nil {
		shown := *o
		if c.lean != nil && !c.lean(o) {
			shown.Body = nil
		}
		c.objects[o] = c.reflected(reflect.ValueOf(&shown))
	}
	return c.objects[o]
}

func (c *converter) term(v reflect.Value) *ast.Term {
	switch v.Kind() {
	case reflect.String:
		return ast.InternedTerm(v.String())
	case reflect.Bool:
		return ast.InternedTerm(v.Bool())
	case reflect.Slice, reflect.Struct:
		return ast.NewTerm(c.reflected(v))
	}
	return ast.NewTerm(c.convert(v.Interface()))
}

func (c *converter) reflected(v reflect.Value) ast.Value {
	var items [][2]*ast.Term
	switch v.Kind() {
	case reflect.Pointer:
		return c.reflected(v.Elem())
	case reflect.Int, reflect.Int64:
		return ast.Number(strconv.FormatInt(v.Int(), 10))
	case reflect.Slice:
		terms := make([]*ast.Term, v.Len())
		for i := range terms {
			terms[i] = c.term(v.Index(i))
		}
		return ast.NewArray(terms...)
	case reflect.Map:
		for key, item := range v.Seq2() {
			items = append(items, ast.Item(ast.StringTerm(key.String()), c.term(item)))
		}
	case reflect.Struct:
		all := fieldsOf(v.Type())
		items = make([][2]*ast.Term, 0, len(all))
		for _, f := range all {
			if item := v.FieldByIndex(f.index); !f.omitEmpty || !item.IsZero() {
				items = append(items, ast.Item(f.key, c.term(item)))
			}
		}
	default:
		return ast.Null{}
	}
	return ast.NewObject(items...)
}
