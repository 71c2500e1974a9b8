package sandbox

import (
	"io"
	"math"
	"reflect"

	"github.com/fxamacker/cbor/v2"
)

const pipeBytes = 64 << 10

// request is followed on the pipe by the content of each file that it lists.
type request struct {
	Task string
	// Body is JSON.
	Body    []byte
	Bundles []listing
	// Forget names bundles that the worker is to drop.
	Forget [][32]byte
}

// listing has no names where the worker already has the bundle.
type listing struct {
	Digest [32]byte
	Names  []string
	Sizes  []int
}

type response struct {
	// Body is CBOR, which decodes several times faster than JSON.
	Body  []byte
	Error string
}

// decoder takes all that a worker can encode; MaxResponse is the limit.
var decoder, _ = cbor.DecOptions{
	DefaultMapType: reflect.TypeFor[map[string]any](), UTF8: cbor.UTF8DecodeInvalid,
	MaxNestedLevels: math.MaxUint16, MaxArrayElements: math.MaxInt32, MaxMapPairs: math.MaxInt32,
}.DecMode()

// receive reads the request's bundles into those that a worker holds, and returns them.
func (req request) receive(in io.Reader, held map[[32]byte]*Bundle) (bundles []*Bundle, _ error) {
	for _, digest := range req.Forget {
		delete(held, digest)
	}
	for _, listed := range req.Bundles {
		if held[listed.Digest] == nil {
			held[listed.Digest] = &Bundle{Files: map[string][]byte{}}
		}
		bundle := held[listed.Digest]
		for i, name := range listed.Names {
			bundle.Files[name] = make([]byte, listed.Sizes[i])
			if _, err := io.ReadFull(in, bundle.Files[name]); err != nil {
				return nil, err
			}
		}
		bundles = append(bundles, bundle)
	}
	return bundles, nil
}
