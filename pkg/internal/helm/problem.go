package helm

import (
	"fmt"
	"regexp"

	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/render"
	"github.com/seatrial-dev/seatrial/pkg/internal/spell"
)

// pastLimit matches the limits of Helm, of Go's templates and of the YAML reader.
var pastLimit = regexp.MustCompile(`nested reference name|exceeded maximum template depth|(past|than) the limit|exceeded max depth`)

// wrongScope matches the error for .Values and its like inside with or range, which no value can mend.
var wrongScope = regexp.MustCompile(`can't evaluate field (Values|Release|Chart|Capabilities|Files) in type (string|float64|int|bool)`)

func (in *Installation) problem(failure render.Failure, absent string) model.Problem {
	problem := model.Problem{Kind: failure.Kind, Message: failure.Message, Place: in.Release.Pin.Place}
	for _, frame := range failure.Stack {
		if in.Chart.Origins[frame.File] != "" {
			problem.Place = in.place(frame)
		}
	}
	if failure.Template != "" {
		verb := map[string]string{model.Syntax: "does not parse", model.Template: "fails"}[failure.Kind]
		problem.Message = fmt.Sprintf("%s %s: %s", in.templateName(failure.Stack[0].File), verb, failure.Message)
	}
	if failure.OutputLine > 0 {
		problem.Hint = "check the indentation and quoting here, and that the values printed are set"
	}
	if failure.OutputLine > 0 && problem.Place.File != "" {
		problem.Place = model.Place{Unit: in.Unit.ID, Template: failure.Template, File: problem.Place.File, Line: failure.OutputLine}
	}
	switch nearest := in.nearestDefine(failure.Message); {
	case nearest != "" && absent == "":
		problem.Kind, problem.Hint = model.Build, fmt.Sprintf("include %q", nearest)
	case pastLimit.MatchString(failure.Message):
		problem.Kind = model.Limit
	case failure.Kind == model.Syntax || wrongScope.MatchString(failure.Message):
	case absent != "":
		problem.Excuse = absent
	case failure.LookedUp:
		problem.Excuse = "some templates need objects from lookup"
	case in.Release.Unknown != "":
		problem.Excuse = "some templates need " + in.Release.Unknown
	case failure.Asked:
		problem.Excuse = "some templates need an API that the repository is not seen to supply"
	}
	return problem
}

func (in *Installation) templateName(file string) string {
	if in.Chart.Origins[file] == "" {
		return file + " of chart " + in.Chart.Metadata.Name
	}
	return file
}

var (
	noTemplate = regexp.MustCompile(`no template "([^"]+)"|template "([^"]+)" not defined`)
	define     = regexp.MustCompile(`define +"([^"]+)"`)
)

// nearestDefine returns the named template that a failed include was meant for, or "".
func (in *Installation) nearestDefine(message string) string {
	missing := noTemplate.FindStringSubmatch(message)
	if missing == nil {
		return ""
	}
	var names []string
	for _, text := range in.Chart.Bundle.Files {
		for _, match := range define.FindAllSubmatch(text, -1) {
			names = append(names, string(match[1]))
		}
	}
	return spell.Typo(missing[1]+missing[2], names)
}
