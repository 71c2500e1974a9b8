package tree

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"github.com/seatrial-dev/seatrial/pkg/internal/parallel"
)

// Disk is a directory read as a tree. It remembers what was read, so that a later run can tell
// whether its result would be the same.
type Disk struct {
	*Tree
	root *os.Root
	mu   sync.Mutex
	read map[string][sha256.Size]byte
	// kept spares a second read: most files are first indexed and then rendered.
	kept      map[string][]byte
	keptBytes int
}

const maxKept = 128 << 20

// Open lists the named files and directories below dir; "." lists everything.
func Open(dir string, names []string) (*Disk, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	d := &Disk{root: root, read: map[string][sha256.Size]byte{}, kept: map[string][]byte{}}
	files := map[string]*File{}
	for _, name := range names {
		// A name that git lists may be deleted or unreadable; it is then not in the tree.
		_ = filepath.WalkDir(filepath.Join(dir, name), func(file string, entry fs.DirEntry, err error) error {
			if err != nil {
				return nil // the rest is still listed
			}
			if entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "node_modules") {
				return fs.SkipDir
			}
			rel, _ := filepath.Rel(dir, file)
			if f := d.describe(filepath.ToSlash(rel), entry); f != nil {
				files[f.Origin] = f
			}
			return nil
		})
	}
	d.Tree = New(files)
	return d, nil
}

func (d *Disk) describe(name string, entry fs.DirEntry) *File {
	info, err := entry.Info()
	switch {
	case err != nil || name == ".git":
		return nil
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := d.root.Readlink(name)
		if err != nil {
			return nil
		}
		return &File{Mode: info.Mode(), Origin: name, Link: filepath.ToSlash(target)}
	case info.Mode().IsRegular():
		return &File{Mode: info.Mode(), Origin: name, load: func() ([]byte, error) { return d.load(name, info.Size()) }}
	}
	return nil
}

func (d *Disk) load(name string, size int64) (data []byte, err error) {
	d.mu.Lock()
	data, ok := d.kept[name]
	if d.mu.Unlock(); ok {
		return data, nil
	}
	if size > MaxFileBytes {
		err = ErrTooLarge
	} else if data, err = d.root.ReadFile(name); err != nil {
		err = fmt.Errorf("cannot be read: %w", errors.Unwrap(err))
	}
	sum := sha256.Sum256(data)
	if err != nil {
		sum = sha256.Sum256([]byte(err.Error()))
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.read[name] = sum
	if err == nil && d.keptBytes+len(data) <= maxKept {
		d.kept[name], d.keptBytes = slices.Clip(data), d.keptBytes+len(data)
	}
	return data, err
}

// Digests returns the digest of each file that has been read.
func (d *Disk) Digests() map[string][sha256.Size]byte {
	d.mu.Lock()
	defer d.mu.Unlock()
	return maps.Clone(d.read)
}

// DigestsOf reads files, and returns their digests.
func (d *Disk) DigestsOf(names []string) map[string][sha256.Size]byte {
	parallel.Each(names, runtime.GOMAXPROCS(0), func(name string) { _, _ = d.Read(name) }) // a failure is recorded as a digest too
	digests, all := map[string][sha256.Size]byte{}, d.Digests()
	for _, name := range names {
		digests[name] = all[name]
	}
	return digests
}

// Close releases the directory.
func (d *Disk) Close() error { return d.root.Close() }

// Lazy makes a file whose content is loaded when it is read.
func Lazy(origin string, mode fs.FileMode, size int64, load func() ([]byte, error)) *File {
	if size > MaxFileBytes {
		load = func() ([]byte, error) { return nil, ErrTooLarge }
	}
	return &File{Mode: mode, Origin: origin, load: load}
}
