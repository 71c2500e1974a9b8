package fetch

import (
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// Git refers to a revision of a git repository. As in a Flux GitRepository, Commit wins over Name,
// then come Semver, Tag and Branch. Revision is last; with nothing set, the remote's HEAD is used.
type Git struct {
	URL    string
	Branch string
	Tag    string
	Semver string
	// Name is a full ref, such as refs/pull/1/head.
	Name   string
	Commit string
	// Revision is in the style of Argo CD and kustomize: a branch, a tag, a commit, HEAD or a range of tags.
	Revision string
}

var (
	fullCommit  = regexp.MustCompile(`^[0-9a-fA-F]{40}$`)
	shortCommit = regexp.MustCompile(`^[0-9a-fA-F]{7,40}$`)

	errNoRevision = errors.New("the repository has no such revision")
)

// Git returns the files of the revision, by their slash-separated paths. Symbolic links that stay
// inside the repository are resolved; other links and submodules are left out.
func (c *Client) Git(ctx context.Context, git Git) (map[string][]byte, error) {
	kind, value := git.selector()
	r := request{
		label:  fmt.Sprintf("git repository %s at %s", displayGit(git.URL), value),
		source: "git " + git.URL,
		ref:    kind + " " + value,
		sought: "the cache",
	}
	pinned := (kind == "commit" || kind == "revision") && fullCommit.MatchString(value)
	if pinned {
		r.ref, r.fixed = strings.ToLower(value), true
	}
	return c.getFiles(ctx, r, func(ctx context.Context) (resolution, error) {
		origin, err := parseGitURL(git.URL)
		if err != nil {
			return resolution{}, err
		}
		listed, err := c.remotes.do(ctx, git.URL, func() (advertisement, error) { return c.network.listRefs(ctx, origin) })
		if err != nil {
			return resolution{}, err
		}
		commit, ok := r.ref, true
		if !pinned {
			commit, ok = listed.find(kind, value)
		}
		if !ok {
			return resolution{}, errNoRevision
		}
		return resolution{commit, func(ctx context.Context) ([]byte, error) {
			files, err := c.network.fetchCommit(ctx, listed.origin, commit)
			if err != nil {
				return nil, err
			}
			var encoded bytes.Buffer
			err = gob.NewEncoder(&encoded).Encode(files)
			return encoded.Bytes(), err
		}}, nil
	}, func(data []byte) (files map[string][]byte, err error) {
		err = gob.NewDecoder(bytes.NewReader(data)).Decode(&files)
		return files, err
	})
}

func (g Git) selector() (kind, value string) {
	switch {
	case g.Commit != "":
		return "commit", g.Commit
	case g.Name != "":
		return "name", g.Name
	case g.Semver != "":
		return "semver", g.Semver
	case g.Tag != "":
		return "tag", g.Tag
	case g.Branch != "":
		return "branch", g.Branch
	}
	return "revision", cmp.Or(g.Revision, "HEAD")
}

// An advertisement is what a remote lists: the commit of each ref.
type advertisement struct {
	origin  gitURL // after redirects
	commits map[string]string
}

// find returns a commit, abbreviated if it was asked for so. Refs are looked up here and only
// hexadecimal goes on to git, so no ref can act as an option or a refspec.
func (a advertisement) find(kind, value string) (string, bool) {
	branch, tag := a.commits["refs/heads/"+value], a.commits["refs/tags/"+value]
	var commit string
	switch kind {
	case "commit":
		commit = abbreviated(value)
	case "name":
		commit = a.commits[strings.TrimSuffix(value, "^{}")]
	case "semver":
		commit = a.highestTag(value)
	case "tag":
		commit = tag
	case "branch":
		commit = branch
	default:
		commit = cmp.Or(a.commits[value], a.commits["refs/"+value], tag, branch, abbreviated(value), a.highestTag(value))
	}
	return commit, commit != ""
}

func abbreviated(value string) string { return strings.ToLower(shortCommit.FindString(value)) }

func (a advertisement) highestTag(constraint string) string {
	var versions []string
	for ref := range a.commits {
		if tag, ok := strings.CutPrefix(ref, "refs/tags/"); ok && isVersion(tag) {
			versions = append(versions, tag)
		}
	}
	tag, ok := highest(versions, constraint)
	if !ok {
		return ""
	}
	return a.commits["refs/tags/"+tag]
}
