// Package document turns YAML text into plain data, and key paths back into positions in the text.
package document

import (
	"encoding/json"
	"fmt"
	"maps"
	"strconv"
	"strings"

	"github.com/fxamacker/cbor/v2"
)

// Map is a decoded mapping. Its getters give the zero value for what is absent or of another type.
type Map map[string]any

// Path leads into a document through keys (strings) and list positions (ints).
type Path []any

// Keys makes a path of keys.
func Keys(keys ...string) Path {
	path := make(Path, len(keys))
	for i, key := range keys {
		path[i] = key
	}
	return path
}

// With returns a longer path.
func (p Path) With(steps ...any) Path { return append(p[:len(p):len(p)], steps...) }

// String writes the path as a.b[0].c.
func (p Path) String() string {
	var text strings.Builder
	for _, step := range p {
		if key, ok := step.(string); ok {
			text.WriteString("." + key)
		} else {
			fmt.Fprintf(&text, "[%v]", step)
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}

// UnmarshalJSON keeps list positions as ints.
func (p *Path) UnmarshalJSON(data []byte) error { return p.decode(json.Unmarshal, data) }

// UnmarshalCBOR keeps list positions as ints.
func (p *Path) UnmarshalCBOR(data []byte) error { return p.decode(cbor.Unmarshal, data) }

func (p *Path) decode(unmarshal func([]byte, any) error, data []byte) error {
	var steps []any
	err := unmarshal(data, &steps)
	for i, step := range steps {
		switch number := step.(type) {
		case float64:
			steps[i] = int(number)
		case uint64:
			steps[i] = int(number)
		}
	}
	*p = steps
	return err
}

// ParsePath reads a.b[0].c.
func ParsePath(text string) Path {
	var path Path
	for _, step := range strings.FieldsFunc(text, func(r rune) bool { return r == '.' || r == '[' }) {
		if index, err := strconv.Atoi(strings.TrimSuffix(step, "]")); err == nil && strings.HasSuffix(step, "]") {
			path = append(path, index)
		} else {
			path = append(path, step)
		}
	}
	return path
}

// AsMap returns a value as a Map, or nil.
func AsMap(value any) Map {
	if m, ok := value.(Map); ok {
		return m
	}
	m, _ := value.(map[string]any)
	return m
}

// Get returns the value at a path, or nil.
func (m Map) Get(path ...any) any {
	var at any = map[string]any(m)
	for _, step := range path {
		list, isList := at.([]any)
		if index, ok := step.(int); ok && isList && index >= 0 && index < len(list) {
			at = list[index]
		} else if key, ok := step.(string); ok {
			at = AsMap(at)[key]
		} else {
			return nil
		}
	}
	return at
}

// Map returns the mapping at a path.
func (m Map) Map(path ...any) Map { return AsMap(m.Get(path...)) }

// Str returns the scalar at a path as text.
func (m Map) Str(path ...any) string { return Scalar(m.Get(path...)) }

// Bool reports whether the value at a path is true.
func (m Map) Bool(path ...any) bool { return m.Get(path...) == true }

// List returns the list at a path.
func (m Map) List(path ...any) []any {
	list, _ := m.Get(path...).([]any)
	return list
}

// Maps returns the list at a path; an item that is no mapping is nil.
func (m Map) Maps(path ...any) []Map {
	var items []Map
	for _, item := range m.List(path...) {
		items = append(items, AsMap(item))
	}
	return items
}

// Strs returns the list at a path as text.
func (m Map) Strs(path ...any) []string {
	var items []string
	for _, item := range m.List(path...) {
		items = append(items, Scalar(item))
	}
	return items
}

// StrMap returns the mapping at a path with its values as text. It is never nil.
func (m Map) StrMap(path ...any) map[string]string {
	items := map[string]string{}
	for key, value := range m.Map(path...) {
		items[key] = Scalar(value)
	}
	return items
}

// Scalar writes a string, number or boolean as text.
func Scalar(value any) string {
	switch v := value.(type) {
	case string:
		return v
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	case bool, int, int64:
		return fmt.Sprint(v)
	}
	return ""
}

// Merge lays over on base as Helm does with values: maps merge, all else is replaced. It changes neither.
func Merge(base, over Map) Map {
	merged := make(Map, len(base)+len(over))
	maps.Copy(merged, base)
	for key, value := range over {
		if below, above := AsMap(merged[key]), AsMap(value); below != nil && above != nil {
			value = map[string]any(Merge(below, above))
		}
		merged[key] = value
	}
	return merged
}

// Rewrite copies a value, passing each string, keys included, through edit.
func Rewrite(value any, edit func(string) string) any {
	if m := AsMap(value); m != nil {
		copied := make(map[string]any, len(m))
		for key, item := range m {
			copied[edit(key)] = Rewrite(item, edit)
		}
		return copied
	}
	switch v := value.(type) {
	case []any:
		copied := make([]any, len(v))
		for i, item := range v {
			copied[i] = Rewrite(item, edit)
		}
		return copied
	case string:
		return edit(v)
	}
	return value
}

// Clone copies a mapping deeply.
func (m Map) Clone() Map { return AsMap(Rewrite(m, func(s string) string { return s })) }

// Strings visits each string in a value, with its path.
func Strings(value any, at Path, visit func(Path, string)) {
	for key, item := range AsMap(value) {
		Strings(item, at.With(key), visit)
	}
	switch v := value.(type) {
	case []any:
		for i, item := range v {
			Strings(item, at.With(i), visit)
		}
	case string:
		visit(at, v)
	}
}

// Convert copies data into another shape through its JSON form.
func Convert(from, to any) error {
	data, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, to)
}

// JSON writes decoded data as JSON.
func JSON(value any) string {
	data, _ := json.Marshal(value) // decoded data always encodes
	return string(data)
}
