package action

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// mergeBase runs a job, and returns the commit that seatrial would have compared with.
func mergeBase(t *testing.T, j job) string {
	t.Helper()
	res, args := j.record(t)
	require.Equal(t, 0, res.code)
	assert.Equal(t, j.github["sha"], git(t, j.workspace, "rev-parse", "HEAD"))
	assert.Empty(t, git(t, j.workspace, "status", "--porcelain"))
	base, ok := strings.CutPrefix(chosen(t, args)[0], "--base=")
	if !ok {
		return ""
	}
	return git(t, j.workspace, "merge-base", "HEAD", base)
}

func TestProposalIsComparedWithWhatItWasMergedInto(t *testing.T) {
	for name, propose := range proposals {
		t.Run(name, func(t *testing.T) {
			r := newRemote(t)
			j := propose(r, func(r remote) { r.advance("topic", 2) })
			want := r.git("rev-parse", "main")
			r.advance("main", 1) // while the job waits for a runner
			assert.Equal(t, want, mergeBase(t, j))
		})
	}
}

func TestCheckoutOfAPullRequestsHeadIsDeepened(t *testing.T) {
	r := newRemote(t)
	want := r.git("rev-parse", "main")
	fork := r.fork()
	fork.advance("topic", 4)
	r.advance("main", 3)
	assert.Equal(t, want, mergeBase(t, r.pullRequest(fork, "topic", "head")))
}

func TestEverythingIsReportedWithoutABase(t *testing.T) {
	r := newRemote(t)
	assert.Empty(t, mergeBase(t, r.push()))

	target := r.push()
	target.github["event_name"], target.github["base_ref"] = "pull_request_target", "main"
	assert.Empty(t, mergeBase(t, target))

	r.advance("topic", 1)
	j := r.pullRequest(r, "topic", "merge")
	j.inputs["base"] = "none"
	assert.Empty(t, mergeBase(t, j))
}

func TestNamedBase(t *testing.T) {
	r := newRemote(t)
	want := r.git("rev-parse", "main")
	const odd = "$(touch${IFS}planted);`id`" // a valid name for a branch
	r.git("tag", "--annotate", "--message=one", "v1")
	r.git("branch", odd)
	r.git("branch", "none/of-it")
	r.advance("stable", 2)
	r.advance("main", 3)

	for _, base := range []string{"stable", "origin/stable", "v1", want, "HEAD~3", "main~3", odd, "none/of-it"} {
		t.Run(base, func(t *testing.T) {
			j := r.push()
			j.inputs["base"] = base
			assert.Equal(t, want, mergeBase(t, j))
		})
	}
}

func TestCompleteCloneStaysComplete(t *testing.T) {
	r := newRemote(t)
	j := r.push()
	git(t, j.workspace, "fetch", "--unshallow", "origin")
	r.advance("stable", 2)
	j.inputs["base"] = "stable"
	assert.Equal(t, j.github["sha"], mergeBase(t, j))
	assert.Equal(t, "false", git(t, j.workspace, "rev-parse", "--is-shallow-repository"))
}

func TestBadBaseFailsBeforeLinting(t *testing.T) {
	r := newRemote(t)
	r.git("switch", "--orphan", "unrelated")
	r.git("commit", "--allow-empty", "--message=start again")

	const malformed = "the base is not a branch, tag or commit"
	for base, message := range map[string]string{
		"absent":                      "could not fetch the base",
		"unrelated":                   "the base shares no history with HEAD",
		"--upload-pack=./planted":     malformed,
		"main:refs/heads/planted":     malformed,
		"main\n::error::planted":      malformed,
		"HEAD~1\ncommit=planted":      malformed,
		"HEAD^{/$(touch ./planted)}!": malformed,
	} {
		t.Run(base, func(t *testing.T) {
			j := r.push()
			j.inputs["base"] = base
			res, args := j.record(t)
			assert.Equal(t, 2, res.code)
			assert.Contains(t, res.log, message)
			assert.NotContains(t, res.log, "planted")
			assert.Empty(t, args)
		})
	}
}
