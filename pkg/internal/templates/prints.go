package templates

import (
	"bytes"
	"slices"
	"strings"
	"text/template/parse"
)

// Print is a place where a key of some map goes into the output with no default.
type Print struct {
	// Map is the expression for the map.
	Map, Key string
	// Values is the path of the key if it is written out from .Values.
	Values []string
	Line   int
	action *parse.ActionNode
}

// Before returns the edit that runs code just ahead of the print.
func (p Print) Before(code string) Edit { return before(p.action, code) }

// These pass a missing value on as nothing, "<nil>" or "%!s(<nil>)". Any other function either
// fails on it or is there to deal with it.
var passesOn = strings.Fields(`quote squote toString print printf println cat
	b64enc indent nindent trim trunc trimSuffix trimPrefix lower upper replace`)

// Prints lists the file's prints.
func (f *File) Prints() (prints []Print) {
	f.each(func(node parse.Node, _ bool) {
		action, ok := node.(*parse.ActionNode)
		if !ok || len(action.Pipe.Decl) > 0 || bytes.HasPrefix(f.linePrefix(int(action.Pos)), []byte("#")) {
			return
		}
		for _, names := range printed(action.Pipe) {
			last := len(names) - 1
			p := Print{Map: strings.Join(names[:last], "."), Key: names[last], Line: f.Line(int(action.Pos)), action: action}
			if p.Map == "" {
				p.Map = "."
			}
			if names[1] == "Values" {
				p.Values = names[2:]
			}
			prints = append(prints, p)
		}
	})
	return prints
}

// printed returns the fields that reach a pipeline's output, each led by its variable or by "".
func printed(pipe *parse.PipeNode) (fields [][]string) {
	for i, command := range pipe.Cmds {
		if name := function(command); !slices.Contains(passesOn, name) && (i > 0 || len(command.Args) > 1) {
			return nil
		}
		for _, arg := range command.Args {
			switch n := arg.(type) {
			case *parse.FieldNode:
				fields = append(fields, append([]string{""}, n.Ident...))
			case *parse.VariableNode:
				if len(n.Ident) > 1 {
					fields = append(fields, n.Ident)
				}
			case *parse.PipeNode:
				fields = append(fields, printed(n)...)
			}
		}
	}
	return fields
}
