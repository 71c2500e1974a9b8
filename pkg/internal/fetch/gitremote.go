package fetch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const maxGitDownloadBytes = 512 << 20

var (
	errGitTooLarge = fmt.Errorf("the download is over the limit of %d MiB", maxGitDownloadBytes>>20)
	errGitTooSlow  = fmt.Errorf("the download took longer than the limit of %s", requestTimeout)
	errGitFailed   = errors.New("git could not read it")
)

func (n *network) listRefs(ctx context.Context, origin gitURL) (advertisement, error) {
	dir, err := newScratch(ctx)
	if err != nil {
		return advertisement{}, err
	}
	defer dir.remove()
	list := func() ([]byte, error) {
		return n.talk(ctx, dir, origin, answerTimeout, unreachable(origin.parsed.Host, causeTimeout), "ls-remote", "--", origin.text)
	}
	output, err := list()
	if status, _ := errors.AsType[statusError](err); status/100 == 3 {
		if origin, err = n.followRedirects(ctx, origin); err == nil {
			output, err = list()
		}
	}
	if err != nil {
		return advertisement{}, err
	}
	commits := map[string]string{}
	for line := range strings.Lines(string(output)) {
		// An annotated tag is followed by the commit that it points to.
		if commit, ref, ok := strings.Cut(strings.TrimSpace(line), "\t"); ok && fullCommit.MatchString(commit) {
			commits[strings.TrimSuffix(ref, "^{}")] = commit
		}
	}
	return advertisement{origin, commits}, nil
}

// followRedirects finds where a repository has moved. Left to itself, git would go to any host,
// and take along the headers that were configured for the first one.
func (n *network) followRedirects(ctx context.Context, origin gitURL) (gitURL, error) {
	probe := origin.parsed.JoinPath("info/refs")
	probe.User, probe.RawQuery = nil, "service=git-upload-pack"
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, probe.String(), nil)
	if err != nil {
		return gitURL{}, err
	}
	response, err := n.client(func(r *http.Request) (*http.Response, error) { return n.send(n.transport, r) }).Do(request)
	if err != nil {
		return gitURL{}, err
	}
	defer response.Body.Close()
	moved := *response.Request.URL
	path, ok := strings.CutSuffix(moved.Path, "/info/refs")
	if !ok {
		return gitURL{}, errDenied // a login page
	}
	moved.Path, moved.RawPath, moved.RawQuery, moved.User = path, "", "", nil
	if sameOrigin(&moved, origin.parsed) {
		moved.User = origin.parsed.User
	}
	return parseGitURL(moved.String())
}

func (n *network) fetchCommit(ctx context.Context, origin gitURL, commit string) (map[string][]byte, error) {
	dir, err := newScratch(ctx)
	if err != nil {
		return nil, err
	}
	defer dir.remove()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go dir.watchSize(ctx, stop)

	fetch := func(args ...string) error {
		args = append([]string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules"}, args...)
		_, err := n.talk(ctx, dir, origin, requestTimeout, errGitTooSlow, args...)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		return err
	}
	err = errNoRevision
	if fullCommit.MatchString(commit) {
		err = fetch("--depth=1", "--", origin.text, commit)
	}
	if errors.Is(err, errNoRevision) {
		// An abbreviated commit, or one that the server will not hand out by name, takes the history.
		err = fetch("--", origin.text, "refs/heads/*:refs/heads/*", "refs/tags/*:refs/tags/*")
	}
	if err != nil {
		return nil, err
	}
	return dir.readTree(ctx, commit)
}

// watchSize stands in for a limit on downloads, which git does not have.
func (s scratch) watchSize(ctx context.Context, stop context.CancelCauseFunc) {
	for tick := time.Tick(250 * time.Millisecond); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		var size int64
		packs, _ := fs.Glob(os.DirFS(string(s)), "objects/pack/*")
		for _, pack := range packs {
			if info, err := os.Stat(filepath.Join(string(s), pack)); err == nil {
				size += info.Size()
			}
		}
		if size > maxGitDownloadBytes {
			stop(errGitTooLarge)
		}
	}
}

// talk runs a git command that contacts origin, under the same rules as an HTTP request.
func (n *network) talk(ctx context.Context, dir scratch, origin gitURL, timeout time.Duration, timedOut error, args ...string) ([]byte, error) {
	if _, ok := origin.parsed.User.Password(); ok {
		// Git would save a password that the repository supplied in the user's keychain.
		args = append([]string{"-c", "credential.helper="}, args...)
	}
	for attempt := 0; ; attempt++ {
		var output []byte
		err := n.contact(ctx, "git", origin.parsed, func(func()) (err error) {
			ctx, cancel := context.WithTimeoutCause(ctx, timeout, timedOut)
			defer cancel()
			output, err = dir.git(ctx, nil, maxListingBytes, args...)
			if failure, ok := errors.AsType[gitFailure](err); ok {
				return failure.classify(origin.parsed.Host)
			}
			return err
		})
		status, _ := errors.AsType[statusError](err)
		if attempt == maxRetries || !errors.Is(err, errTruncated) && !retryableStatus(int(status)) {
			return output, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(n.backoff(attempt, nil)):
		}
	}
}

var gitStatus = regexp.MustCompile(`(?:returned error:|rpc failed; http) ([345]\d\d)`)

// classify picks fixed words, because git's hold timings, local paths and whatever the server chose to say.
func (f gitFailure) classify(host string) error {
	text := strings.ToLower(f.stderr)
	says := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
	}
	if match := gitStatus.FindStringSubmatch(text); match != nil {
		status, _ := strconv.Atoi(match[1])
		return statusError(status)
	}
	switch {
	case says("could not resolve", "unable to look up"):
		return unreachable(host, causeName)
	case says("timed out"):
		return unreachable(host, causeTimeout)
	case says("failed to connect", "unable to connect", "couldn't connect", "connect to host", "from proxy", "connect tunnel failed"):
		return unreachable(host, causeConnect)
	case says("ssl certificate", "certificate verification"):
		return unreachable(host, causeCertificate)
	case says("host key verification failed"):
		return unreachable(host, "its SSH host key is not trusted")
	case says("authentication failed", "could not read username", "could not read password", "permission denied"):
		return errDenied
	case says("not our ref", "unadvertised object", "couldn't find remote ref", "does not support shallow"):
		return errNoRevision
	case says("not found", "does not appear to be a git repository", "not exported"):
		return errors.New("the server has no such repository")
	case says("early eof", "hung up", "unexpected disconnect", "transfer closed", "rpc failed", "empty reply", "connection reset"):
		return errTruncated
	}
	return errGitFailed
}
