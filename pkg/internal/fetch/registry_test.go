package fetch

import (
	"encoding/base64"
	"fmt"
	"io"
	"log"
	"net/http"
	"testing"

	testregistry "github.com/google/go-containerregistry/pkg/registry"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"helm.sh/helm/v3/pkg/registry"
	"oras.land/oras-go/v2"
	"oras.land/oras-go/v2/registry/remote"
)

const fluxLayer = "application/vnd.cncf.flux.content.v1.tar+gzip"

func newRegistry() http.Handler {
	return testregistry.New(testregistry.Logger(log.New(io.Discard, "", 0)))
}

// pushChart does what `helm push` does, and returns the manifest's digest.
func pushChart(t *testing.T, s *server, version string) string {
	helm, err := registry.NewClient(registry.ClientOptPlainHTTP())
	require.NoError(t, err)
	pushed, err := helm.Push(packaged(version), s.host+"/charts/app:"+version)
	require.NoError(t, err)
	return pushed.Manifest.Digest
}

// pushArtifact pushes one layer for each media type, holding a file "id" of the content and that type.
func pushArtifact(t *testing.T, s *server, tag, content string, mediaTypes ...string) string {
	repository, err := remote.NewRepository(s.host + "/config")
	require.NoError(t, err)
	repository.PlainHTTP = true
	var layers []ocispec.Descriptor
	for _, mediaType := range mediaTypes {
		layer, err := oras.PushBytes(t.Context(), repository, mediaType, tgz("id", content+" "+mediaType))
		require.NoError(t, err)
		layers = append(layers, layer)
	}
	pushed, err := oras.PackManifest(t.Context(), repository, oras.PackManifestVersion1_0, "application/vnd.cncf.flux.config.v1+json", oras.PackManifestOptions{Layers: layers})
	require.NoError(t, err)
	require.NoError(t, repository.Tag(t.Context(), pushed, tag))
	return pushed.Digest.String()
}

func idOf(files map[string][]byte, err error) string {
	if err != nil {
		return err.Error()
	}
	return string(files["id"])
}

func login(host string) string {
	return fmt.Sprintf(`{"auths": {%q: {"auth": %q}}}`, host, base64.StdEncoding.EncodeToString([]byte("me:hunter2")))
}

func TestRegistryChart(t *testing.T) {
	isolate(t)
	s := serve(t, newRegistry())
	digest := pushChart(t, s, "1.0.0")
	pushChart(t, s, "1.1.0+up1")
	pushChart(t, s, "v2.0.0")
	repository, options := "oci://"+s.host+"/charts", Options{Store: newStore(t)}
	check := func(c *Client, versions map[string]string) {
		for version, want := range versions {
			assert.Equal(t, want, versionOf(t, c, Chart{Repository: repository, Name: "app", Version: version}), version)
		}
	}
	pins := map[string]string{"1.0.0": "1.0.0", "1.1.0+up1": "1.1.0+up1", "1.1.0_up1": "1.1.0+up1", "2.0.0": "v2.0.0", "9.9.9@" + digest: "1.0.0"}

	s.reset(nil)
	c := newClient(options)
	check(c, pins)
	check(c, map[string]string{
		"": "v2.0.0", "1.x": "1.1.0+up1",
		"3.0.0":  "chart app 3.0.0: " + repository + " has no such version",
		"latest": "chart app latest: the server answered 404 Not Found",
		"../x":   "chart app ../x: not a valid tag, digest or semver range",
	})
	assert.Equal(t, 1, s.count("/tags/"))

	s.reset(nil)
	check(later(options), pins)
	assert.Zero(t, s.count(""))

	s.reset(every("index", body([]byte("entries: {app: [{version: 1.0.0, urls: ['"+repository+"/app:1.0.0']}]}"))))
	assert.Equal(t, "1.0.0", versionOf(t, c, Chart{Repository: s.URL, Name: "app"}), "an index may list a chart in a registry")
}

func TestRegistryFaults(t *testing.T) {
	isolate(t)
	s := serve(t, newRegistry())
	digest := pushChart(t, s, "1.0.0")
	altered := packaged("1.0.0")
	altered[20]++
	chart := Chart{Repository: "oci://" + s.host + "/charts", Name: "app", Version: "1.0.0", Digest: digest}
	for _, test := range []struct {
		fault fault
		want  string
	}{
		{first(2, "/manifests/", status(429)), "1.0.0"},
		{first(1, "/blobs/", truncated), "1.0.0"},
		{every("/manifests/", status(429)), "chart app 1.0.0: the server answered 429 Too Many Requests"},
		{every("/blobs/", status(404)), "chart app 1.0.0: the server answered 404 Not Found"},
		{every("/blobs/", body(altered)), "chart app 1.0.0: the download does not match its digest"},
		{every("/manifests/", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", ocispec.MediaTypeImageManifest)
			w.Header().Set("Docker-Content-Digest", digest)
			fmt.Fprint(w, "{}")
		}), "chart app 1.0.0: the download does not match its digest"},
	} {
		s.reset(test.fault)
		assert.Equal(t, test.want, versionOf(t, newClient(Options{}), chart))
	}
}

