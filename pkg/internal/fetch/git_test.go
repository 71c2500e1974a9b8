package fetch

import (
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/cgi"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type gitRepository struct {
	t       *testing.T
	dir     string
	backend http.Handler
}

// newGitRepository serves a repository at /repo, with one commit on main whose file "id" holds "one".
func newGitRepository(t *testing.T) gitRepository {
	program, err := exec.LookPath("git")
	require.NoError(t, err)
	root := t.TempDir()
	r := gitRepository{t, filepath.Join(root, "repo"), &cgi.Handler{
		Path: program, Args: []string{"http-backend"}, Stderr: io.Discard,
		Env: []string{"GIT_PROJECT_ROOT=" + root, "GIT_HTTP_EXPORT_ALL=1", "GIT_CONFIG_NOSYSTEM=1"},
	}}
	require.NoError(t, os.Mkdir(r.dir, 0o700))
	r.git("", "init", "--initial-branch=main")
	r.commit("one")
	return r
}

func (r gitRepository) git(stdin string, args ...string) string {
	command := exec.Command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
	command.Dir, command.Stdin = r.dir, strings.NewReader(stdin)
	command.Env = slices.DeleteFunc(os.Environ(), locatesRepository)
	output, err := command.CombinedOutput()
	require.NoError(r.t, err, string(output))
	return strings.TrimSpace(string(output))
}

func (r gitRepository) stage(mode, name, content string) {
	r.git("", "update-index", "--add", "--cacheinfo", mode, r.git(content, "hash-object", "-w", "--stdin"), name)
}

func (r gitRepository) commit(id string) string {
	r.stage("100644", "id", id)
	r.git("", "commit", "--message", id)
	return r.git("", "rev-parse", "HEAD")
}

func TestGitRefs(t *testing.T) {
	isolate(t)
	r := newGitRepository(t)
	r.git("", "tag", "--annotate", "--message=release", "v1.0.0")
	unnamed := r.commit("unnamed")
	r.commit("two")
	r.git("", "tag", "v1.1.0")
	r.git("", "branch", "stable")
	r.git("", "update-ref", "refs/pull/1/head", "HEAD")
	r.commit("tip")
	s := serve(t, r.backend)
	address := s.URL + "/repo"

	c := newClient(Options{})
	for git, want := range map[Git]string{
		{}:                                "tip",
		{Branch: "stable"}:                "two",
		{Branch: "main", Tag: "v1.0.0"}:   "one",
		{Tag: "v1.0.0", Semver: "1.x"}:    "two",
		{Name: "refs/pull/1/head"}:        "two",
		{Branch: "main", Commit: unnamed}: "unnamed",
		{Revision: "HEAD"}:                "tip",
		{Revision: "stable"}:              "two",
		{Revision: "v1.0.0"}:              "one",
		{Revision: "1.0.*"}:               "one",
		{Revision: unnamed[:8]}:           "unnamed",
	} {
		git.URL = address
		assert.Equal(t, want, idOf(c.Git(t.Context(), git)), "%+v", git)
	}
	for _, git := range []Git{{Branch: "v1.0.0"}, {Revision: "--all"}, {Commit: "--all"}, {Name: "+refs/*:refs/*"}, {Commit: strings.Repeat("1", 40)}} {
		git.URL = address
		_, value := git.selector()
		assert.Equal(t, fmt.Sprintf("git repository %s at %s: the repository has no such revision", address, value), idOf(c.Git(t.Context(), git)))
	}

	s.reset(nil)
	assert.Equal(t, "tip", idOf(c.Git(t.Context(), Git{URL: address, Branch: "main"})))
	assert.Zero(t, s.count(""), "the refs and the commit are already known")
}

func TestGitCache(t *testing.T) {
	isolate(t)
	r := newGitRepository(t)
	commit := r.git("", "rev-parse", "HEAD")
	s := serve(t, r.backend)
	online := Options{Store: newStore(t)}
	offline, branch := Options{Store: online.Store, Offline: true}, Git{URL: s.URL + "/repo", Branch: "main"}

	assert.Equal(t, "git repository "+branch.URL+" at main is not in the cache, and --offline is set", idOf(newClient(offline).Git(t.Context(), branch)))
	assert.Zero(t, s.count(""))
	require.Equal(t, "one", idOf(newClient(online).Git(t.Context(), branch)))

	r.commit("two")
	s.reset(nil)
	assert.Equal(t, "one", idOf(later(offline).Git(t.Context(), branch)))
	assert.Equal(t, "one", idOf(later(online).Git(t.Context(), Git{URL: branch.URL, Commit: commit})))
	assert.Zero(t, s.count(""))
	assert.Equal(t, "two", idOf(later(online).Git(t.Context(), branch)))
}

func TestGitTree(t *testing.T) {
	isolate(t)
	r := newGitRepository(t)
	r.stage("100644", ".gitattributes", "* export-ignore eol=crlf")
	r.stage("100755", "base/a ü", "a\n")
	for link, target := range map[string]string{
		"file": "base/a ü", "env/dir": "../base", "chain": "env/dir/../id", "base/up": "..",
		"loop": "loop", "dangling": "absent", "absolute": "/id", "outside": "../repo/id",
	} {
		r.stage("120000", link, target)
	}
	r.git("", "update-index", "--add", "--cacheinfo", "160000", strings.Repeat("1", 40), "submodule")
	r.commit("two")
	s := serve(t, r.backend)

	// As in a git hook, where the environment points at the user's repository.
	decoy := filepath.Join(t.TempDir(), "objects")
	t.Setenv("GIT_OBJECT_DIRECTORY", decoy)
	files, err := newClient(Options{}).Git(t.Context(), Git{URL: s.URL + "/repo"})
	require.NoError(t, err)
	assert.ElementsMatch(t, []string{".gitattributes", "id", "base/a ü", "file", "env/dir/a ü", "chain"}, slices.Collect(maps.Keys(files)))
	assert.Equal(t, "a\n", string(files["env/dir/a ü"]))
	assert.Equal(t, "two", string(files["chain"]))
	assert.NoDirExists(t, decoy)
}

