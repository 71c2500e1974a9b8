package schema

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	helmv2 "github.com/fluxcd/helm-controller/api/v2"
	kustomizev1 "github.com/fluxcd/kustomize-controller/api/v1"
	sourcev1 "github.com/fluxcd/source-controller/api/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/memo"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/spell"
)

// typedCheck walks a manifest beside Kubernetes' Go type for it. Unlike a strict decode it finds
// every fault, with its exact path, and can pass over unknown values.
type typedCheck struct {
	path  document.Path
	found []model.Violation
}

// checkTyped checks a built-in kind whole, and of any other the metadata.
func checkTyped(o *model.Object) []model.Violation {
	var c typedCheck
	kind := runtimeschema.GroupVersionKind{Group: o.Group, Version: o.Version, Kind: o.Kind}
	if t, ok := scheme.Scheme.AllKnownTypes()[kind]; ok {
		c.walk(map[string]any(o.Manifest.Body), t)
	} else {
		c.step("metadata", o.Manifest.Body["metadata"], metaType)
		c.found = append(c.found, checkKind(o)...)
	}
	slices.SortFunc(c.found, compare)
	return c.found
}

var fluxSpecs = map[string]reflect.Type{
	helmv2.GroupVersion.String() + "/HelmRelease":        reflect.TypeFor[helmv2.HelmReleaseSpec](),
	kustomizev1.GroupVersion.String() + "/Kustomization": reflect.TypeFor[kustomizev1.KustomizationSpec](),
	sourcev1.GroupVersion.String() + "/GitRepository":    reflect.TypeFor[sourcev1.GitRepositorySpec](),
	sourcev1.GroupVersion.String() + "/HelmRepository":   reflect.TypeFor[sourcev1.HelmRepositorySpec](),
	sourcev1.GroupVersion.String() + "/OCIRepository":    reflect.TypeFor[sourcev1.OCIRepositorySpec](),
}

// checkFlux finds unknown fields in Flux's own kinds, whose CRDs are seldom in git. The cluster's
// Flux may be newer than these types, so they count as borrowed.
func checkFlux(o *model.Object) (found []model.Violation) {
	var c typedCheck
	if t, ok := fluxSpecs[o.Manifest.Body.Str("apiVersion")+"/"+o.Kind]; ok {
		c.step("spec", o.Manifest.Body["spec"], t)
	}
	for _, violation := range slices.SortedFunc(slices.Values(c.found), compare) {
		if violation.Borrowed = true; violation.Type == model.UnknownField {
			found = append(found, violation)
		}
	}
	return found
}

func compare(a, b model.Violation) int {
	return cmp.Or(cmp.Compare(a.Path.String(), b.Path.String()), cmp.Compare(a.Message, b.Message))
}

var (
	metaType    = reflect.TypeFor[metav1.ObjectMeta]()
	unmarshaler = reflect.TypeFor[json.Unmarshaler]()
	fields      memo.Map[reflect.Type, map[string]reflect.Type]
)

// fieldsOf returns nil for a type that decodes itself.
func fieldsOf(t reflect.Type) map[string]reflect.Type {
	return fields.Must(t, func() map[string]reflect.Type {
		if reflect.PointerTo(t).Implements(unmarshaler) {
			return nil
		}
		named := map[string]reflect.Type{}
		for field := range t.Fields() {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name == "" && field.Anonymous {
				maps.Copy(named, fieldsOf(field.Type))
			} else {
				named[name] = field.Type
			}
		}
		return named
	})
}

func (c *typedCheck) step(key, value any, t reflect.Type) {
	c.path = append(c.path, key)
	c.walk(value, t)
	c.path = c.path[:len(c.path)-1]
}

func (c *typedCheck) expect(ok bool, what string) {
	if !ok {
		c.found = append(c.found, model.Violation{Type: model.Invalid, Path: slices.Clone(c.path), Message: "must be " + what})
	}
}

func (c *typedCheck) walk(value any, t reflect.Type) {
	text, isText := value.(string)
	if value == nil || isText && (t.Kind() == reflect.String || document.IsUnknown(text)) {
		return
	}
	list, isList := value.([]any)
	number, isNumber := value.(float64)
	switch t.Kind() {
	case reflect.Pointer:
		c.walk(value, t.Elem())
	case reflect.Struct:
		c.walkStruct(value, t)
	case reflect.Map:
		c.expect(document.AsMap(value) != nil, "a mapping")
		for key, item := range document.AsMap(value) {
			c.step(key, item, t.Elem())
		}
	case reflect.Slice:
		if t.Elem().Kind() == reflect.Uint8 {
			_, err := base64.StdEncoding.DecodeString(text)
			c.expect(isText && err == nil, "base64")
			return
		}
		c.expect(isList, "a list")
		for i, item := range list {
			c.step(i, item, t.Elem())
		}
	case reflect.String:
		c.expect(false, "a string")
	case reflect.Bool:
		c.expect(value == true || value == false, "true or false")
	case reflect.Int32, reflect.Int64:
		c.expect(isNumber && number == math.Trunc(number), "an integer")
	}
}

func (c *typedCheck) walkStruct(value any, t reflect.Type) {
	known, mapping := fieldsOf(t), document.AsMap(value)
	if known == nil {
		decoder := reflect.New(t).Interface().(json.Unmarshaler)
		c.expect(decoder.UnmarshalJSON([]byte(document.JSON(value))) == nil, "a valid "+t.Name())
		return
	}
	c.expect(mapping != nil, "a mapping")
	for key, item := range mapping {
		if field, ok := known[key]; ok {
			c.step(key, item, field)
		} else if item != nil {
			c.found = append(c.found, model.Violation{Type: model.UnknownField, Path: c.path.With(key), Nearest: spell.Typo(key, slices.Collect(maps.Keys(known)))})
		}
	}
	if t != metaType {
		return
	}
	for key, label := range mapping.Map("labels") {
		if text, ok := label.(string); ok && !document.IsUnknown(text) && content.IsLabelValue(text) != nil {
			c.found = append(c.found, model.Violation{
				Type: model.Invalid, Path: c.path.With("labels", key),
				Message: "must be at most 63 letters, digits, '-', '_' or '.', with a letter or digit at each end",
			})
		}
	}
}
