package helm

import (
	"bytes"
	"context"
	"slices"

	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/render"
)

// These render a chart again, to answer questions that few releases raise.

func (in *Installation) trace(ctx context.Context, templates []string) map[string]*model.Trace {
	req := render.TraceRequest{Request: in.Request, Checksums: map[string]uint32{}}
	for _, output := range in.result.Outputs {
		if slices.Contains(templates, output.Template) {
			req.Checksums[output.Template] = output.Checksum
		}
	}
	for _, failure := range in.result.Failures {
		if failure.OutputLine == 0 {
			req.Failed = append(req.Failed, failure.Template)
		}
	}
	traced, _ := render.Trace.Run(ctx, in.Pool, req, in.Chart.Bundle) // without it, findings point at the file
	traces := map[string]*model.Trace{}
	for name, t := range traced {
		traces[name] = &model.Trace{Output: []byte(t.Output)}
		for _, line := range t.Lines {
			traces[name].Lines = append(traces[name].Lines, model.Place{File: in.Chart.Origins[line.File], Line: line.Line})
		}
	}
	return traces
}

func (in *Installation) try(ctx context.Context, given, withheld []string) []*model.Object {
	req := in.Request
	req.APIs, req.Withheld = slices.Concat(req.APIs, given), withheld
	result, err := render.Render.Run(ctx, in.Pool, req, in.Chart.Bundle)
	if err != nil {
		return in.Unit.Objects
	}
	return slices.DeleteFunc(in.objects(result), func(o *model.Object) bool { return o.Hook != nil && !o.Hook.Deploys() })
}

func (in *Installation) guardIn(o *model.Object) model.Place {
	for file, origin := range in.Chart.Origins {
		if origin == o.Origin.File && !o.ThirdParty {
			before, _, found := bytes.Cut(in.Chart.Bundle.Files[file], []byte(".Capabilities.APIVersions"))
			if !found {
				before = nil
			}
			return model.Place{File: origin, Line: 1 + bytes.Count(before, []byte("\n"))}
		}
	}
	return in.Unit.Place
}
