package kustomize

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/seatrial-dev/seatrial/pkg/internal/fetch"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/tree"
)

var remotePrefix = regexp.MustCompile(`^(git::)?([a-z+]+://|\w+@[\w.-]+[:/]|github\.com[:/])`)

func isRemote(entry string) bool { return remotePrefix.MatchString(entry) }

// hostAndRepository matches a URL up to the end of its repository, which kustomize takes to be at
// "//", after ".git", or else after two segments.
var hostAndRepository = []*regexp.Regexp{
	regexp.MustCompile(`^(.*?[^:/])//(.*)$`),
	regexp.MustCompile(`^(.*?\.git)(?:/(.*))?$`),
	regexp.MustCompile(`^((?:[a-z+]+://[^/]+/|[^/:]+[:/])[^/]+/[^/]+)(?:/(.*))?$`),
}

// splitRemote takes a remote base apart. ok is false for the URL of a single file.
func splitRemote(entry string) (repository fetch.Git, dir string, ok bool) {
	address, query, _ := strings.Cut(strings.TrimPrefix(entry, "git::"), "?")
	parameters, _ := url.ParseQuery(query)
	repository.Revision = cmp.Or(parameters.Get("ref"), parameters.Get("version"))
	if strings.HasPrefix(address, "github.com") {
		address = "https://github.com/" + address[len("github.com")+1:]
	}
	for i, pattern := range hostAndRepository {
		isFile := tree.IsYAML(address) || path.Ext(address) == ".json"
		if match := pattern.FindStringSubmatch(address); match != nil && (i < 2 || !isFile || repository.Revision != "") {
			repository.URL = match[1]
			return repository, tree.Clamp(".", match[2]), true
		}
	}
	return fetch.Git{URL: entry}, "", false
}

// addRemote fetches a base and mounts it in the bundle, so that kustomize itself fetches nothing.
func (c *collector) addRemote(from folder, entry string) (string, bool) {
	if !c.online {
		return "", false
	}
	repository, dir, isGit := splitRemote(entry)
	if !isGit {
		dir = "remote.yaml"
	}
	t, err := c.bases.Get(repository, func() (*tree.Tree, error) {
		if isGit {
			files, err := c.Fetch.Git(c.ctx, repository)
			return tree.FromMemory(files), err
		}
		data, err := c.Fetch.File(c.ctx, entry)
		return tree.FromMemory(map[string][]byte{dir: data}), err
	})
	if err == nil {
		if dir, err = t.Resolve(dir); err != nil {
			err = fmt.Errorf("the path of remote base %s %w", fetch.Redact(entry), err)
		}
	}
	if err != nil {
		c.Unseen = cmp.Or(c.Unseen, err.Error())
		return "", false
	}
	return c.addTarget(from, folder{t, fmt.Sprintf("remote-%d", len(c.files)+c.visits), dir}, fetch.Redact(entry), model.Place{})
}

// addRemoteData fetches a patch, or a generator's file.
func (c *collector) addRemoteData(from folder, url string) (string, bool) {
	if !c.online {
		return "", false
	}
	data, err := c.Fetch.File(c.ctx, url)
	if err != nil {
		c.Unseen = cmp.Or(c.Unseen, err.Error())
		return "", false
	}
	inBundle := fmt.Sprintf("remote-%d", len(c.files)+c.visits)
	c.addFile(inBundle+"-data", data)
	return from.reference(inBundle + "-data"), true
}
