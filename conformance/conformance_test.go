//go:build conformance

package conformance

import (
	"cmp"
	"os"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestObserve needs no seatrial binary, so it can fill CONFORMANCE_OBSERVED alone.
func TestObserve(t *testing.T) {
	cases, seen := observed(t)
	faults := 0
	for _, c := range cases {
		t.Logf("%s: %s", c.Name, seen[c.key()])
		if seen[c.key()].Fault != "" {
			faults++
		}
	}
	t.Logf("%d cases: %d with a fault, %d clean", len(cases), faults, len(cases)-faults)
}

func TestVerdicts(t *testing.T) {
	binary := os.Getenv("SEATRIAL")
	require.NotEmpty(t, binary, "SEATRIAL must be the absolute path of the binary under test")

	cases, seen := observed(t)
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			alarms, err := lint(t.Context(), binary, t.TempDir(), c)
			require.NoError(t, err)

			happened := seen[c.key()]
			if (len(alarms) > 0) != (happened.Fault != "") {
				t.Errorf("seatrial and the control plane disagree\nobserved: %s\nseatrial: %q\n%s", happened, alarms, c)
			}
		})
	}
}

func TestGeneratorIsSeeded(t *testing.T) {
	keys := func(seed uint64) (keys []string) {
		for _, c := range generate(seed) {
			keys = append(keys, c.key())
		}
		return keys
	}
	assert.Equal(t, keys(1), keys(1))
	assert.NotEqual(t, keys(1), keys(2))
	assert.GreaterOrEqual(t, len(slices.Compact(slices.Sorted(slices.Values(keys(1))))), 200)
}

var shared struct {
	once  sync.Once
	cases []chartCase
	seen  map[string]observation
}

// observed returns the selected cases and what happened to each, by key.
func observed(t *testing.T) ([]chartCase, map[string]observation) {
	t.Helper()
	shared.once.Do(func() {
		cases := selectedCases(t)
		book, err := openRecord(os.Getenv("CONFORMANCE_OBSERVED"))
		require.NoError(t, err)
		require.NoError(t, observeAll(t.Context(), t.TempDir(), book.lacking(cases), book))
		shared.cases, shared.seen = cases, book.seen
	})
	require.NotNil(t, shared.seen, "the cases could not be observed")
	return shared.cases, shared.seen
}

func selectedCases(t *testing.T) []chartCase {
	t.Helper()
	seed, err := strconv.ParseUint(cmp.Or(os.Getenv("CONFORMANCE_SEED"), "1"), 10, 64)
	require.NoError(t, err, "CONFORMANCE_SEED")
	filter, err := regexp.Compile(os.Getenv("CONFORMANCE_CASES"))
	require.NoError(t, err, "CONFORMANCE_CASES")
	cases, err := fixtures("../fixtures/charts")
	require.NoError(t, err)

	cases = slices.DeleteFunc(append(cases, generate(seed)...), func(c chartCase) bool { return !filter.MatchString(c.Name) })
	require.NotEmpty(t, cases, "CONFORMANCE_CASES matches no case")
	return cases
}
