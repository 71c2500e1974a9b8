package analysis

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/seatrial-dev/seatrial/pkg/internal/cache"
	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/report"
)

// remembered returns the report of an earlier run if nothing that it read has changed. The first
// entry names the files that were read; the report is kept under their content, so that it cannot
// be opened without them.
func (s *Session) remembered(commit string, lint func() (*report.Report, error)) (*report.Report, error) {
	if s.results == nil {
		return lint()
	}
	policies, _, err := s.policyFiles()
	if err != nil {
		return nil, err
	}
	listing := fmt.Append(nil, s.today.Format(time.DateOnly), commit, s.remotes, document.JSON(s.Options), document.JSON(policies))
	for _, name := range s.disk.Paths() {
		entry := s.disk.Entry(name)
		listing = fmt.Appendf(listing, "%s\x00%o\x00%s\x00", name, entry.Mode, entry.Link)
	}
	key := cache.KeyOf(append([][]byte{s.salt, listing}, s.outside...)...)
	reportKey := func(digests map[string][sha256.Size]byte) cache.Key {
		parts := [][]byte{key[:]}
		for _, name := range slices.Sorted(maps.Keys(digests)) {
			parts = append(parts, []byte(name), new(digests[name])[:])
		}
		return cache.KeyOf(parts...)
	}
	var names []string
	var r *report.Report
	if s.load(key, &names) && s.load(reportKey(s.disk.DigestsOf(names)), &r) {
		return withEmptyLists(r), nil
	}
	// What was fetched, or had to be stopped, may turn out otherwise next time.
	if r, err = lint(); err == nil && !s.fetch.Used() && !s.pool.AnyStopped() {
		digests := s.disk.Digests()
		s.store(key, slices.Collect(maps.Keys(digests)))
		s.store(reportKey(digests), r)
	}
	return r, err
}

func (s *Session) load(key cache.Key, into any) bool {
	data, ok := s.results.Get(key)
	return ok && gob.NewDecoder(bytes.NewReader(data)).Decode(into) == nil
}

func (s *Session) store(key cache.Key, value any) {
	var data bytes.Buffer
	if gob.NewEncoder(&data).Encode(value) == nil {
		s.results.Put(key, data.Bytes())
	}
}

// withEmptyLists undoes gob's turning of empty lists into nil.
func withEmptyLists(r *report.Report) *report.Report {
	r.Findings, r.Units = append([]report.Finding{}, r.Findings...), append([]report.Unit{}, r.Units...)
	for i := range r.Findings {
		f := &r.Findings[i]
		f.Clusters, f.Related = append([]string{}, f.Clusters...), append([]report.Related{}, f.Related...)
	}
	return r
}
