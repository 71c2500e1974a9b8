package deploy

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/tree"
)

// Identity holds the URLs under which a cluster knows the repository that is being linted.
type Identity struct {
	// branches maps each such URL to the branch that the work tree stands for, or "".
	branches map[string]string
	// Stated is set when the repository tells which source bootstrapping makes.
	Stated bool
}

// Claim is a path that something wants from a repository.
type Claim struct{ URL, Path string }

var (
	urlScheme = regexp.MustCompile(`^([a-z+]+://)?([^/@]+@)?`)
	urlPort   = regexp.MustCompile(`^([^/:]+):(\d+/)?`)
)

// normalize gives the ssh and https forms of a URL one spelling.
func normalize(url string) string {
	url = urlPort.ReplaceAllString(urlScheme.ReplaceAllString(strings.ToLower(url), ""), "$1/")
	return strings.TrimSuffix(strings.TrimSuffix(url, "/"), ".git")
}

// Add records a URL of the repository.
func (id *Identity) Add(url, branch string) {
	if id.branches == nil {
		id.branches = map[string]string{}
	}
	id.branches[normalize(url)] = strings.TrimPrefix(branch, "refs/heads/")
}

// Declared reports whether any URL is known to be the repository's.
func (id *Identity) Declared() bool { return len(id.branches) > 0 }

// Learn settles on a URL, if none is known yet: the one from which most is wanted that exists here.
// Where the clone has remotes the URL must have the name of one, as a fork has.
func (e *Env) Learn(claims []Claim) {
	votes := map[string]int{}
	for _, claim := range claims {
		url, wanted := normalize(claim.URL), tree.Clamp(e.Root, claim.Path)
		named := len(e.Remotes) == 0 || slices.ContainsFunc(e.Remotes, func(remote string) bool { return path.Base(normalize(remote)) == path.Base(url) })
		if _, err := e.Repo.Resolve(wanted); err == nil && wanted != e.Root && (named || document.IsUnknown(url)) {
			votes[url]++
		}
	}
	best := ""
	for _, url := range slices.Sorted(maps.Keys(votes)) {
		if votes[url] > votes[best] {
			best = url
		}
	}
	if best != "" && !e.Identity.Declared() {
		e.Identity.Add(best, "")
	}
}

// Own returns the directory of the repository that a source stands for. name is that of a Flux
// source, and wanted a path that is wanted from it.
func (e *Env) Own(name, url, branch, wanted string) (root string, own bool) {
	url, branch = normalize(url), strings.TrimPrefix(branch, "refs/heads/")
	for _, source := range e.Config.Sources {
		if source.Name != "" && source.Name == name || source.URL != "" && normalize(source.URL) == url {
			return path.Clean(source.Path), !source.External
		}
	}
	ownBranch, own := e.Identity.branches[url]
	own = own || slices.ContainsFunc(e.Remotes, func(remote string) bool { return normalize(remote) == url })
	// Another branch is another tree, unless nothing says which branch this is and the path is here.
	switch _, err := e.Repo.Resolve(tree.Clamp(e.Root, wanted)); {
	case !own || branch == "" || branch == "HEAD" || branch == ownBranch || document.IsUnknown(branch):
	case ownBranch != "":
		own = false
	case branch != "main" && branch != "master":
		own = err == nil && tree.Clamp(e.Root, wanted) != e.Root
	}
	return e.Root, own
}
