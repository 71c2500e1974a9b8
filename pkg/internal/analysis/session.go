// Package analysis runs the stages in order: discover, expand, order, evaluate, locate. Options go
// in; clusters or a report come out.
package analysis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/seatrial-dev/seatrial/pkg/internal/cache"
	"github.com/seatrial-dev/seatrial/pkg/internal/config"
	"github.com/seatrial-dev/seatrial/pkg/internal/fetch"
	"github.com/seatrial-dev/seatrial/pkg/internal/git"
	"github.com/seatrial-dev/seatrial/pkg/internal/kustomize"
	"github.com/seatrial-dev/seatrial/pkg/internal/manifest"
	"github.com/seatrial-dev/seatrial/pkg/internal/sandbox"
	"github.com/seatrial-dev/seatrial/pkg/internal/tree"
)

// Options are those of lint.Options, which documents them.
type Options struct {
	Root         string
	Paths        []string
	Config       string
	Clusters     []string
	Base         string
	Baseline     string
	Policies     []string
	ChartMirrors []string
	AllowedHosts []string
	Offline      bool
	NoCache      bool
	CacheDir     string
	Progress     io.Writer `json:"-"`
}

// Session is one run over one repository.
type Session struct {
	Options
	// Whole keeps CRD schemas in objects. Set it before anything is expanded.
	Whole bool

	git     git.Repo
	disk    *tree.Disk
	remotes []string
	config  *config.Config
	today   time.Time
	// outside holds what was read other than through disk, for the key of the run's cached result.
	outside [][]byte

	results   *cache.Store
	downloads *cache.Store
	salt      []byte
	pool      *sandbox.Pool
	fetch     *fetch.Client
	manifests manifest.Reader
}

// Open lists the repository and reads its config.
func Open(ctx context.Context, o Options) (*Session, error) {
	s := &Session{Options: o, today: time.Now().UTC()}
	if err := s.findRoot(); err != nil {
		return nil, err
	}
	for _, mirror := range o.ChartMirrors {
		if info, err := os.Stat(mirror); err != nil || !info.IsDir() {
			return nil, fmt.Errorf("chart mirror %s is not a directory", mirror)
		}
	}
	s.git = git.Repo{Dir: s.Root}
	remotes := make(chan []string, 1)
	go func() { remotes <- s.git.Remotes(ctx) }()
	var err error
	// The config counts even where git ignores it.
	if s.disk, err = tree.Open(s.Root, append(s.git.Files(ctx), config.FileName)); err != nil {
		return nil, err
	}
	s.remotes = <-remotes
	if s.config, err = s.readConfig(s.disk.Tree); err != nil {
		return nil, errors.Join(err, s.disk.Close())
	}
	s.downloads = cache.Open(cmp.Or(o.CacheDir, cache.DefaultDir()), cache.DefaultMaxBytes)
	if s.salt = programIdentity(); !o.NoCache && s.salt != nil {
		s.results = s.downloads
	}
	s.pool = sandbox.NewPool(s.results, s.salt)
	hosts := o.AllowedHosts
	if len(hosts) == 0 {
		hosts = s.config.AllowedHosts
	}
	s.fetch = fetch.New(fetch.Options{Store: s.downloads, Mirrors: o.ChartMirrors, Offline: o.Offline, AllowedHosts: hosts, Progress: o.Progress})
	return s, nil
}

// Close ends the workers and trims the cache.
func (s *Session) Close() {
	s.pool.Close()
	s.downloads.Trim()
	_ = s.disk.Close() // it was only read
}

// programIdentity differs between any two builds, so that none reads another's results.
func programIdentity() []byte {
	program, err := os.Executable()
	if err != nil {
		return nil
	}
	info, err := os.Stat(program)
	if err != nil {
		return nil
	}
	return fmt.Append(nil, program, info.Size(), info.ModTime().UnixNano())
}

// findRoot settles Root, and makes Paths relative to it.
func (s *Session) findRoot() error {
	dir, err := realPath(cmp.Or(s.Root, "."))
	if err != nil {
		return fmt.Errorf("the root %s does not exist", s.Root)
	}
	if s.Root == "" {
		dir = git.FindRoot(dir, config.FileName)
	}
	s.Root, s.Paths = dir, slices.Clone(s.Paths)
	for i, name := range s.Paths {
		if _, err := os.Stat(name); err != nil {
			name = filepath.Join(s.Root, name)
		}
		if _, err := os.Stat(name); err != nil {
			return fmt.Errorf("%s does not exist", s.Paths[i])
		}
		rel, inside := s.inside(name)
		if !inside {
			return fmt.Errorf("%s is not in the repository being linted; --root chooses another", s.Paths[i])
		}
		s.Paths[i] = rel
	}
	return nil
}

func realPath(name string) (string, error) {
	name, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(name)
}

// inside returns the repository's path for a file that exists in it.
func (s *Session) inside(name string) (string, bool) {
	name, err := realPath(name)
	if err != nil {
		return "", false
	}
	rel, err := filepath.Rel(s.Root, name)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

// readGiven reads a file that the user named, which may be outside the repository.
func (s *Session) readGiven(name string) ([]byte, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	s.outside = append(s.outside, []byte(name), data)
	return tree.FromMemory(map[string][]byte{"file": data}).Text("file")
}

// readConfig reads the config that was named, or else that of a tree.
func (s *Session) readConfig(t *tree.Tree) (*config.Config, error) {
	name, file := config.FileName, config.FileName
	text, err := t.Text(name)
	if errors.Is(err, tree.ErrNotExist) && t.IsFile(".seatrial.yml") {
		name, file = ".seatrial.yml", ".seatrial.yml"
		text, err = t.Text(name)
	}
	switch {
	case s.Config != "":
		name = s.Config
		text, err = s.readGiven(name)
		if file, _ = s.inside(name); !t.IsFile(file) {
			file = ""
		}
	case errors.Is(err, tree.ErrNotExist):
		return &config.Config{}, nil
	case err != nil:
		err = fmt.Errorf("%s %w", name, err)
	}
	if err != nil {
		return nil, err
	}
	c, err := config.Parse(name, text)
	if err == nil {
		c.File = file
	}
	return c, err
}

func (s *Session) builder() *kustomize.Builder {
	return &kustomize.Builder{Pool: s.pool, Fetch: s.fetch, Manifests: &s.manifests, Whole: s.Whole}
}
