package render

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/seatrial-dev/seatrial/pkg/internal/model"
)

var (
	// The engine names a place as "(chart/templates/a.yaml:3:9): " or "template: chart/templates/a.yaml:3:9: ".
	errorPlace = regexp.MustCompile(`(?:error at \(|template: )([^:\n]+):(\d+)(?::\d+)?\)?: `)
	executing  = regexp.MustCompile(`(?s)^executing "[^"]*" at <(.*?)>: `)
	// The text given to tpl is a value, which may be secret or long.
	tplText = regexp.MustCompile(`(?s)(error during tpl function execution|cannot parse template)(?: for)? "(?:[^"\\]|\\.)*": `)
)

const maxMessage = 300

// explain takes the engine's error apart.
func (r *release) explain(err error, p *probe) Failure {
	text := tplText.ReplaceAllString(strings.ReplaceAll(err.Error(), partialPrefix, ""), "")
	failure := Failure{Kind: model.Template}
	if strings.HasPrefix(text, "parse error") {
		failure.Kind = model.Syntax
	}
	cause := text
	for _, match := range errorPlace.FindAllStringSubmatchIndex(text, -1) {
		name := text[match[2]:match[3]]
		line, _ := strconv.Atoi(text[match[4]:match[5]])
		if s := r.files[name]; s != nil {
			failure.Stack = append(failure.Stack, model.Place{File: s.file, Line: line})
			if failure.Template == "" {
				failure.Template = name
			}
		}
		cause = text[match[1]:]
	}
	if p != nil {
		// An error within {{template}} names only the file that holds the definition.
		if failure.Kind == model.Template && r.files[p.template] != nil {
			if failure.Template != p.template {
				failure.Stack = append([]model.Place{{File: r.files[p.template].file}}, failure.Stack...)
			}
			failure.Template = p.template
		}
		failure.LookedUp, failure.Asked = p.lookedUp[failure.Template], p.askedInVain[failure.Template]
	}
	if match := executing.FindStringSubmatch(cause); match != nil {
		cause = strings.ReplaceAll(match[1], probeCall, "") + ": " + cause[len(match[0]):]
	}
	if failure.Message = strings.Join(strings.Fields(cause), " "); len(failure.Message) > maxMessage {
		failure.Message = strings.ToValidUTF8(failure.Message[:maxMessage], "") + "…"
	}
	return failure
}
