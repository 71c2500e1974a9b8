package lint

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/seatrial-dev/seatrial/pkg/internal/analysis"
	"github.com/seatrial-dev/seatrial/pkg/internal/diagram"
	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/finding"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
)

// Graph draws the order of each cluster. The format is text, mermaid, dot or json.
func Graph(ctx context.Context, o Options, format string) ([]byte, error) {
	draw := diagram.Formats[format]
	if draw == nil {
		return nil, fmt.Errorf("unknown format %q; use text, mermaid, dot or json", format)
	}
	return with(ctx, o, func(s *analysis.Session) ([]byte, error) {
		w, err := s.Expand(ctx)
		if err != nil {
			return nil, err
		}
		graphs := []diagram.Cluster{}
		for _, c := range w.Clusters {
			if c.Name != "" && w.Selected(c.Name) {
				graphs = append(graphs, diagram.Of(c))
			}
		}
		return []byte(finding.Redactor(w.Clusters)(draw(graphs))), nil
	})
}

// Render returns, as YAML documents, what would be applied, with Secret values masked. Units, if
// any, are the only ones to render, each named as NAME, Kind/NAME or Kind/namespace/NAME.
func Render(ctx context.Context, o Options, units ...string) ([]byte, error) {
	return with(ctx, o, func(s *analysis.Session) ([]byte, error) {
		s.Whole = true
		w, err := s.Expand(ctx)
		if err != nil {
			return nil, err
		}
		var out bytes.Buffer
		redact, unmatched := finding.Redactor(w.Clusters), slices.Clone(units)
		for _, c := range w.Clusters {
			for _, unit := range c.Units {
				names := func(name string) bool { return name == unit.ID || name == unit.Name || name == unit.Kind+"/"+unit.Name }
				if !w.Selected(c.Name) || len(units) > 0 && !slices.ContainsFunc(units, names) {
					continue
				}
				unmatched = slices.DeleteFunc(unmatched, names)
				if err := writeUnit(&out, c, unit, redact); err != nil {
					return nil, err
				}
			}
		}
		if len(unmatched) > 0 {
			return nil, fmt.Errorf("there is no unit named %q; seatrial graph lists them", unmatched[0])
		}
		return out.Bytes(), nil
	})
}

func writeUnit(out *bytes.Buffer, c *model.Cluster, unit *model.Unit, redact func(string) string) error {
	header := fmt.Sprintf("# cluster %q, unit %q: %s", cmp.Or(c.Name, "none"), redact(unit.ID), unit.Status)
	if unit.Reason != "" {
		header += fmt.Sprintf(", %q", redact(unit.Reason))
	}
	if len(unit.Objects) == 0 {
		fmt.Fprintln(out, header)
	}
	for _, o := range unit.Objects {
		text, err := document.Encode(document.Rewrite(o.Body, redact))
		if err != nil {
			return fmt.Errorf("%q cannot be written as YAML: %w", o.ID, err)
		}
		fmt.Fprintf(out, "---\n%s\n%s", header, text)
	}
	return nil
}
