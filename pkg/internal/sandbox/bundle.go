package sandbox

import (
	"maps"
	"slices"

	"github.com/seatrial-dev/seatrial/pkg/internal/cache"
)

// Bundle is a set of files that a task reads. A worker is sent each bundle once.
type Bundle struct {
	Digest [32]byte
	Files  map[string][]byte
	size   int
	loaded any
}

// NewBundle makes a bundle of files, which must not change afterwards.
func NewBundle(files map[string][]byte) *Bundle {
	b := &Bundle{Files: files}
	var parts [][]byte
	for _, name := range slices.Sorted(maps.Keys(files)) {
		parts = append(parts, []byte(name), files[name])
		b.size += len(files[name])
	}
	b.Digest = cache.KeyOf(parts...)
	return b
}

// Load returns what load makes of a bundle's files, calling it once in each worker.
func Load[T any](b *Bundle, load func(files map[string][]byte) (T, error)) (T, error) {
	if value, ok := b.loaded.(T); ok {
		return value, nil
	}
	value, err := load(b.Files)
	if err == nil {
		b.loaded = value
	}
	return value, err
}
