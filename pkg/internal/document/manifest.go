package document

import (
	"bytes"
	"regexp"
	"strings"
	"sync"
)

// Manifest is one decoded Kubernetes object. It is shared by content and never changed.
type Manifest struct {
	Body Map
	// Schema is, for a CRD, its whole text less descriptions. Body then lacks the schemas, which
	// are most of what charts render and are seldom needed.
	Schema Packed `json:",omitempty"`
}

var crdKind = regexp.MustCompile(`^kind: ["']?CustomResourceDefinition["']?\s*$`)

// IsCRD reports, without parsing, whether the document is a CustomResourceDefinition.
func (t Text) IsCRD() bool {
	start := 0
	if !bytes.HasPrefix(t.Data, []byte("kind:")) {
		start = bytes.Index(t.Data, []byte("\nkind:")) + 1
	}
	line, _, _ := bytes.Cut(t.Data[start:], []byte("\n"))
	return crdKind.Match(line)
}

// Manifests decodes a document into its objects: none if it is empty, several if it is a List.
// With whole, CRDs keep their schemas.
func (t Text) Manifests(decode func(Text) (any, error), whole bool) ([]*Manifest, error) {
	if !whole && t.IsCRD() {
		schema := WithoutDescriptions(t.Data)
		// Anchors or unusual indentation can defeat the cut; the whole text then decides.
		if value, err := decode(Text{Data: WithoutSchemas(schema)}); err == nil && AsMap(value) != nil {
			return []*Manifest{{Body: AsMap(value), Schema: Pack(schema)}}, nil
		}
	}
	value, err := decode(t)
	if err != nil || value == nil {
		return nil, err
	}
	body := AsMap(value)
	if body == nil {
		return nil, &Error{Line: t.FirstLine(), Message: "the document is not a mapping"}
	}
	if _, hasItems := body["items"]; !hasItems || !strings.HasSuffix(body.Str("kind"), "List") {
		return []*Manifest{{Body: body}}, nil
	}
	var items []*Manifest
	for _, item := range body.Maps("items") {
		items = append(items, &Manifest{Body: item})
	}
	return items, nil
}

// Sizer returns a function that measures a CRD as compact JSON, or nil if it is far from any limit.
func (t Text) Sizer() func() int {
	if len(t.Data) < 200_000 || !t.IsCRD() {
		return nil
	}
	return sync.OnceValue(func() int {
		whole, _ := t.DecodeAsHelm()
		return len(JSON(whole))
	})
}

// FirstLine returns the first line of the document that is neither blank nor a comment.
func (t Text) FirstLine() int {
	number := t.Line
	for line := range bytes.Lines(t.Data) {
		if line = bytes.TrimSpace(line); len(line) > 0 && line[0] != '#' {
			return number
		}
		number++
	}
	return t.Line
}
