package git

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os/exec"
	"strings"
	"sync"

	"github.com/seatrial-dev/seatrial/pkg/internal/tree"
)

// Snapshot is the tree of a commit, read from git's object store.
type Snapshot struct {
	*tree.Tree
	mu       sync.Mutex
	cmd      *exec.Cmd
	requests io.WriteCloser
	replies  *bufio.Reader
}

// Snapshot opens the part of a commit that lies below the repository's directory.
func (r Repo) Snapshot(ctx context.Context, commit string) (*Snapshot, error) {
	listing, err := r.run(ctx, "ls-tree", "-r", "-z", "-l", commit)
	if err != nil {
		return nil, err
	}
	s := &Snapshot{cmd: r.command(ctx, "cat-file", "--batch")}
	if s.requests, err = s.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	replies, err := s.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	s.replies = bufio.NewReader(replies)
	if err := s.cmd.Start(); err != nil {
		return nil, err
	}
	files := map[string]*tree.File{}
	for _, record := range records(listing) {
		header, name, _ := strings.Cut(record, "\t")
		var mode, size int64
		var id string
		if _, err := fmt.Sscanf(header, "%o blob %s %d", &mode, &id, &size); err != nil {
			continue // a submodule
		}
		files[name] = tree.Lazy(name, fs.FileMode(mode&0o777), size, func() ([]byte, error) { return s.blob(id) })
		if mode == 0o120000 {
			target, _ := s.blob(id)
			files[name] = &tree.File{Mode: fs.ModeSymlink | 0o777, Origin: name, Link: string(target)}
		}
	}
	s.Tree = tree.New(files)
	return s, nil
}

func (s *Snapshot) blob(id string) ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, err := fmt.Fprintln(s.requests, id); err != nil {
		return nil, fmt.Errorf("cannot be read from git: %w", err)
	}
	header, _ := s.replies.ReadString('\n')
	var size int
	if _, err := fmt.Sscanf(header, id+" blob %d", &size); err != nil {
		return nil, fmt.Errorf("cannot be read from git: %w", err)
	}
	data := make([]byte, size+1) // a newline follows each object
	_, err := io.ReadFull(s.replies, data)
	return data[:size], err
}

// Close ends the git process.
func (s *Snapshot) Close() error {
	_ = s.requests.Close()
	return s.cmd.Wait()
}
