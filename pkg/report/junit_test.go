package report

import (
	"encoding/xml"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestJUnit(t *testing.T) {
	out := write(t, sample(), "junit", Options{})
	for _, want := range []string{
		`<testsuites name="seatrial" tests="5" failures="1" errors="0">`,
		`<testsuite name="findings" tests="2" failures="1" errors="0" skipped="0">`,
		`classname="hook-delete-race" file="chart/templates/store.yaml" line="9">`,
		`<failure message="ClusterSecretStore/main may be looked up before its CRD is served" type="error">`,
		`<system-out>note[floating-pin]: the version floats`,
		`<testsuite name="units" tests="3" failures="0" errors="0" skipped="2">`,
		`<testcase name="HelmRelease/apps/db" classname="units.east">`,
		`<skipped message="skipped: the chart is not cached">`,
	} {
		assert.Contains(t, out, want)
	}
}

func TestJUnitTextStaysText(t *testing.T) {
	const text = `"]]></failure><testcase/>&`
	var got junitSuites
	require.NoError(t, xml.Unmarshal([]byte(write(t, filledWith(text), "junit", Options{})), &got))
	require.Len(t, got.Suites[0].Cases, 1)
	assert.Equal(t, text, got.Suites[0].Cases[0].Failure.Message)
}
