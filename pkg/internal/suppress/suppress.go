// Package suppress drops the findings that a comment, an annotation, the config or a baseline
// accepts, and tells which suppressions did nothing.
package suppress

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/seatrial-dev/seatrial/pkg/internal/config"
	"github.com/seatrial-dev/seatrial/pkg/internal/discover"
	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/finding"
	"github.com/seatrial-dev/seatrial/pkg/internal/locate"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
)

// Annotation suppresses findings on its object and, if that is a unit, on all that the unit holds.
const Annotation = "seatrial.dev/ignore"

// Set holds a repository's suppressions.
type Set struct {
	// All lists them in the order they were found.
	All   []*model.Suppression
	files *locate.Files
	today string
	known func(rule string) bool
	// byLine holds the comments under the lines that they cover.
	byLine     map[string]map[int][]*model.Suppression
	byObject   map[*model.Object][]*model.Suppression
	configured []*model.Suppression
	entries    []config.Ignore
}

// New reads the config's entries and the comments in the indexed files.
func New(x *discover.Index, files *locate.Files, today time.Time, known func(rule string) bool) *Set {
	s := &Set{
		files: files, today: today.Format(time.DateOnly), known: known, entries: x.Config.Ignore,
		byLine: map[string]map[int][]*model.Suppression{}, byObject: map[*model.Object][]*model.Suppression{},
	}
	for i, entry := range s.entries {
		place := model.Place{File: x.Config.File, Path: document.Path{"ignore", i}}
		s.configured = append(s.configured, s.add(&model.Suppression{Rules: []string{entry.Rule}, Reason: entry.Reason, Expires: entry.Expires, Place: place}))
	}
	for _, file := range x.Suppressing {
		s.comments(file)
	}
	return s
}

func (s *Set) add(one *model.Suppression) *model.Suppression {
	_, badDate := time.Parse(time.DateOnly, one.Expires)
	switch unknown := slices.IndexFunc(one.Rules, func(rule string) bool { return !s.known(rule) }); {
	case len(one.Rules) == 0:
		one.Invalid = "names no rule"
	case unknown >= 0:
		one.Invalid = "names " + one.Rules[unknown] + ", which is no rule"
	case one.Expires != "" && badDate != nil:
		one.Invalid = "has an expiry that is no date such as 2027-03-31"
	case one.Reason == "":
		one.Invalid = "gives no reason"
	}
	one.Expired = one.Expires != "" && one.Expires < s.today
	s.All = append(s.All, one)
	return one
}

var syntax = regexp.MustCompile(`^\s*([\w-]+(?:\s*,\s*[\w-]+)*)?(?:\s+expires=(\S+))?[\s:-]*(.*?)\s*(?:\*/.*)?$`)

// parse reads RULE[,RULE] [expires=DATE] REASON.
func parse(text string, place model.Place) *model.Suppression {
	match := syntax.FindStringSubmatch(text)
	rules := strings.FieldsFunc(match[1], func(r rune) bool { return r == ',' || r == ' ' || r == '\t' })
	return &model.Suppression{Rules: rules, Expires: strings.TrimSuffix(match[2], ":"), Reason: match[3], Place: place}
}

var (
	comment     = regexp.MustCompile(`(?:#|/\*)\s*` + discover.SuppressionMark + `\b(.*)`)
	commentLine = regexp.MustCompile(`^\s*(#|\{\{-? */\*)`)
)

// comments reads a file's comments. One covers its own line or, alone on its line, the next that is no comment.
func (s *Set) comments(file string) map[int][]*model.Suppression {
	if s.byLine[file] == nil {
		s.byLine[file] = map[int][]*model.Suppression{}
		lines := s.files.Lines(file)
		for i, line := range lines {
			if !strings.Contains(line, discover.SuppressionMark) { // much quicker than the expression
				continue
			}
			if match := comment.FindStringSubmatch(line); match != nil {
				one := s.add(parse(match[1], model.Place{File: file, Line: i + 1, Text: discover.SuppressionMark}))
				for ; i < len(lines); i++ {
					if s.byLine[file][i+1] = append(s.byLine[file][i+1], one); !commentLine.MatchString(lines[i]) {
						break
					}
				}
			}
		}
	}
	return s.byLine[file]
}

// Annotate reads an object's annotation, which is at place. The same one in several clusters counts once.
func (s *Set) Annotate(o *model.Object, place model.Place) {
	for line := range strings.Lines(strings.TrimSpace(o.Annotations.Str(Annotation))) {
		one := parse(strings.TrimSpace(line), place)
		if i := slices.IndexFunc(s.All, func(other *model.Suppression) bool {
			return other.Place.File == place.File && other.Place.Line == place.Line && slices.Equal(other.Rules, one.Rules)
		}); i >= 0 {
			one = s.All[i]
		} else {
			s.add(one)
		}
		s.byObject[o] = append(s.byObject[o], one)
	}
}

// Covers reports whether a finding is suppressed, and marks what suppresses it as used.
func (s *Set) Covers(f finding.Found) (covered bool) {
	candidates := slices.Clone(s.comments(f.File)[f.Line])
	for _, o := range f.Annotated {
		candidates = append(candidates, s.byObject[o]...)
	}
	for i, entry := range s.entries {
		names := entry.Object == "" || doublestar.MatchUnvalidated(entry.Object, f.Object) || doublestar.MatchUnvalidated(entry.Object, f.Unit)
		if names && (entry.Path == "" || config.Matches(entry.Path, f.File)) {
			candidates = append(candidates, s.configured[i])
		}
	}
	for _, one := range candidates {
		if one.Invalid == "" && !one.Expired && slices.Contains(one.Rules, f.Rule) {
			one.Used, covered = true, true
		}
	}
	return covered
}
