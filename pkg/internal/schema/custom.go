package schema

import (
	"errors"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	openapierrors "k8s.io/kube-openapi/pkg/validation/errors"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
	"k8s.io/kube-openapi/pkg/validation/validate"

	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/sandbox"
	"github.com/seatrial-dev/seatrial/pkg/internal/spell"
)

const crdFile = "crd.yaml"

// customTask checks custom resources against the CRD in its bundle.
var customTask = sandbox.Define("schema", func(bodies []document.Map, bundles []*sandbox.Bundle) ([][]model.Violation, error) {
	keys := map[string]bool{}
	for _, body := range bodies {
		addKeys(keys, body)
	}
	text := document.Packed(bundles[0].Files[crdFile]).Text()
	crd, err := document.Values(document.OnlyProperties(text, keys))
	if err != nil { // anchors can defeat the cut
		crd, err = document.Values(text)
	}
	found := make([][]model.Violation, len(bodies))
	for _, version := range crd.Maps("spec", "versions") {
		schema := sync.OnceValue(func() *structural.Structural { return toStructural(version.Map("schema", "openAPIV3Schema")) })
		for i, body := range bodies {
			if strings.HasSuffix(body.Str("apiVersion"), "/"+version.Str("name")) && schema() != nil {
				found[i] = checkResource(body, schema())
			}
		}
	}
	return found, err
})

func addKeys(keys map[string]bool, value any) {
	for key, item := range document.AsMap(value) {
		keys[key] = true
		addKeys(keys, item)
	}
	items, _ := value.([]any)
	for _, item := range items {
		addKeys(keys, item)
	}
}

// toStructural returns nil for a schema that the API server would not take.
func toStructural(schema document.Map) (converted *structural.Structural) {
	var external apiextensionsv1.JSONSchemaProps
	var internal apiextensions.JSONSchemaProps
	if schema != nil && document.Convert(schema, &external) == nil &&
		apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(&external, &internal, nil) == nil {
		converted, _ = structural.NewStructural(&internal)
	}
	return converted
}

func checkResource(body document.Map, schema *structural.Structural) (found []model.Violation) {
	// The API server reads these itself, and drops a status.
	root := *schema
	root.Properties = maps.Clone(schema.Properties)
	content := maps.Clone(body)
	for _, field := range []string{"apiVersion", "kind", "metadata", "status"} {
		delete(content, field)
		delete(root.Properties, field)
	}
	prepared := prepare(map[string]any(content), &root, nil, &found)
	for _, err := range validate.NewSchemaValidator(root.ToKubeOpenAPI(), nil, "", strfmt.Default).Validate(prepared).Errors {
		var fault *openapierrors.Validation
		if !errors.As(err, &fault) {
			continue
		}
		violation := model.Violation{Type: model.Invalid, Path: document.ParsePath(fault.Name)}
		_, violation.Message, _ = strings.Cut(fault.Error(), " in body ")
		switch fault.Code() {
		case openapierrors.RequiredFailCode:
			violation.Type, violation.Message = model.Required, ""
		case openapierrors.InvalidTypeCode:
			violation.Message, _, _ = strings.Cut(violation.Message, ":") // the value follows
		}
		given := len(violation.Path) == 1 && slices.Contains([]any{"apiVersion", "kind", "metadata", "status"}, violation.Path[0])
		value := body.Get(violation.Path...)
		unplaced := value == nil && violation.Type == model.Invalid // a key on the path holds a dot
		if !given && !document.HoldsUnknown(value) && (!unplaced || !document.HoldsUnknown(body)) {
			found = append(found, violation)
		}
	}
	slices.SortFunc(found, compare)
	return slices.CompactFunc(found, func(a, b model.Violation) bool { return slices.Equal(a.Path, b.Path) })
}

// prepare does what the API server does before it validates: it drops nulls and unknown fields,
// which it notes in found, and fills in defaults.
func prepare(value any, schema *structural.Structural, at document.Path, found *[]model.Violation) any {
	switch v := value.(type) {
	case float64:
		if v == math.Trunc(v) && math.Abs(v) < math.MaxInt64 {
			return int64(v)
		}
	case []any:
		items := slices.Clone(v)
		for i := range items {
			if schema.Items != nil {
				items[i] = prepare(items[i], schema.Items, at.With(i), found)
			}
		}
		return items
	case map[string]any:
		return prepareMapping(v, schema, at, found)
	}
	return value
}

func prepareMapping(mapping map[string]any, schema *structural.Structural, at document.Path, found *[]model.Violation) any {
	prepared := map[string]any{}
	for key, field := range schema.Properties {
		if field.Default.Object != nil {
			prepared[key] = prepare(field.Default.Object, &field, nil, new([]model.Violation))
		}
	}
	for key, item := range mapping {
		switch field, known := schema.Properties[key]; {
		case item == nil && !field.Nullable:
		case schema.XEmbeddedResource && (key == "apiVersion" || key == "kind" || key == "metadata"):
			prepared[key] = item
		case known:
			prepared[key] = prepare(item, &field, at.With(key), found)
		case schema.AdditionalProperties != nil && schema.AdditionalProperties.Structural != nil:
			prepared[key] = prepare(item, schema.AdditionalProperties.Structural, at.With(key), found)
		case schema.XPreserveUnknownFields || schema.AdditionalProperties != nil || schema.Type != "object":
			prepared[key] = item
		default:
			*found = append(*found, model.Violation{Type: model.UnknownField, Path: at.With(key), Nearest: spell.Typo(key, slices.Collect(maps.Keys(schema.Properties)))})
		}
	}
	return prepared
}
