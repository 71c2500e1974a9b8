package fetch

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

const (
	maxListingBytes = 64 << 20
	maxStderrBytes  = 1 << 20
)

// A scratch is a temporary bare repository. With no work tree, no filter or checkout hook has anything to run on.
type scratch string

func newScratch(ctx context.Context) (scratch, error) {
	dir, err := os.MkdirTemp("", "seatrial-git-")
	if err != nil {
		return "", errors.New("no temporary directory can be created for git")
	}
	s := scratch(dir)
	if _, err := s.git(ctx, nil, maxListingBytes, "init", "--quiet", "--bare", "--template="); err != nil {
		s.remove()
		return "", err
	}
	return s, nil
}

func (s scratch) remove() { _ = os.RemoveAll(string(s)) }

// A gitFailure keeps git's own words out of its message.
type gitFailure struct{ stderr string }

func (gitFailure) Error() string { return errGitFailed.Error() }

// git runs with the user's configuration, for its credentials, but overrides all that could run code or prompt.
func (s scratch) git(ctx context.Context, stdin io.Reader, limit int, args ...string) ([]byte, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	command := exec.CommandContext(ctx, "git", append([]string{
		"-c", "core.hooksPath=" + os.DevNull,
		"-c", "http.followRedirects=false",
		"-c", "fetch.unpackLimit=1", // one pack, which watchSize can measure
		"-c", "gc.auto=0",
		"-c", "maintenance.auto=false",
	}, args...)...)
	command.Dir = string(s)
	command.Env = append(slices.DeleteFunc(os.Environ(), locatesRepository),
		"GIT_DIR=.",
		"GIT_DEFAULT_HASH=sha1",
		"GIT_ALLOW_PROTOCOL=https:http:ssh:git",
		"GIT_TERMINAL_PROMPT=0",
		"GCM_INTERACTIVE=never",
		"SSH_ASKPASS=",
		"SSH_ASKPASS_REQUIRE=never",
		"LC_ALL=C",
	)
	stdout, stderr := &capped{limit: limit, stop: stop}, &capped{limit: maxStderrBytes, stop: stop}
	command.Stdin, command.Stdout, command.Stderr = stdin, stdout, stderr
	command.WaitDelay = time.Second // an ssh control master keeps the pipes open
	detach(command)

	err := command.Run()
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case errors.Is(err, exec.ErrNotFound):
		return nil, errors.New("the git program is not installed")
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return nil, gitFailure{stderr.data.String()}
	}
	return stdout.data.Bytes(), nil
}

// locatesRepository matches the variables that would point git at the user's own repository when seatrial runs in a hook.
func locatesRepository(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	return slices.Contains([]string{
		"GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_NAMESPACE", "GIT_GRAFT_FILE", "GIT_SHALLOW_FILE",
		"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH",
	}, name)
}

// capped collects a command's output, and stops the command if there is too much.
type capped struct {
	data  bytes.Buffer
	limit int
	stop  context.CancelCauseFunc
}

func (c *capped) Write(p []byte) (int, error) {
	if c.data.Len()+len(p) > c.limit {
		err := fmt.Errorf("git's output is over the limit of %d MiB", c.limit>>20)
		c.stop(err)
		return 0, err
	}
	return c.data.Write(p)
}