func TestLinksCannotMultiplyATree(t *testing.T) {
	root := newDirectory(nil)
	for level := range 30 {
		for _, name := range []string{"a", "b"} {
			root.add(fmt.Sprintf("%d/%s", level, name), fmt.Appendf(nil, "../%d", level+1), true)
		}
	}
	_, err := root.flatten()
	assert.ErrorContains(t, err, "the file count is over the limit")
}

func TestGitFaults(t *testing.T) {
	isolate(t)
	s := serve(t, newGitRepository(t).backend)
	git := Git{URL: s.URL + "/repo"}
	prefix := "git repository " + git.URL + " at HEAD: "
	for _, test := range []struct {
		fault fault
		want  string
	}{
		{first(2, "", status(429)), "one"},
		{first(1, "upload-pack", truncated), "one"},
		{every("", status(503)), prefix + "the server answered 503 Service Unavailable"},
		{every("", status(404)), prefix + "the server has no such repository"},
		{private(nil), prefix + "access denied; credentials are missing or wrong"},
	} {
		s.reset(test.fault)
		assert.Equal(t, test.want, idOf(newClient(Options{}).Git(t.Context(), git)))
	}

	ctx, cancel := context.WithCancel(t.Context())
	s.reset(every("", func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	}))
	_, err := newClient(Options{}).Git(ctx, git)
	assert.ErrorIs(t, err, context.Canceled)

	s.Close()
	assert.Equal(t, s.host+" is unreachable: the connection failed", idOf(newClient(Options{}).Git(t.Context(), git)))
}

func TestGitCredentials(t *testing.T) {
	home := isolate(t)
	s := serve(t, newGitRepository(t).backend)
	s.reset(private(nil))
	put(t, home, "gitconfig", "[credential]\nhelper = store\n")

	assert.Equal(t, "one", idOf(newClient(Options{}).Git(t.Context(), Git{URL: "http://me:hunter2@" + s.host + "/repo"})))
	assert.NoFileExists(t, filepath.Join(home, ".git-credentials"))
	assert.NotContains(t, idOf(newClient(Options{}).Git(t.Context(), Git{URL: "http://me:hunter2@" + s.host + "/absent"})), "hunter2")

	put(t, home, ".git-credentials", "http://me:hunter2@"+s.host+"\n")
	assert.Equal(t, "one", idOf(newClient(Options{}).Git(t.Context(), Git{URL: s.URL + "/repo"})))
}

func TestGitRedirect(t *testing.T) {
	home := isolate(t)
	r := newGitRepository(t)
	s, moved := serve(t, r.backend), serve(t, r.backend)
	s.reset(every("", redirectTo(moved)))
	put(t, home, "gitconfig", fmt.Sprintf("[http %q]\nextraHeader = Authorization: Bearer hunter2\n", s.URL))
	git := Git{URL: "http://me:hunter2@" + s.host + "/repo"}

	assert.Equal(t, s.host+" is not an allowed host; see --allow-host", idOf(newClient(Options{AllowedHosts: []string{moved.host}}).Git(t.Context(), git)))
	assert.Equal(t, moved.host+" is not an allowed host; see --allow-host", idOf(newClient(Options{AllowedHosts: []string{s.host}}).Git(t.Context(), git)))
	assert.Zero(t, moved.count(""))

	assert.Equal(t, "one", idOf(newClient(Options{}).Git(t.Context(), git)))
	moved.assertSawNoSecret(t)
}

func TestGitRefusesLocalRepositories(t *testing.T) {
	home := isolate(t)
	r := newGitRepository(t)
	for _, address := range []string{r.dir, "file://" + r.dir} {
		assert.Equal(t, "git repository (invalid URL) at HEAD: "+errGitURL.Error(), idOf(newClient(Options{}).Git(t.Context(), Git{URL: address})))
	}

	s := serve(t, r.backend)
	put(t, home, "gitconfig", fmt.Sprintf("[url %q]\ninsteadOf = %s/repo\n", r.dir, s.URL))
	assert.Contains(t, idOf(newClient(Options{}).Git(t.Context(), Git{URL: s.URL + "/repo"})), errGitFailed.Error())
}

func TestParseGitURL(t *testing.T) {
	for _, address := range []string{
		"https://git.example/a/b.git", "https://me:p%40ss@git.example:8443/my%20project/_git/b", "ssh://git@git.example:2222/a/b",
		"git://git.example/a", "git@git.example:a/b.git", "git.example:~me/b", "git@git.example:/srv/b",
	} {
		origin, err := parseGitURL(address)
		require.NoError(t, err, address)
		assert.Equal(t, "git.example", origin.parsed.Hostname())
	}
	for _, address := range []string{
		"", "../a", `C:\a`, "c:/a", "file:///a", "ext::a", "s3://bucket/a", "--upload-pack=a", "-oOption:a", "ssh://-oOption/a",
		"ssh://-o@git.example/a", "git@git.example:-a", "ssh://other.example%2f@git.example/a", "ssh://git.example/@%5Bother.example%5D/a",
		"git.example:a@[other.example]", `https://git.example\@other.example/a`, "https://git.example#@other.example", "git://git.example/a%0d%0a",
	} {
		_, err := parseGitURL(address)
		assert.ErrorIs(t, err, errGitURL, address)
	}
}
