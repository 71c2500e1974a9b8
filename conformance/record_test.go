//go:build conformance

package conformance

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// An observation is what happened to a case.
type observation struct {
	Case   string   `json:"case"`
	Fault  string   `json:"fault,omitempty"`
	Helm   []string `json:"helm"` // the version that met the fault, else all that were tried
	Trials int      `json:"trials"`
	Strays []string `json:"strays,omitempty"` // faults that did not recur
}

func (o observation) String() string {
	helm := strings.Join(o.Helm, " and ")
	if o.Fault == "" && len(o.Strays) > 0 {
		return fmt.Sprintf("no fault recurred in %d trials with Helm %s; seen once: %q", o.Trials, helm, o.Strays)
	}
	if o.Fault == "" {
		return fmt.Sprintf("clean in %d trials with Helm %s", o.Trials, helm)
	}
	return fmt.Sprintf("trial %d, Helm %s: %s", o.Trials, helm, o.Fault)
}

// A record holds observations by case key and, given a path, keeps them between runs.
type record struct {
	path string
	mu   sync.Mutex
	seen map[string]observation
}

func openRecord(path string) (*record, error) {
	book := &record{path: path, seen: map[string]observation{}}
	if path == "" {
		return book, nil
	}
	// Tests run in their package's directory, so a relative path would land in the repository.
	if !filepath.IsAbs(path) {
		return nil, fmt.Errorf("CONFORMANCE_OBSERVED must be an absolute path, not %q", path)
	}
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return book, nil
	}
	if err != nil {
		return nil, err
	}
	return book, json.Unmarshal(content, &book.seen)
}

func (r *record) lacking(cases []chartCase) []chartCase {
	return slices.DeleteFunc(slices.Clone(cases), func(c chartCase) bool {
		_, ok := r.seen[c.key()]
		return ok
	})
}

// add saves at once, so that an interrupted run loses nothing.
func (r *record) add(c chartCase, seen observation) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.seen[c.key()] = seen
	if r.path == "" {
		return nil
	}
	content, err := json.MarshalIndent(r.seen, "", "  ")
	if err != nil {
		return err
	}
	if err := os.WriteFile(r.path+".new", content, 0o600); err != nil {
		return err
	}
	return os.Rename(r.path+".new", r.path)
}
