package fetch

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"helm.sh/helm/v3/pkg/registry"

	"github.com/seatrial-dev/seatrial/pkg/internal/cache"
)

// Chart refers to a packaged Helm chart.
type Chart struct {
	// Repository is an http(s):// URL, an oci:// URL without the chart's name, "@name" or "alias:name"
	// from the user's Helm repositories file, or "" to look in the mirrors only.
	Repository string
	Name       string
	// Version is a version, a semver range or an OCI tag. Empty means the highest stable version.
	Version string
	// Digest is that of the OCI manifest, or that of the archive in an HTTP repository.
	Digest string
}

// Chart returns the chart's .tgz.
func (c *Client) Chart(ctx context.Context, chart Chart) ([]byte, error) {
	c.used.Store(true)
	data, err := c.chart(ctx, chart)
	return data, publish(ctx, err)
}

func (c *Client) chart(ctx context.Context, chart Chart) ([]byte, error) {
	tag, digest, _ := strings.Cut(chart.Version, "@")
	chart.Version, chart.Digest = versionOfTag(strings.TrimSpace(tag)), cmp.Or(chart.Digest, digest)
	label := fmt.Sprintf("chart %s %s", chart.Name, cmp.Or(chart.Version, chart.Digest, "*"))

	// A file name says nothing about a digest, so only an exact version beside it can select one.
	if chart.Digest == "" || isVersion(chart.Version) {
		mirrors, err := c.mirrors()
		if err != nil {
			return nil, err
		}
		if file, ok := findMirrored(mirrors, chart.Name, chart.Version); ok {
			return c.contents.do(ctx, cache.KeyOf([]byte(file.dir), []byte(file.file)), file.read)
		}
	}

	address, err := c.repositoryURL(chart.Repository)
	if err != nil {
		return nil, explain(label, err)
	}
	chart.Repository = strings.TrimRight(address, "/")
	var resolve func(context.Context, Chart) (resolution, error)
	switch {
	case address == "":
		return nil, fmt.Errorf("%s is not in the mirror, and its repository is unknown", label)
	case registry.IsOCI(address):
		resolve = c.resolveInRegistry
	case strings.HasPrefix(address, "https://"), strings.HasPrefix(address, "http://"):
		resolve = c.resolveInIndex
	default:
		return nil, fmt.Errorf("%s is not in the mirror, and its repository is not an http, https or oci URL", label)
	}
	return c.get(ctx, request{
		label:  label,
		source: fmt.Sprintf("chart %q %q", chart.Repository, chart.Name),
		ref:    cmp.Or(chart.Digest, chart.Version, "*"),
		fixed:  chart.Digest != "" || isVersion(chart.Version),
		sought: "the mirror or the cache",
	}, func(ctx context.Context) (resolution, error) { return resolve(ctx, chart) })
}
