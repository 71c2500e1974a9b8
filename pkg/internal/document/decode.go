package document

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	yaml11 "go.yaml.in/yaml/v2"
	"go.yaml.in/yaml/v3"
)

// MaxDepth is how deeply a document may nest.
const MaxDepth = 200

// Text is one document of a file.
type Text struct {
	Data []byte
	// Line is the line of the file on which Data starts.
	Line int
}

// Error is a fault in YAML text.
type Error struct {
	Line    int
	Message string
}

func (e *Error) Error() string { return e.Message }

// LineOf returns the line that an error names, or 1.
func LineOf(err error) int {
	if fault := (*Error)(nil); errors.As(err, &fault) {
		return fault.Line
	}
	return 1
}

// Split cuts text at each line that starts with "---", as Helm and Kubernetes do, and drops blank parts.
func Split(data []byte) []Text {
	var texts []Text
	line := 1
	data = bytes.TrimPrefix(data, []byte("---"))
	for more := true; more; {
		var part []byte
		if part, data, more = bytes.Cut(data, []byte("\n---")); more {
			part = part[:len(part)+1] // a block scalar owns its last line break
		}
		if len(bytes.TrimSpace(part)) > 0 {
			texts = append(texts, Text{Data: part, Line: line})
		}
		line += bytes.Count(part, []byte("\n"))
	}
	return texts
}

// Decode reads a document as kustomize does: only true and false are booleans, and a repeated key is an error.
func (t Text) Decode() (any, error) { return t.decode(yaml.Unmarshal) }

// DecodeAsHelm reads a document as Helm and kubectl do: yes and no are booleans, and the last repeated key wins.
func (t Text) DecodeAsHelm() (any, error) { return t.decode(yaml11.Unmarshal) }

func (t Text) decode(unmarshal func([]byte, any) error) (any, error) {
	var value any
	err := unmarshal(t.Data, &value)
	if err == nil {
		value, err = plain(value, 0)
	}
	if err != nil {
		return nil, t.explain(err)
	}
	return value, nil
}

// Encode writes decoded data as YAML, in the style of Kubernetes' own tools.
func Encode(value any) ([]byte, error) { return yaml11.Marshal(withIntegers(value)) }

func withIntegers(value any) any {
	if m := AsMap(value); m != nil {
		copied := make(map[string]any, len(m))
		for key, item := range m {
			copied[key] = withIntegers(item)
		}
		return copied
	}
	switch v := value.(type) {
	case []any:
		copied := make([]any, len(v))
		for i, item := range v {
			copied[i] = withIntegers(item)
		}
		return copied
	case float64:
		if v == math.Trunc(v) && math.Abs(v) < math.MaxInt64 {
			return int64(v)
		}
	}
	return value
}

// Values reads a Helm values file.
func Values(data []byte) (Map, error) {
	value, err := Text{Data: data, Line: 1}.DecodeAsHelm()
	if err == nil && value != nil && AsMap(value) == nil {
		err = &Error{Line: 1, Message: "values must be a mapping"}
	}
	return AsMap(value), err
}

var (
	errorLine     = regexp.MustCompile(`^(?s:.*?)line (\d+): (.*)`)
	unknownAnchor = regexp.MustCompile(`unknown anchor '(.*)' referenced`)
	// The parser quotes the offending text, which may be a secret.
	quotedText = regexp.MustCompile("(?s) `.*`|: (map|\\[\\]|yaml\\.).*")
	// For these the parser counts lines from 0.
	parserFault = regexp.MustCompile(`^did not find expected (key|'-'|node content|',' or|<document)`)
)

func (t Text) explain(err error) *Error {
	message, line := strings.TrimPrefix(err.Error(), "yaml: "), 1
	if m := errorLine.FindStringSubmatch(message); m != nil {
		line, _ = strconv.Atoi(m[1])
		message, _, _ = strings.Cut(m[2], " at line ")
		if parserFault.MatchString(message) {
			line++
		}
	}
	// The parser names the line on which the value before the tab starts.
	if before, _, found := bytes.Cut(t.Data, []byte("\n\t")); found && strings.Contains(message, "found a tab character") {
		line = max(line, 2+bytes.Count(before, []byte("\n")))
	}
	if m := unknownAnchor.FindStringSubmatch(message); m != nil {
		before, _, _ := bytes.Cut(t.Data, []byte("*"+m[1]))
		line, message = 1+bytes.Count(before, []byte("\n")), "an alias has no anchor of that name before it in the document"
	}
	if strings.Contains(message, "excessive aliasing") {
		message = "its aliases expand past the limit that Kubernetes' YAML parser sets"
	}
	line = min(line, 1+bytes.Count(bytes.TrimRight(t.Data, "\r\n"), []byte("\n")))
	return &Error{Line: t.Line + line - 1, Message: quotedText.ReplaceAllString(message, "")}
}

// plain turns what a YAML decoder gives into what a JSON decoder would.
func plain(value any, depth int) (_ any, err error) {
	if depth > MaxDepth {
		return nil, fmt.Errorf("it nests deeper than the limit of %d levels", MaxDepth)
	}
	switch v := value.(type) {
	case map[any]any:
		keyed := make(map[string]any, len(v))
		for key, item := range v {
			name, ok := key.(string)
			if !ok {
				name = fmt.Sprint(key)
			}
			keyed[name] = item
		}
		return plain(keyed, depth)
	case map[string]any:
		for key, item := range v {
			if v[key], err = plain(item, depth+1); err != nil {
				return nil, err
			}
		}
	case []any:
		for i, item := range v {
			if v[i], err = plain(item, depth+1); err != nil {
				return nil, err
			}
		}
	case int:
		return float64(v), nil
	case int64:
		return float64(v), nil
	case uint64:
		return float64(v), nil
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return nil, errors.New("JSON has no .inf or .nan")
		}
	case time.Time:
		return v.Format(time.RFC3339Nano), nil
	}
	return value, nil
}
