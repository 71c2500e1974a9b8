package action

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func git(t *testing.T, dir string, args ...string) string {
	t.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Dir, cmd.Env = dir, environment()
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "git %v: %s", args, out)
	return strings.TrimSpace(string(out))
}

// remote stands for a repository on GitHub. Its main branch starts as testdata/repository, which has one fault.
type remote struct {
	t   *testing.T
	dir string
}

func newRemote(t *testing.T) remote {
	t.Helper()
	r := remote{t, t.TempDir()}
	copyTree(t, "testdata/repository", r.dir)
	r.git("init", "--initial-branch=main")
	r.git("add", ".")
	r.git("commit", "--message=start")
	r.advance("main", 2)
	return r
}

func (r remote) git(args ...string) string {
	r.t.Helper()
	return git(r.t, r.dir, args...)
}

func (r remote) fork() remote {
	fork := remote{r.t, r.t.TempDir()}
	fork.git("clone", "--branch=main", r.dir, ".")
	return fork
}

// commit writes a file on a branch, which starts from main if it is new.
func (r remote) commit(branch, file, content string) string {
	if r.git("branch", "--list", branch) == "" {
		r.git("branch", branch, "main")
	}
	r.git("switch", branch)
	write(r.t, filepath.Join(r.dir, file), content)
	r.git("add", file)
	r.git("commit", "--message=change "+file)
	return r.git("rev-parse", "HEAD")
}

// advance adds commits that matter to nothing, and returns the last.
func (r remote) advance(branch string, commits int) (tip string) {
	for range commits {
		tip = r.commit(branch, branch+".txt", fmt.Sprintln("after", r.git("rev-parse", "HEAD")))
	}
	return tip
}

// checkout does what actions/checkout does by default: one commit, no branches.
func (r remote) checkout(ref string) job {
	dir := filepath.Join(r.t.TempDir(), "work space")
	r.git("init", dir)
	git(r.t, dir, "remote", "add", "origin", "file://"+filepath.ToSlash(r.dir))
	git(r.t, dir, "fetch", "--no-tags", "--depth=1", "origin", ref)
	git(r.t, dir, "switch", "--detach", "FETCH_HEAD")
	require.Equal(r.t, "1", git(r.t, dir, "rev-list", "--count", "HEAD"))
	return job{workspace: dir, inputs: map[string]string{}, github: map[string]string{"sha": git(r.t, dir, "rev-parse", "HEAD")}}
}

func (r remote) merge(head, into string) {
	r.git("switch", "--detach", "main")
	r.git("merge", "--no-ff", "--message=merge", head)
	r.git("update-ref", into, "HEAD")
}

func (r remote) push() job {
	return r.checkout("refs/heads/main")
}

// pullRequest proposes a branch of from, which is r itself or a fork, and checks out its "merge" or "head".
func (r remote) pullRequest(from remote, branch, checkout string) job {
	r.git("fetch", from.dir, branch+":refs/pull/1/head")
	r.merge("refs/pull/1/head", "refs/pull/1/merge")
	j := r.checkout("refs/pull/1/" + checkout)
	j.github["event_name"], j.github["base_ref"] = "pull_request", "main"
	j.github["event.pull_request.head.sha"] = r.git("rev-parse", "refs/pull/1/head")
	return j
}

func (r remote) mergeGroup(branch string) job {
	const queue = "refs/heads/gh-readonly-queue/main/pr-1"
	r.merge(branch, queue)
	j := r.checkout(queue)
	j.github["event_name"], j.github["event.merge_group.base_sha"] = "merge_group", r.git("rev-parse", "main")
	return j
}

// proposals are the ways in which a change comes up for checking. Each calls change to fill the branch "topic".
var proposals = map[string]func(r remote, change func(remote)) job{
	"pull_request": func(r remote, change func(remote)) job {
		change(r)
		r.advance("main", 1)
		return r.pullRequest(r, "topic", "merge")
	},
	"fork": func(r remote, change func(remote)) job {
		fork := r.fork()
		change(fork)
		r.advance("main", 1)
		return r.pullRequest(fork, "topic", "merge")
	},
	"merge_group": func(r remote, change func(remote)) job {
		change(r)
		r.advance("main", 1)
		return r.mergeGroup("topic")
	},
}
