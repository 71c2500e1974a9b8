package fetch

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"strings"

	"helm.sh/helm/v3/pkg/cli"
	"helm.sh/helm/v3/pkg/repo"
	"k8s.io/client-go/transport"
)

// helmRepositories is what the user has set up with `helm repo add`.
type helmRepositories []*repo.Entry

func loadHelmRepositories() (helmRepositories, error) {
	file, err := repo.LoadFile(cli.New().RepositoryConfig)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("the Helm repositories file cannot be read")
	}
	return file.Repositories, nil
}

// repositoryURL expands an alias, and returns anything else as it is.
func (c *Client) repositoryURL(repository string) (string, error) {
	alias, ok := strings.CutPrefix(repository, "@")
	if !ok {
		alias, ok = strings.CutPrefix(repository, "alias:")
	}
	if !ok {
		return repository, nil
	}
	entries, err := c.repositories()
	if err != nil {
		return "", err
	}
	for _, entry := range entries {
		if entry != nil && entry.Name == alias {
			return entry.URL, nil
		}
	}
	return "", fmt.Errorf("no Helm repository is named %q; add it with helm repo add", alias)
}

// repositoryClient returns a client that shows the repository's credentials to its own origin and no other.
func (c *Client) repositoryClient(address string, base *url.URL) (*http.Client, error) {
	entries, err := c.repositories()
	if err != nil {
		return nil, err
	}
	settings := &repo.Entry{}
	for _, entry := range entries {
		if entry != nil && strings.TrimRight(entry.URL, "/") == address {
			settings = entry
			break
		}
	}
	user := base.User
	if user == nil && settings.Username != "" {
		user = url.UserPassword(settings.Username, settings.Password)
	}

	own := c.network.transport
	if settings.InsecureSkipTLSverify || cmp.Or(settings.CAFile, settings.CertFile) != "" {
		own = own.Clone()
		config := transport.TLSConfig{CertFile: settings.CertFile, KeyFile: settings.KeyFile, Insecure: settings.InsecureSkipTLSverify}
		if !config.Insecure {
			config.CAFile = settings.CAFile // client-go refuses the two together; Helm does not
		}
		if own.TLSClientConfig, err = transport.TLSConfigFor(&transport.Config{TLS: config}); err != nil {
			return nil, fmt.Errorf("the TLS files of Helm repository %q cannot be loaded", settings.Name)
		}
	}
	return c.network.client(func(request *http.Request) (*http.Response, error) {
		if !sameOrigin(request.URL, base) {
			return c.network.send(c.network.transport, request)
		}
		if user != nil {
			request = request.Clone(request.Context())
			password, _ := user.Password()
			request.SetBasicAuth(user.Username(), password)
		}
		return c.network.send(own, request)
	}), nil
}
