package document

import (
	"bytes"
	"slices"
	"sync"

	"github.com/klauspost/compress/s2"
)

// Packed is compressed text.
type Packed []byte

// Pack compresses text.
func Pack(text []byte) Packed {
	return withScratch(s2.MaxEncodedLen(len(text)), func(scratch []byte) []byte { return s2.Encode(scratch, text) })
}

var scratches = sync.Pool{New: func() any { return new([]byte) }}

// withScratch returns a copy of what fill makes in a buffer that is used again.
func withScratch(size int, fill func(scratch []byte) []byte) []byte {
	scratch := scratches.Get().(*[]byte)
	defer scratches.Put(scratch)
	*scratch = slices.Grow((*scratch)[:0], size)
	return bytes.Clone(fill((*scratch)[:size]))
}

// Text returns what was packed.
func (p Packed) Text() []byte {
	text, _ := s2.Decode(nil, p) // it came from Pack
	return text
}
