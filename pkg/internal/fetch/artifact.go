package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"oras.land/oras-go/v2/registry/remote"

	"github.com/seatrial-dev/seatrial/pkg/internal/archive"
)

// Artifact refers to an OCI artifact as a Flux OCIRepository does: Digest wins over Semver,
// which wins over Tag, which defaults to "latest".
type Artifact struct {
	URL    string
	Tag    string
	Semver string
	// SemverFilter is a regular expression for the tags that Semver may choose from.
	SemverFilter string
	Digest       string
	// MediaType selects the layer. Empty means the first.
	MediaType string
}

// Artifact returns the files in the artifact's layer, by their slash-separated paths.
func (c *Client) Artifact(ctx context.Context, artifact Artifact) (map[string][]byte, error) {
	if tag, digest, ok := strings.Cut(artifact.Tag, "@"); ok && artifact.Semver == "" {
		artifact.Tag, artifact.Digest = tag, cmp.Or(artifact.Digest, digest)
	}
	artifact.URL = strings.TrimRight(artifact.URL, "/")
	ref := cmp.Or(artifact.Digest, artifact.Semver, artifact.Tag, "latest")
	r := request{
		label:  fmt.Sprintf("artifact %s %s", display(artifact.URL), ref),
		source: fmt.Sprintf("artifact %q %q", artifact.URL, artifact.MediaType),
		ref:    ref,
		fixed:  artifact.Digest != "",
		sought: "the cache",
	}
	ranged := artifact.Digest == "" && artifact.Semver != ""
	if ranged {
		r.ref = fmt.Sprintf("semver %q %q", artifact.Semver, artifact.SemverFilter)
	}
	return c.getFiles(ctx, r, func(ctx context.Context) (resolution, error) {
		repository, err := c.openRepository(artifact.URL)
		if err == nil && ranged {
			ref, err = c.highestTag(ctx, repository, artifact)
		}
		if err != nil {
			return resolution{}, err
		}
		if artifact.MediaType == "" {
			return c.resolveLayer(ctx, repository, ref)
		}
		return c.resolveLayer(ctx, repository, ref, artifact.MediaType)
	}, archive.Unpack)
}

func (c *Client) highestTag(ctx context.Context, repository *remote.Repository, artifact Artifact) (string, error) {
	filter, err := regexp.Compile(artifact.SemverFilter)
	if err != nil {
		return "", errors.New("semverFilter is not a valid regular expression")
	}
	versions, err := c.listVersions(ctx, repository)
	if err != nil {
		return "", err
	}
	var candidates []string
	for _, version := range versions {
		if isVersion(version) && filter.MatchString(tagOfVersion(version)) {
			candidates = append(candidates, version)
		}
	}
	version, ok := highest(candidates, artifact.Semver)
	if !ok {
		return "", errors.New("no tag is in the range")
	}
	return tagOfVersion(version), nil
}
