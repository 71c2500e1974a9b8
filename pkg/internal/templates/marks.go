package templates

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"
	"text/template/parse"
)

// A mark is a number between two private-use characters.
const markStart, markEnd = "\ue000", "\ue001"

var (
	mark    = regexp.MustCompile(markStart + `(\d+)` + markEnd)
	yamlKey = regexp.MustCompile(`^(- +)?["']?[\w./-]+["']?:(\s|$)`)
)

// Marks returns the edits that put a mark before each line of text and each action that prints,
// in the file's body or else in its named templates. id numbers a line of the file.
//
// A named template's output is often cut, compared or parsed, so only its YAML keys are marked.
func (f *File) Marks(defines bool, id func(line int) int) (edits []Edit) {
	label := func(line int) string { return markStart + strconv.Itoa(id(line)) + markEnd }
	f.each(func(node parse.Node, inDefine bool) {
		if inDefine != defines {
			return
		}
		switch n := node.(type) {
		case *parse.ActionNode:
			if !inDefine && len(n.Pipe.Decl) == 0 {
				edits = append(edits, before(n, `"`+label(f.Line(int(n.Pos)))+`"`))
			}
		case *parse.TextNode:
			offset, number := int(n.Pos), f.Line(int(n.Pos))
			for line := range bytes.Lines(n.Text) {
				content := bytes.TrimLeft(line, " \t\r\n")
				start := offset + len(line) - len(content)
				if len(content) > 0 && (!inDefine || yamlKey.Match(content) && len(f.linePrefix(start)) == 0) {
					edits = append(edits, Edit{Offset: start, Text: label(number)})
				}
				offset, number = offset+len(line), number+1
			}
		}
	})
	return edits
}

// Unmark takes the marks out of a template's output. For each line it returns the id of the last
// mark before the line's first visible character, or -1.
func Unmark(output string) (plain string, ids []int) {
	var text strings.Builder
	last := -1
	for line := range strings.Lines(output) {
		owner, visible, at := last, false, 0
		for _, span := range mark.FindAllStringSubmatchIndex(line, -1) {
			visible = visible || strings.Trim(line[at:span[0]], " \t") != ""
			text.WriteString(line[at:span[0]])
			last, _ = strconv.Atoi(line[span[2]:span[3]])
			if at = span[1]; !visible {
				owner = last
			}
		}
		text.WriteString(line[at:])
		ids = append(ids, owner)
	}
	return text.String(), ids
}
