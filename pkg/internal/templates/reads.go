package templates

import (
	"bytes"
	"maps"
	"regexp"
	"slices"
	"strings"
	"text/template/parse"
)

// Root is the name under which templates find their values.
const Root = "Values"

// Reads says which values templates may read. It goes by names and not by paths, and so errs
// towards "read": a key counts as read under any parent of the right name.
type Reads struct {
	children map[string]map[string]bool
	whole    map[string]bool
	// paths are those that are written out from .Values.
	paths   map[string][]string
	defines map[string][]*parse.ListNode
	entered map[string]bool
	// library holds the files that have not been needed yet.
	library []*File
}

// NewReads follows the bodies of files, and the named templates in files or library that they use.
func NewReads(files, library []*File) *Reads {
	r := &Reads{
		children: map[string]map[string]bool{}, whole: map[string]bool{}, paths: map[string][]string{},
		defines: map[string][]*parse.ListNode{}, entered: map[string]bool{}, library: slices.Clone(library),
	}
	for _, f := range files {
		r.define(f)
	}
	for _, f := range files {
		r.list(f.tree().body, scope{})
		// A parent chart or a tpl string may use any of them.
		for name := range f.tree().defines {
			r.enter(name)
		}
	}
	return r
}

func (r *Reads) define(f *File) {
	for name, define := range f.tree().defines {
		r.defines[name] = append(r.defines[name], define)
	}
}

// open adds the named templates of the library files that mention name.
func (r *Reads) open(name string) {
	r.library = slices.DeleteFunc(r.library, func(f *File) bool {
		mentions := bytes.Contains(f.text, []byte(name))
		if mentions {
			r.define(f)
		}
		return mentions
	})
}

var mention = regexp.MustCompile(`\.Values((?:\.\w+)*)`)

// AddText counts what text may read when it goes through tpl.
func (r *Reads) AddText(text string) {
	if !strings.Contains(text, "{{") {
		return
	}
	for _, match := range mention.FindAllStringSubmatch(text, -1) {
		r.consume(r.extend(nil, strings.Split(Root+match[1], ".")))
	}
}

// Clone returns a copy to which text can be added.
func (r *Reads) Clone() *Reads {
	clone := &Reads{children: map[string]map[string]bool{}, whole: maps.Clone(r.whole), paths: maps.Clone(r.paths)}
	for parent, keys := range r.children {
		clone.children[parent] = maps.Clone(keys)
	}
	return clone
}

// Has reports whether key is read under a parent of this name.
func (r *Reads) Has(parent, key string) bool { return r.children[parent][key] }

// Whole reports whether a value of this name is passed on, printed or ranged over as a whole.
func (r *Reads) Whole(name string) bool { return r.whole[name] }

// Paths lists the paths that are read from the root of the values.
func (r *Reads) Paths() [][]string { return slices.Collect(maps.Values(r.paths)) }

// scope maps "." and each variable to the names that lead to its value, as far as they are known.
type scope map[string][]string

func (s scope) with(name string, value []string) scope {
	inner := maps.Clone(s)
	inner[name] = value
	return inner
}

func (r *Reads) enter(name string) {
	if !r.entered[name] {
		r.entered[name] = true
		r.open(name)
		for _, define := range r.defines[name] {
			r.list(define, scope{})
		}
	}
}

func (r *Reads) list(list *parse.ListNode, s scope) {
	if list == nil {
		return
	}
	for _, node := range list.Nodes {
		switch n := node.(type) {
		case *parse.ActionNode:
			if value := r.pipe(n.Pipe, s, false); len(n.Pipe.Decl) == 0 || n.Pipe.IsAssign {
				r.consume(value)
			} else {
				s = s.with(n.Pipe.Decl[0].Ident[0], value)
			}
		case *parse.TemplateNode:
			r.consume(r.pipe(n.Pipe, s, false))
			r.enter(n.Name)
		case *parse.IfNode:
			r.branch(&n.BranchNode, s, r.pipe(n.Pipe, s, len(n.Pipe.Decl) == 0), s["."])
		case *parse.WithNode:
			value := r.pipe(n.Pipe, s, false)
			r.branch(&n.BranchNode, s, value, value)
		case *parse.RangeNode:
			r.consume(r.pipe(n.Pipe, s, false))
			r.branch(&n.BranchNode, s, nil, nil)
		}
	}
}

func (r *Reads) branch(n *parse.BranchNode, s scope, value, dot []string) {
	for _, variable := range n.Pipe.Decl {
		s = s.with(variable.Ident[0], value)
	}
	r.list(n.List, s.with(".", dot))
	r.list(n.ElseList, s)
}

// pipe returns the names that lead to the pipeline's value. With tested, only its truth matters.
func (r *Reads) pipe(pipe *parse.PipeNode, s scope, tested bool) (value []string) {
	if pipe == nil {
		return nil
	}
	for _, command := range pipe.Cmds {
		r.consume(value)
		value = r.command(command, s, tested && len(pipe.Cmds) == 1)
	}
	return value
}

func (r *Reads) command(command *parse.CommandNode, s scope, tested bool) []string {
	name, args := function(command), command.Args[1:]
	if name == "" && len(args) == 0 {
		return r.operand(command.Args[0], s, tested)
	}
	if keys, ok := literals(args[min(1, len(args)):]); ok && (name == "index" || name == "get" || name == "hasKey") {
		return r.extend(r.operand(args[0], s, false), keys)
	}
	if name == "include" && len(args) > 0 {
		names, ok := literals(args[:1])
		if !ok {
			r.open("")
			names = slices.Collect(maps.Keys(r.defines))
		}
		for _, name := range names {
			r.enter(name)
		}
	}
	tested = name == "not" || name == "empty" || tested && (name == "and" || name == "or")
	for _, arg := range command.Args {
		if value := r.operand(arg, s, tested); !tested {
			r.consume(value)
		}
	}
	return nil
}

func literals(args []parse.Node) (texts []string, ok bool) {
	for _, arg := range args {
		text, ok := arg.(*parse.StringNode)
		if !ok {
			return nil, false
		}
		texts = append(texts, text.Text)
	}
	return texts, len(texts) > 0
}

func (r *Reads) operand(node parse.Node, s scope, tested bool) []string {
	switch n := node.(type) {
	case *parse.DotNode:
		return s["."]
	case *parse.FieldNode:
		return r.extend(s["."], n.Ident)
	case *parse.VariableNode:
		return r.extend(s[n.Ident[0]], n.Ident[1:])
	case *parse.ChainNode:
		return r.extend(r.operand(n.Node, s, false), n.Field)
	case *parse.PipeNode:
		return r.pipe(n, s, tested)
	}
	return nil
}

func (r *Reads) extend(names, keys []string) []string {
	names = slices.Clone(names)
	for _, key := range keys {
		if key == "AsMap" || key == "YAML" { // methods of Helm's Values
			continue
		}
		if len(names) > 0 {
			parent := names[len(names)-1]
			if r.children[parent] == nil {
				r.children[parent] = map[string]bool{}
			}
			r.children[parent][key] = true
		}
		if key == Root {
			names = nil
		}
		if names = append(names, key); len(names) > 1 && names[0] == Root {
			r.paths[strings.Join(names[1:], "\x00")] = slices.Clone(names[1:])
		}
	}
	return names
}

func (r *Reads) consume(names []string) {
	if len(names) > 0 {
		r.whole[names[len(names)-1]] = true
	}
}
