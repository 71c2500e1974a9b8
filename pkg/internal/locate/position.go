package locate

import (
	"cmp"
	"regexp"
	"strings"
	"unicode/utf8"
)

// Position is a span of a line.
type Position struct {
	File                    string
	Line, Column, EndColumn int
	// Excerpt is the line, cut short where the rest could be a secret.
	Excerpt string
}

// Lines returns a file's lines, without their endings.
func (f *Files) Lines(file string) []string {
	return f.lines.Must(file, func() []string {
		text, _ := f.Repo.Text(file)
		return strings.Split(strings.TrimSuffix(strings.ReplaceAll(string(text), "\r\n", "\n"), "\n"), "\n")
	})
}

func (f *Files) position(at spot, text string) Position {
	lines := f.Lines(at.file)
	at.line = min(max(at.line, 1), len(lines))
	for i := at.line - 1; text != "" && i < len(lines) && (i < at.line || !strings.HasPrefix(lines[i], "---")); i++ {
		if strings.Contains(lines[i], text) {
			at.line, at.word = i+1, text
			break
		}
	}
	line := lines[at.line-1]
	start := strings.Index(line, at.word)
	if at.word == "" || start < 0 {
		at.word = strings.TrimSpace(line)
		start = strings.Index(line, at.word)
	}
	p := Position{File: cmp.Or(f.Repo.Origin(at.file), at.file), Line: at.line, Column: 1 + utf8.RuneCountInString(line[:start]), Excerpt: line}
	p.EndColumn = p.Column + max(utf8.RuneCountInString(at.word), 1)
	if inSecret(lines, at.line-1) && !isHarmless(lines, at.line-1) || sensitive.MatchString(line) {
		p.Excerpt = leadingKey.FindString(line)
		if p.EndColumn = min(p.EndColumn, 1+utf8.RuneCountInString(p.Excerpt)); p.EndColumn <= p.Column {
			p.Excerpt, p.EndColumn = "", p.Column+1
		}
	}
	return p
}

var (
	secretKind = regexp.MustCompile(`\bkind"?: *["']?Secret\b|^secretGenerator:`)
	harmless   = regexp.MustCompile(`^(kind|apiVersion): \S+$|^ +(name|namespace|"?helm\.sh/[\w-]+"?): `)
	sensitive  = regexp.MustCompile(`(?i)(pass(word|wd|phrase)?|secret|token|credentials?|(api|access|private|secret)[_-]?key)["']?\s*[:=]\s*["']?[^\s"'{$]|://[^/\s]*@`)
	leadingKey = regexp.MustCompile(`^\s*(- )?["']?[\w./-]+["']?:`)
)

// isHarmless reports whether a line of a Secret only says which one it is.
func isHarmless(lines []string, at int) bool {
	top := at
	for top > 0 && (lines[top] == "" || strings.ContainsAny(lines[top][:1], " \t#{")) {
		top--
	}
	return harmless.MatchString(lines[at]) && (top == at || strings.HasPrefix(lines[top], "metadata:"))
}

// inSecret reports whether a line is in a document that is, or makes, a Secret.
func inSecret(lines []string, at int) bool {
	for _, step := range []int{-1, 1} {
		for i := at; i >= 0 && i < len(lines) && !strings.HasPrefix(lines[i], "---"); i += step {
			// Deeper down, a kind is a reference to a Secret.
			if !strings.Contains(lines[i], "ecret") {
				continue
			}
			if match := secretKind.FindStringIndex(lines[i]); match != nil && (match[0] == 0 || strings.HasPrefix(lines[i], "{") || isListItem(lines, i)) {
				return true
			}
		}
	}
	return false
}

func isListItem(lines []string, at int) bool {
	return strings.Contains(lines[max(at-1, 0)], "apiVersion") || strings.Contains(lines[at], "apiVersion") || strings.Contains(lines[min(at+1, len(lines)-1)], "metadata")
}
