// Package templates reads the text of Helm templates: which values they read, and where to insert
// the calls and markers that tell what a render did. Insertions never add or remove a line.
package templates

import (
	"bytes"
	"cmp"
	"slices"
	"text/template/parse"
)

// File is a template file, which is parsed when that is needed. It is not safe for concurrent use.
type File struct {
	text   []byte
	parsed *fileTree
	valid  bool
}

type fileTree struct {
	// body is what the file itself prints, and defines its named templates.
	body    *parse.ListNode
	defines map[string]*parse.ListNode
}

// NewFile takes a template. One that does not parse has no content here; Helm's engine reports it.
func NewFile(text []byte) *File { return &File{text: text} }

// Forget frees the parse tree, which is many times the size of the text.
func (f *File) Forget() { f.parsed = nil }

func (f *File) tree() *fileTree {
	if f.parsed != nil {
		return f.parsed
	}
	f.parsed = &fileTree{defines: map[string]*parse.ListNode{}}
	const self = "\x00"
	parser, trees := parse.New(self), map[string]*parse.Tree{}
	parser.Mode = parse.SkipFuncCheck
	if _, err := parser.Parse(string(f.text), "", "", trees); err != nil {
		return f.parsed
	}
	for name, tree := range trees {
		if name == self {
			f.parsed.body, f.valid = tree.Root, true
		} else {
			f.parsed.defines[name] = tree.Root
		}
	}
	return f.parsed
}

// Edit replaces Length bytes at Offset with Text.
type Edit struct {
	Offset, Length int
	Text           string
}

// Apply returns the text with the edits made.
func Apply(text []byte, edits []Edit) []byte {
	if len(edits) == 0 {
		return text
	}
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Or(a.Offset-b.Offset, a.Length-b.Length) })
	edited, at := make([]byte, 0, len(text)+64*len(edits)), 0
	for _, edit := range edits {
		edited = append(append(edited, text[at:edit.Offset]...), edit.Text...)
		at = edit.Offset + edit.Length
	}
	return append(edited, text[at:]...)
}

// before makes an action of its own ahead of an action, inside its left delimiter, so that
// whitespace is trimmed as it was.
func before(action *parse.ActionNode, code string) Edit {
	return Edit{Offset: int(action.Pos), Text: code + "}}{{"}
}

// Line returns the line of an offset in the file.
func (f *File) Line(offset int) int { return 1 + bytes.Count(f.text[:offset], []byte("\n")) }

// linePrefix returns what stands on an offset's line before it, less indentation.
func (f *File) linePrefix(offset int) []byte {
	return bytes.TrimSpace(f.text[bytes.LastIndexByte(f.text[:offset], '\n')+1 : offset])
}

// each visits every node of the file.
func (f *File) each(visit func(node parse.Node, inDefine bool)) {
	walk(f.tree().body, func(node parse.Node) { visit(node, false) })
	for _, define := range f.tree().defines {
		walk(define, func(node parse.Node) { visit(node, true) })
	}
}

func walk(node parse.Node, visit func(parse.Node)) {
	var children []parse.Node
	switch n := node.(type) {
	case *parse.ListNode:
		if n == nil {
			return
		}
		children = n.Nodes
	case *parse.PipeNode:
		if n == nil {
			return
		}
		for _, command := range n.Cmds {
			children = append(children, command.Args...)
		}
	case *parse.ActionNode:
		children = []parse.Node{n.Pipe}
	case *parse.TemplateNode:
		children = []parse.Node{n.Pipe}
	case *parse.ChainNode:
		children = []parse.Node{n.Node}
	case *parse.IfNode:
		children = []parse.Node{n.Pipe, n.List, n.ElseList}
	case *parse.WithNode:
		children = []parse.Node{n.Pipe, n.List, n.ElseList}
	case *parse.RangeNode:
		children = []parse.Node{n.Pipe, n.List, n.ElseList}
	}
	visit(node)
	for _, child := range children {
		walk(child, visit)
	}
}

// function returns the name of the function that a command calls, or "".
func function(command *parse.CommandNode) string {
	if name, ok := command.Args[0].(*parse.IdentifierNode); ok {
		return name.Ident
	}
	return ""
}

// ReplaceCalls returns the edits that put an expression in the place of each function it is given for.
func (f *File) ReplaceCalls(expressions map[string]string) (edits []Edit) {
	f.each(func(node parse.Node, _ bool) {
		if name, ok := node.(*parse.IdentifierNode); ok && expressions[name.Ident] != "" {
			edits = append(edits, Edit{Offset: int(name.Pos), Length: len(name.Ident), Text: expressions[name.Ident]})
		}
	})
	return edits
}

// Parses reports whether the file is a valid template.
func (f *File) Parses() bool { return f.valid || f.tree().body != nil }
