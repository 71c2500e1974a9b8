package document

import "bytes"

// These cut a CRD by its indentation, which is many times faster than parsing it.

// WithoutSchemas cuts the schemas out of a CRD's text.
func WithoutSchemas(crd []byte) []byte {
	return withoutBlocks(crd, "openAPIV3Schema:", func(rest []byte) bool { return len(rest) == 0 })
}

// WithoutDescriptions cuts the descriptions out of a CRD's text. A property that is named
// description stays: its value is a mapping.
func WithoutDescriptions(crd []byte) []byte {
	return withoutBlocks(crd, "description:", func(rest []byte) bool { return len(rest) > 0 && rest[0] != '{' })
}

// withoutBlocks empties each value of key for which cut accepts the rest of the key's line.
func withoutBlocks(data []byte, key string, cut func(rest []byte) bool) []byte {
	return withScratch(len(data), func(scratch []byte) []byte { return appendWithoutBlocks(scratch[:0], data, key, cut) })
}

func appendWithoutBlocks(kept, data []byte, key string, cut func(rest []byte) bool) []byte {
	cutBelow := -1
	for line := range bytes.Lines(data) {
		indent := indentOf(line)
		content := line[indent:]
		if cutBelow >= 0 && (indent > cutBelow || len(bytes.TrimSpace(content)) == 0) {
			continue
		}
		cutBelow = -1
		if rest, ok := bytes.CutPrefix(content, []byte(key)); ok && cut(bytes.TrimSpace(rest)) {
			cutBelow = indent
			kept = append(append(kept, line[:indent+len(key)]...), '\n')
		} else {
			kept = append(kept, line...)
		}
	}
	return kept
}

// OnlyProperties reduces each property that is not wanted to its name and its default.
func OnlyProperties(crd []byte, wanted map[string]bool) (kept []byte) {
	type block struct {
		indent int
		// holdsProperties is set for the keyword properties, and not for a property of that name.
		holdsProperties, reduced, whole bool
	}
	above, cutBelow := []block{{indent: -1}}, -1
	for line := range bytes.Lines(crd) {
		indent := indentOf(line)
		if cutBelow >= 0 && indent > cutBelow {
			continue
		}
		content := bytes.TrimSpace(line[indent:])
		if len(content) == 0 || content[0] == '#' {
			continue
		}
		// A list may be indented no further than its key.
		if content[0] == '-' {
			if indent++; cutBelow >= 0 && indent > cutBelow {
				continue
			}
		}
		for cutBelow = -1; above[len(above)-1].indent >= indent; {
			above = above[:len(above)-1]
		}
		parent, current := above[len(above)-1], block{indent: indent}
		key, value, _ := bytes.Cut(content, []byte(":"))
		switch {
		case parent.holdsProperties:
			current.reduced = len(value) == 0 && !wanted[string(bytes.Trim(key, `"'`))]
		case parent.whole || string(key) == "default" || string(key) == "enum":
			current.whole = true
		case parent.reduced:
			cutBelow = indent
			continue
		default:
			current.holdsProperties = string(content) == "properties:"
		}
		above, kept = append(above, current), append(kept, line...)
	}
	return kept
}

func indentOf(line []byte) int {
	const eight = "        "
	rest := line
	for len(rest) >= len(eight) && string(rest[:len(eight)]) == eight {
		rest = rest[len(eight):]
	}
	for len(rest) > 0 && rest[0] == ' ' {
		rest = rest[1:]
	}
	return len(line) - len(rest)
}
