package render

import (
	"bytes"
	"hash/crc32"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/sandbox"
	"github.com/seatrial-dev/seatrial/pkg/internal/templates"
)

// trace renders again with marks in the templates. Marks can change what a template does, so of
// the tries with more and with fewer, the one nearest to the render without any counts.
func trace(req TraceRequest, bundles []*sandbox.Bundle) (map[string]*Traced, error) {
	r, _, err := open(req.Request, bundles[0], &Result{})
	if err != nil {
		return nil, err
	}
	for _, name := range req.Failed {
		if s := r.files[name]; s != nil {
			r.failed[name] = s.parsed.Parses()
		}
	}
	wanted := map[*source]bool{}
	for name := range req.Checksums {
		wanted[r.files[name]] = true
	}
	// Most templates give the same output without the others, which is much quicker.
	traced := r.runMarked(wanted, marking{inDefines: true, alone: true})
	same := true
	for name, checksum := range req.Checksums {
		same = same && traced[name] != nil && crc32.ChecksumIEEE([]byte(traced[name].Output)) == checksum
	}
	if same {
		return traced, nil
	}
	judged, _, _ := r.run(1, edited)
	traced, differing := map[string]*Traced{}, map[string]int{}
	for name := range req.Checksums {
		traced[name], differing[name] = &Traced{Output: judged[name]}, math.MaxInt
	}
	for _, how := range []marking{{inDefines: true}, {}} {
		tried := r.runMarked(wanted, how)
		for name := range req.Checksums {
			if marked := tried[name]; marked != nil {
				if count := differingValues(judged[name], marked.Output); count < differing[name] {
					traced[name].Lines, differing[name] = marked.Lines, count
				}
			}
		}
		if slices.Max(slices.Collect(maps.Values(differing))) == 0 {
			break
		}
	}
	return traced, nil
}

// marking says whether named templates are marked too, and whether templates that are not wanted are left empty.
type marking struct{ inDefines, alone bool }

func (r *release) runMarked(wanted map[*source]bool, how marking) map[string]*Traced {
	var lines []model.Place
	outputs, _, _ := r.run(1, func(s *source) []byte {
		id := func(line int) int {
			lines = append(lines, model.Place{File: s.file, Line: line})
			return len(lines) - 1
		}
		edits, defines := s.edits, bytes.Contains(s.text, []byte("define"))
		switch {
		case wanted[s]:
			edits = slices.Concat(edits, s.parsed.Marks(false, id))
		case how.alone && !defines:
			return nil
		}
		if how.inDefines && defines {
			edits = slices.Concat(edits, s.parsed.Marks(true, id))
		}
		return templates.Apply(s.text, edits)
	})
	traced := map[string]*Traced{}
	for name, marked := range outputs {
		if !wanted[r.files[name]] {
			continue
		}
		output, ids := templates.Unmark(marked)
		traced[name] = &Traced{Output: output, Lines: make([]model.Place, len(ids))}
		for i, id := range ids {
			if id >= 0 && id < len(lines) {
				traced[name].Lines[i] = lines[id]
			}
		}
	}
	return traced
}

var checksum = regexp.MustCompile(`[0-9a-f]{32,}`)

// differingValues counts the lines that differ after their first colon, other than in a checksum.
// It is the largest int if a key has moved.
func differingValues(judged, marked string) (count int) {
	want, got := strings.Split(judged, "\n"), strings.Split(marked, "\n")
	if len(want) != len(got) {
		return math.MaxInt
	}
	for i, line := range want {
		if line == got[i] {
			continue
		}
		if key, _, found := strings.Cut(line, ":"); !found || !strings.HasPrefix(got[i], key+":") {
			return math.MaxInt
		}
		if checksum.ReplaceAllString(line, "") != checksum.ReplaceAllString(got[i], "") {
			count++
		}
	}
	return count
}