func TestRegistryCredentials(t *testing.T) {
	for _, file := range []string{"registry.json", "config.json"} {
		home, contents := isolate(t), newRegistry()
		s, storage := serve(t, contents), serve(t, contents)
		pushChart(t, s, "1.0.0")
		s.reset(private(every("/blobs/", redirectTo(storage))))
		chart := Chart{Repository: "oci://" + s.host + "/charts", Name: "app"}
		assert.Equal(t, "chart app *: access denied; credentials are missing or wrong", versionOf(t, newClient(Options{}), chart))

		put(t, home, file, login(s.host))
		assert.Equal(t, storage.host+" is not an allowed host; see --allow-host", versionOf(t, newClient(Options{AllowedHosts: []string{s.host}}), chart))
		assert.Equal(t, "1.0.0", versionOf(t, newClient(Options{}), chart))
		storage.assertSawNoSecret(t)
	}
}

func TestRegistryTokenRealm(t *testing.T) {
	home := isolate(t)
	s, realm := serve(t, newRegistry()), serve(t, body([]byte(`{"token": "granted"}`)))
	pushChart(t, s, "1.0.0")
	put(t, home, "config.json", login(s.host))
	realm.reset(private(nil))
	s.reset(func(w http.ResponseWriter, r *http.Request) bool {
		if r.Header.Get("Authorization") == "Bearer granted" {
			return false
		}
		w.Header().Set("WWW-Authenticate", fmt.Sprintf(`Bearer realm=%q,service="test"`, realm.URL))
		w.WriteHeader(http.StatusUnauthorized)
		return true
	})
	chart := Chart{Repository: "oci://" + s.host + "/charts", Name: "app"}

	assert.Equal(t, realm.host+" is not an allowed host; see --allow-host", versionOf(t, newClient(Options{AllowedHosts: []string{s.host}}), chart))
	assert.Zero(t, realm.count(""))
	assert.Equal(t, "1.0.0", versionOf(t, newClient(Options{}), chart))
}

func TestPlainHTTPOnlyOnLoopback(t *testing.T) {
	isolate(t)
	for host, want := range map[string]bool{"localhost:5000": true, "127.0.0.1:5000": true, "registry.example": false, "localhost.example": false} {
		repository, err := newClient(Options{}).openRepository("oci://" + host + "/app")
		require.NoError(t, err)
		assert.Equal(t, want, repository.PlainHTTP, host)
	}
}

func TestArtifact(t *testing.T) {
	isolate(t)
	s := serve(t, newRegistry())
	digest := pushArtifact(t, s, "1.0.0", "one", fluxLayer, "other/layer")
	pushArtifact(t, s, "1.1.0-rc.1", "candidate", fluxLayer)
	pushArtifact(t, s, "1.2.0", "two", fluxLayer)
	pushArtifact(t, s, "latest", "old", fluxLayer)
	address, options := "oci://"+s.host+"/config", Options{Store: newStore(t)}
	get := func(c *Client, artifact Artifact) string {
		artifact.URL = address
		return idOf(c.Artifact(t.Context(), artifact))
	}

	c := newClient(options)
	for artifact, want := range map[Artifact]string{
		{}:                                       "old " + fluxLayer,
		{Tag: "1.0.0"}:                           "one " + fluxLayer,
		{Tag: "1.0.0", MediaType: "other/layer"}: "one other/layer",
		{Tag: "1.0.0", Semver: "1.x"}:            "two " + fluxLayer,
		{Semver: ">=1.0.0-0", SemverFilter: "rc"}: "candidate " + fluxLayer,
		{Semver: "1.x", Digest: digest}:           "one " + fluxLayer,
		{Semver: "2.x"}:                           "artifact " + address + " 2.x: no tag is in the range",
		{MediaType: "a/b"}:                        "artifact " + address + " latest: it has no layer of type a/b",
	} {
		assert.Equal(t, want, get(c, artifact))
	}
	assert.Contains(t, versionOf(t, c, Chart{Repository: "oci://" + s.host, Name: "config"}), "it has no layer of type "+registry.ChartLayerMediaType)

	pushArtifact(t, s, "latest", "new", fluxLayer)
	s.reset(nil)
	assert.Equal(t, "one "+fluxLayer, get(later(options), Artifact{Digest: digest}))
	assert.Equal(t, "old "+fluxLayer, get(later(Options{Store: options.Store, Offline: true}), Artifact{}))
	assert.Zero(t, s.count(""))
	assert.Equal(t, "new "+fluxLayer, get(later(options), Artifact{}))
}
