package cache

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// abandonedAfter is when a temporary file can no longer belong to a run that is still writing it.
const abandonedAfter = time.Hour

// Trim evicts the least recently used entries until the store fits its limit.
// It returns at once if nothing was put since the last call.
func (s *Store) Trim() {
	if s == nil || !s.grown.Swap(false) {
		return
	}
	// The user chooses the directory, so it may hold files that are not ours to delete.
	ours := regexp.MustCompile(`^[0-9a-f]{64}(\.\w+\.tmp)?$`)
	listing, _ := os.ReadDir(s.dir)
	var entries []fs.FileInfo
	var total int64
	for _, item := range listing {
		info, err := item.Info()
		switch {
		case err != nil || !ours.MatchString(item.Name()):
		case !strings.HasSuffix(item.Name(), ".tmp"):
			entries = append(entries, info)
			total += info.Size()
		case time.Since(info.ModTime()) > abandonedAfter:
			_ = os.Remove(filepath.Join(s.dir, item.Name()))
		}
	}
	slices.SortFunc(entries, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	for _, entry := range entries {
		if total <= s.maxBytes {
			return
		}
		_ = os.Remove(filepath.Join(s.dir, entry.Name())) // another run may have got there first
		total -= entry.Size()
	}
}
