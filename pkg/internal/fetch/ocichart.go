package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"helm.sh/helm/v3/pkg/registry"
	"oras.land/oras-go/v2/errdef"
	"oras.land/oras-go/v2/registry/remote"
)

func (c *Client) resolveInRegistry(ctx context.Context, chart Chart) (resolution, error) {
	repository, err := c.openRepository(chart.Repository + "/" + chart.Name)
	if err != nil {
		return resolution{}, err
	}
	if chart.Digest != "" {
		return c.resolveChartLayer(ctx, repository, chart.Digest)
	}
	if chart.Version != "" && !isRange(chart.Version) {
		// Asking for the tag saves listing them all. Only a version can have another spelling.
		found, err := c.resolveChartLayer(ctx, repository, chart.Version)
		if !errors.Is(err, errdef.ErrNotFound) || !isVersion(chart.Version) {
			return found, err
		}
	}
	versions, err := c.listVersions(ctx, repository)
	if err != nil {
		return resolution{}, err
	}
	version, ok := pick(versions, chart.Version)
	if !ok {
		return resolution{}, fmt.Errorf("%s has no such version", display(chart.Repository))
	}
	return c.resolveChartLayer(ctx, repository, version)
}

func (c *Client) resolveChartLayer(ctx context.Context, repository *remote.Repository, ref string) (resolution, error) {
	found, err := c.resolveLayer(ctx, repository, tagOfVersion(ref), registry.ChartLayerMediaType, registry.LegacyChartLayerMediaType)
	if isVersion(ref) {
		found.id = ref // a range and a pin then share one cache entry
	}
	return found, err
}

// pullListed gets a chart that an HTTP index lists under an oci:// URL.
func (c *Client) pullListed(ctx context.Context, address, version string) ([]byte, error) {
	repository, err := c.openRepository(address)
	if err != nil {
		return nil, err
	}
	found, err := c.resolveChartLayer(ctx, repository, cmp.Or(repository.Reference.Reference, version))
	if err != nil {
		return nil, err
	}
	return found.download(ctx)
}
