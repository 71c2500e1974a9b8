package fetch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"helm.sh/helm/v3/pkg/cli"
	"oras.land/oras-go/v2/content"
	"oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/credentials"

	"github.com/seatrial-dev/seatrial/pkg/internal/archive"
)

const (
	maxTags     = 100_000
	maxTagPages = 1000
)

// registryClient is put together as Helm's registry client is, from the same library and credential files.
// Helm's own takes no context and pulls nothing but charts.
func (n *network) registryClient() *auth.Client {
	options := credentials.StoreOptions{DetectDefaultNativeStore: true}
	var stores []credentials.Store
	if helm, err := credentials.NewStore(cli.New().RegistryConfig, options); err == nil {
		stores = append(stores, helm)
	}
	if docker, err := credentials.NewStoreFromDocker(options); err == nil {
		stores = append(stores, docker)
	}
	return &auth.Client{
		Cache: auth.NewCache(),
		Client: n.client(func(request *http.Request) (*http.Response, error) {
			if request.URL.Scheme == "http" && !isLoopback(request.URL) {
				return nil, fmt.Errorf("refused plain HTTP to %s", request.URL.Host)
			}
			return n.send(n.transport, request)
		}),
		Credential: func(ctx context.Context, host string) (auth.Credential, error) {
			ctx, cancel := context.WithTimeout(ctx, answerTimeout)
			defer cancel()
			for _, store := range stores {
				// A broken credential helper must not cost the public charts.
				if found, err := credentials.Credential(store)(ctx, host); err == nil && found != auth.EmptyCredential {
					return found, nil
				}
			}
			return auth.EmptyCredential, nil
		},
	}
}

func (c *Client) openRepository(address string) (*remote.Repository, error) {
	repository, err := remote.NewRepository(strings.TrimPrefix(address, "oci://"))
	if err != nil {
		return nil, fmt.Errorf("%s is not a valid OCI repository", display(address))
	}
	repository.Client = c.registries()
	repository.PlainHTTP = isLoopback(&url.URL{Host: repository.Reference.Registry})
	return repository, nil
}

// listVersions returns the repository's tags, with "+" restored in those that are versions.
func (c *Client) listVersions(ctx context.Context, repository *remote.Repository) ([]string, error) {
	return c.tags.do(ctx, repository.Reference.String(), func() ([]string, error) {
		var versions []string
		pages := 0
		err := repository.Tags(ctx, "", func(page []string) error {
			for _, tag := range page {
				versions = append(versions, versionOfTag(tag))
			}
			if pages++; pages > maxTagPages || len(versions) > maxTags {
				return fmt.Errorf("the tag list is over the limit of %d tags or %d pages", maxTags, maxTagPages)
			}
			return nil
		})
		return versions, err
	})
}

type manifest struct {
	digest string
	layers []ocispec.Descriptor
}

func (c *Client) manifest(ctx context.Context, repository *remote.Repository, ref string) (manifest, error) {
	return c.manifests.do(ctx, repository.Reference.String()+" "+ref, func() (manifest, error) {
		// The library would read a ref with a slash as the name of a repository.
		reference := repository.Reference
		reference.Reference = ref
		if ref == "" || reference.ValidateReference() != nil {
			return manifest{}, errors.New("not a valid tag, digest or semver range")
		}
		descriptor, body, err := repository.FetchReference(ctx, ref)
		if err != nil {
			return manifest{}, err
		}
		defer body.Close()
		data, err := content.ReadAll(body, descriptor)
		if err != nil {
			return manifest{}, err
		}
		var parsed ocispec.Manifest
		if json.Unmarshal(data, &parsed) != nil {
			return manifest{}, errors.New("the manifest is not valid")
		}
		return manifest{digest: descriptor.Digest.String(), layers: parsed.Layers}, nil
	})
}

// resolveLayer finds the first layer with one of the media types, or the very first if none is given.
func (c *Client) resolveLayer(ctx context.Context, repository *remote.Repository, ref string, mediaTypes ...string) (resolution, error) {
	found, err := c.manifest(ctx, repository, ref)
	if err != nil {
		return resolution{}, err
	}
	for _, layer := range found.layers {
		if len(mediaTypes) > 0 && !slices.Contains(mediaTypes, layer.MediaType) {
			continue
		}
		if layer.Size > archive.MaxCompressedBytes {
			return resolution{}, errTooLarge
		}
		return resolution{found.digest, func(ctx context.Context) ([]byte, error) {
			return content.FetchAll(ctx, repository.Blobs(), layer)
		}}, nil
	}
	if len(mediaTypes) > 0 {
		return resolution{}, fmt.Errorf("it has no layer of type %s", mediaTypes[0])
	}
	return resolution{}, errors.New("it has no layers")
}
