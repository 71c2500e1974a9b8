package document

import (
	"go.yaml.in/yaml/v3"

	"github.com/seatrial-dev/seatrial/pkg/internal/memo"
)

// Node is a value with its position in a file.
type Node struct {
	value *yaml.Node
	// at is what to point at: the key of a mapping's entry, else the value.
	at *yaml.Node
	// offset is the number of lines in the file before the document.
	offset int
	// embedded is shared by the nodes of a document.
	embedded *memo.Map[*yaml.Node, []*Node]
}

// Parse reads a document with its positions. It returns nil if the document is empty or broken.
func (t Text) Parse() *Node {
	var root yaml.Node
	if yaml.Unmarshal(t.Data, &root) != nil || len(root.Content) == 0 {
		return nil
	}
	return &Node{value: root.Content[0], at: root.Content[0], offset: t.Line - 1, embedded: &memo.Map[*yaml.Node, []*Node]{}}
}

// Line returns the node's line in the file.
func (n *Node) Line() int { return n.offset + n.at.Line }

// Column returns the column at which the node starts.
func (n *Node) Column() int { return n.at.Column }

// Key returns the text that is pointed at, if it is a scalar.
func (n *Node) Key() string { return n.at.Value }

// Find follows a path as far as it exists, and says how far that was. It goes through aliases,
// merge keys, and block scalars that hold YAML.
func (n *Node) Find(path Path) (*Node, int) {
	for depth, step := range path {
		parent := n
		if embedded := n.Embedded(); len(embedded) > 0 {
			parent = embedded[0]
		}
		at, value := child(parent.value, step, map[*yaml.Node]bool{})
		if value == nil {
			return n, depth
		}
		n = &Node{value: value, at: at, offset: parent.offset, embedded: parent.embedded}
	}
	return n, len(path)
}

func child(parent *yaml.Node, step any, seen map[*yaml.Node]bool) (at, value *yaml.Node) {
	if seen[parent] {
		return nil, nil
	}
	seen[parent] = true
	if parent.Alias != nil {
		return child(parent.Alias, step, seen)
	}
	if index, ok := step.(int); ok && parent.Kind == yaml.SequenceNode && index >= 0 && index < len(parent.Content) {
		return parent.Content[index], parent.Content[index]
	}
	var merged []*yaml.Node
	for i := len(parent.Content) - 2; i >= 0 && parent.Kind == yaml.MappingNode; i -= 2 {
		switch key, item := parent.Content[i], parent.Content[i+1]; {
		case key.Value == step:
			return key, item
		case key.Value == "<<" && item.Kind == yaml.SequenceNode:
			merged = append(merged, item.Content...)
		case key.Value == "<<":
			merged = append(merged, item)
		}
	}
	for _, source := range merged {
		if at, value = child(source, step, seen); value != nil {
			break
		}
	}
	return at, value
}

// At returns the node at exactly this path, or nil.
func (n *Node) At(path ...any) *Node {
	if n == nil {
		return nil
	}
	if found, depth := n.Find(path); depth == len(path) {
		return found
	}
	return nil
}

// Str returns the scalar at a path as it was typed, so that 1.10 stays 1.10.
func (n *Node) Str(path ...any) string {
	switch found := n.At(path...); {
	case found == nil:
		return ""
	case found.value.Alias != nil:
		return found.value.Alias.Value
	default:
		return found.value.Value
	}
}

// Items returns the nodes of the list at a path.
func (n *Node) Items(path ...any) []*Node {
	var items []*Node
	for list := n.At(path...); ; {
		item := list.At(len(items))
		if item == nil {
			return items
		}
		items = append(items, item)
	}
}

// Embedded parses a block scalar as YAML, keeping the lines of the file that holds it.
func (n *Node) Embedded() []*Node {
	if n == nil || n.value.Style&yaml.LiteralStyle == 0 {
		return nil
	}
	return n.embedded.Must(n.value, func() (nodes []*Node) {
		for _, text := range Split([]byte(n.value.Value)) {
			text.Line += n.offset + n.value.Line
			if node := text.Parse(); node != nil {
				nodes = append(nodes, node)
			}
		}
		return nodes
	})
}

// IsNull reports whether the node is empty.
func (n *Node) IsNull() bool { return n.value.Tag == "!!null" }
