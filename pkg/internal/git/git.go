// Package git asks the git program about the repository being linted: its root, its files, its
// remotes, and the tree of a merge base. It changes nothing.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Repo is a directory that may be in a git work tree.
type Repo struct{ Dir string }

// FindRoot returns the nearest directory at or above dir that holds .git. Without git it is the
// nearest one that holds marker, else dir.
func FindRoot(dir, marker string) string {
	for _, name := range []string{".git", marker} {
		for at := dir; ; at = filepath.Dir(at) {
			if _, err := os.Lstat(filepath.Join(at, name)); err == nil {
				return at
			}
			if at == filepath.Dir(at) {
				break
			}
		}
	}
	return dir
}

func (r Repo) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{"--no-optional-locks", "-c", "core.fsmonitor=false"}, args...)...)
	cmd.Dir = r.Dir
	// A partial clone would otherwise fetch what it lacks.
	cmd.Env = append(os.Environ(), "GIT_NO_LAZY_FETCH=1", "GIT_TERMINAL_PROMPT=0")
	return cmd
}

func (r Repo) run(ctx context.Context, args ...string) (string, error) {
	out, err := r.command(ctx, args...).Output()
	if exit := (*exec.ExitError)(nil); errors.As(err, &exit) && len(exit.Stderr) > 0 {
		err = fmt.Errorf("git %s: %s", args[0], bytes.TrimSpace(exit.Stderr))
	}
	return strings.TrimSuffix(string(out), "\n"), err
}

func records(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}

// Files lists what is tracked or could be. Where git knows of nothing it is the whole directory.
func (r Repo) Files(ctx context.Context) []string {
	out, err := r.run(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	if err != nil || out == "" {
		return []string{"."}
	}
	return records(out)
}

// Remotes lists the URLs that the repository is fetched from.
func (r Repo) Remotes(ctx context.Context) []string {
	out, _ := r.run(ctx, "config", "--get-regexp", `^remote\..*\.url$`) // fails when there is none
	var urls []string
	for line := range strings.Lines(out) {
		_, url, _ := strings.Cut(strings.TrimSpace(line), " ")
		if strings.Contains(url, ":") && !strings.HasPrefix(url, "file:") && !filepath.IsAbs(url) {
			urls = append(urls, url)
		}
	}
	return urls
}

// MergeBase returns the commit at which HEAD left ref.
func (r Repo) MergeBase(ctx context.Context, ref string) (string, error) {
	shallow, err := r.run(ctx, "rev-parse", "--is-shallow-repository")
	if err != nil {
		return "", fmt.Errorf("--base needs a git repository: %w", err)
	}
	commit, err := r.run(ctx, "merge-base", "--end-of-options", ref, "HEAD")
	switch {
	case err == nil:
		return commit, nil
	case shallow == "true":
		return "", fmt.Errorf("--base %s: this clone is shallow and lacks the merge base; "+
			"run: git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'", ref)
	}
	return "", fmt.Errorf("--base %s: no such revision, or it shares no history with HEAD; try: git fetch origin", ref)
}

// Renames maps the paths of a commit to their new paths in the work tree.
func (r Repo) Renames(ctx context.Context, commit string) map[string]string {
	// Without renames a finding in a moved file merely looks new.
	out, _ := r.run(ctx, "diff-index", "-z", "--relative", "--name-status", "--diff-filter=R", "-M", commit, "--")
	renames := map[string]string{}
	for rest := records(out); len(rest) >= 3; rest = rest[3:] {
		renames[rest[1]] = rest[2]
	}
	return renames
}
