package render

import (
	"bytes"
	"slices"

	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/sandbox"
	"github.com/seatrial-dev/seatrial/pkg/internal/templates"
)

// trace renders again with marks in the templates. Marks can change what a template does, so an
// output counts only if it has the judged one's keys, and best if it is the same. The next try has
// fewer marks, the last none.
func trace(req TraceRequest, bundles []*sandbox.Bundle) (map[string]*Traced, error) {
	r, _, err := open(req.Request, bundles[0], &Result{})
	if err != nil {
		return nil, err
	}
	for _, name := range req.Failed {
		if s := r.files[name]; s != nil {
			r.failed[name] = s.parsed().Parses()
		}
	}
	wanted := map[*source]bool{}
	for name := range req.Shapes {
		wanted[r.files[name]] = true
	}
	traced, exact := map[string]*Traced{}, map[string]bool{}
	for _, try := range []struct{ bodies, defines bool }{{true, true}, {true, false}, {}} {
		var lines []model.Place
		outputs, _, _ := r.run(1, func(s *source) []byte {
			id := func(line int) int {
				lines = append(lines, model.Place{File: s.file, Line: line})
				return len(lines) - 1
			}
			edits := s.edits
			if try.bodies && wanted[s] {
				edits = slices.Concat(edits, s.parsed().Marks(false, id))
			}
			if try.defines && bytes.Contains(s.text, []byte("define")) {
				edits = slices.Concat(edits, s.parsed().Marks(true, id))
			}
			return templates.Apply(s.text, edits)
		})
		for name, judged := range req.Shapes {
			output, ids := templates.Unmark(outputs[name])
			got := digest([]byte(output))
			if exact[name] || got.Shape != judged.Shape || traced[name] != nil && (got != judged || !try.bodies) {
				continue
			}
			if got == judged {
				exact[name] = true
			}
			traced[name] = &Traced{Output: output, Lines: make([]model.Place, len(ids))}
			for i, id := range ids {
				if id >= 0 && id < len(lines) {
					traced[name].Lines[i] = lines[id]
				}
			}
		}
		if len(exact) == len(req.Shapes) || len(traced) == len(req.Shapes) && !try.defines {
			break
		}
	}
	return traced, nil
}
