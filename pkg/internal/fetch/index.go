package fetch

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"go.yaml.in/yaml/v2"
	"helm.sh/helm/v3/pkg/registry"
	"helm.sh/helm/v3/pkg/repo"
)

// An index is an HTTP chart repository. It keeps three fields of each release where Helm's own
// loader keeps and validates them all, in files that reach tens of megabytes.
type index struct {
	Entries map[string][]release

	base   *url.URL // without credentials
	client *http.Client
}

type release struct {
	Version string
	Digest  string
	URLs    []string
}

func (c *Client) resolveInIndex(ctx context.Context, chart Chart) (resolution, error) {
	listed, err := c.indexes.do(ctx, chart.Repository, func() (*index, error) { return c.loadIndex(ctx, chart.Repository) })
	if err != nil {
		return resolution{}, fmt.Errorf("index of %s: %w", display(chart.Repository), err)
	}
	releases := listed.Entries[chart.Name]
	if len(releases) == 0 {
		return resolution{}, fmt.Errorf("%s has no such chart", display(chart.Repository))
	}
	versions := make([]string, len(releases))
	for i, release := range releases {
		versions[i] = release.Version
		if chart.Digest != "" && sameDigest(release.Digest, chart.Digest) {
			chart.Version = release.Version
		}
	}
	version, ok := pick(versions, chart.Version)
	if !ok {
		return resolution{}, fmt.Errorf("%s has no such version", display(chart.Repository))
	}
	chosen := releases[slices.Index(versions, version)]
	chosen.Digest = cmp.Or(chart.Digest, chosen.Digest)
	return resolution{
		id:       cmp.Or(chart.Digest, version),
		download: func(ctx context.Context) ([]byte, error) { return c.downloadRelease(ctx, listed, chosen) },
	}, nil
}

func (c *Client) loadIndex(ctx context.Context, address string) (*index, error) {
	base, err := url.Parse(address)
	if err != nil || base.Hostname() == "" {
		return nil, errors.New("the URL is not valid")
	}
	client, err := c.repositoryClient(address, base)
	if err != nil {
		return nil, err
	}
	base.User = nil
	data, err := read(ctx, client, base.JoinPath("index.yaml").String())
	if err != nil {
		return nil, err
	}
	unmarshal := yaml.Unmarshal
	if json.Valid(data) {
		unmarshal = json.Unmarshal
	}
	listed := &index{base: base, client: client}
	if unmarshal(data, listed) != nil || listed.Entries == nil {
		return nil, errors.New("not a Helm repository index")
	}
	return listed, nil
}

func (c *Client) downloadRelease(ctx context.Context, listed *index, chosen release) ([]byte, error) {
	if len(chosen.URLs) == 0 {
		return nil, errors.New("the index gives no URL for it")
	}
	address := chosen.URLs[0]
	if strings.HasPrefix(address, "//") {
		// Helm would carry the repository's query, which may be a token, to this other host.
		address = listed.base.Scheme + ":" + address
	}
	address, err := repo.ResolveReferenceURL(listed.base.String(), address)
	if err != nil {
		return nil, errors.New("the index gives an invalid URL for it")
	}
	var data []byte
	if registry.IsOCI(address) {
		data, err = c.pullListed(ctx, address, chosen.Version)
	} else {
		data, err = read(ctx, listed.client, address)
	}
	if err != nil {
		return nil, err
	}
	if sum := sha256.Sum256(data); chosen.Digest != "" && !sameDigest(chosen.Digest, hex.EncodeToString(sum[:])) {
		return nil, errDigest
	}
	// A login page must not be cached for good as the chart.
	if !bytes.HasPrefix(data, []byte("\x1f\x8b")) {
		return nil, errors.New("the download is not a gzip archive")
	}
	return data, nil
}

func sameDigest(a, b string) bool {
	return strings.EqualFold(strings.TrimPrefix(a, "sha256:"), strings.TrimPrefix(b, "sha256:"))
}
