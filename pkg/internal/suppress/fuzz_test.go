package suppress

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatrial-dev/seatrial/pkg/internal/model"
)

var spellings = map[string][3]string{
	" a-b the reason":                      {"a-b", "", "the reason"},
	" a, b expires=2027-03-31 the reason":  {"a,b", "2027-03-31", "the reason"},
	" a expires=2027-03-31: reason */ -}}": {"a", "2027-03-31", "reason"},
	" a -- the reason\r":                   {"a", "", "the reason"},
	" a":                                   {"a", "", ""},
	"":                                     {},
}

func TestParse(t *testing.T) {
	for text, want := range spellings {
		got := parse(text, model.Place{})
		assert.Equal(t, want, [3]string{strings.Join(got.Rules, ","), got.Expires, got.Reason}, text)
	}
}

func FuzzParse(f *testing.F) {
	for text := range spellings {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		line, _, _ := strings.Cut(text, "\n")
		got := parse(line, model.Place{})
		for _, part := range append(got.Rules, got.Expires, got.Reason) {
			require.Contains(t, line, part)
		}
	})
}
