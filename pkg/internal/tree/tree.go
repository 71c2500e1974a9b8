// Package tree is the only way to a repository's files. A Tree is a fixed list of files, from a
// directory, a git commit or memory, in which links are resolved by name: no path can leave it.
package tree

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxFileBytes is the size of the largest file that is read.
const MaxFileBytes = 32 << 20

const (
	maxLinkHops = 40
	maxWalked   = 200_000 // links between directories can multiply files without forming a loop
)

// Why a path cannot be read.
var (
	ErrNotExist = errors.New("does not exist")
	ErrOutside  = errors.New("leads outside the repository")
	ErrLoop     = errors.New("is part of a loop of symbolic links")
	ErrTooLarge = fmt.Errorf("is larger than the limit of %d MiB", MaxFileBytes>>20)
)

// File is one entry of a tree.
type File struct {
	Mode fs.FileMode
	// Link is the target of a symbolic link.
	Link string
	// Origin is the file's path in the repository; it is empty for a fetched file.
	Origin string
	load   func() ([]byte, error)
}

// Tree maps slash-separated relative paths to files. The root is ".".
type Tree struct {
	files    map[string]*File
	children map[string][]string
	paths    []string
}

// New makes a tree of the given files.
func New(files map[string]*File) *Tree {
	t := &Tree{files: files, children: map[string][]string{".": nil}, paths: slices.Sorted(maps.Keys(files))}
	for _, name := range t.paths {
		for name != "." {
			parent := path.Dir(name)
			_, known := t.children[parent]
			t.children[parent] = append(t.children[parent], name)
			if known {
				break
			}
			name = parent
		}
	}
	return t
}

// FromMemory makes a tree of files that are not in the repository.
func FromMemory(contents map[string][]byte) *Tree {
	files := make(map[string]*File, len(contents))
	for name, data := range contents {
		if fs.ValidPath(name) && name != "." {
			files[name] = Holding(data, "")
		}
	}
	return New(files)
}

// Holding makes a file with the given content.
func Holding(data []byte, origin string) *File {
	return &File{Mode: 0o644, Origin: origin, load: func() ([]byte, error) { return data, nil }}
}

// Paths lists every file and link, sorted.
func (t *Tree) Paths() []string { return t.paths }

// Entry returns the file or link at exactly this path, or nil.
func (t *Tree) Entry(name string) *File { return t.files[name] }

// Filter returns the tree of the paths that keep accepts.
func (t *Tree) Filter(keep func(name string) bool) *Tree {
	files := maps.Clone(t.files)
	maps.DeleteFunc(files, func(name string, _ *File) bool { return !keep(name) })
	return New(files)
}

// Resolve follows the links in a path.
func (t *Tree) Resolve(name string) (string, error) {
	if f := t.files[name]; f != nil && f.Link == "" {
		return name, nil
	}
	if path.IsAbs(name) {
		return "", ErrOutside
	}
	at, rest := ".", strings.Split(name, "/")
	for hops := 0; len(rest) > 0; {
		if rest[0] == ".." && at == "." {
			return "", ErrOutside
		}
		next := path.Join(at, rest[0])
		rest = rest[1:]
		f := t.files[next]
		if f == nil || f.Link == "" {
			at = next
			continue
		}
		if hops++; hops > maxLinkHops {
			return "", ErrLoop
		}
		if path.IsAbs(f.Link) {
			return "", ErrOutside
		}
		rest = append(strings.Split(f.Link, "/"), rest...)
	}
	if _, isDir := t.children[at]; !isDir && t.files[at] == nil {
		return "", ErrNotExist
	}
	return at, nil
}

// File returns the file that a path leads to, or nil.
func (t *Tree) File(name string) *File {
	target, _ := t.Resolve(name)
	return t.files[target]
}

// IsFile reports whether the path leads to a file.
func (t *Tree) IsFile(name string) bool { return t.File(name) != nil }

// IsDir reports whether the path leads to a directory.
func (t *Tree) IsDir(name string) bool {
	target, _ := t.Resolve(name)
	_, ok := t.children[target]
	return ok
}

// Origin returns the repository path of the file that a path leads to, or "".
func (t *Tree) Origin(name string) string {
	if f := t.File(name); f != nil {
		return f.Origin
	}
	return ""
}

// List returns the paths directly in a directory, spelt as below dir even where dir is a link.
func (t *Tree) List(dir string) []string {
	target, _ := t.Resolve(dir)
	names := make([]string, len(t.children[target]))
	for i, child := range t.children[target] {
		names[i] = path.Join(dir, path.Base(child))
	}
	slices.Sort(names)
	return names
}

// Read returns a file's bytes. Its errors read as the rest of a sentence that starts with the path.
func (t *Tree) Read(name string) ([]byte, error) {
	target, err := t.Resolve(name)
	if err != nil {
		return nil, err
	}
	f := t.files[target]
	if f == nil {
		return nil, errors.New("is a directory")
	}
	return f.load()
}

// Text returns a file as UTF-8 with no byte order mark.
func (t *Tree) Text(name string) ([]byte, error) {
	data, err := t.Read(name)
	if err != nil {
		return nil, err
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return data, err
}

// Walk visits everything below dir in order, following links. A link that cannot be followed is
// visited with its error. A directory is entered only if visit returns true.
func (t *Tree) Walk(dir string, visit func(name string, isDir bool, err error) bool) {
	walked := 0
	var walk func(dir string, above []string)
	walk = func(dir string, above []string) {
		for _, name := range t.List(dir) {
			if walked++; walked > maxWalked {
				return
			}
			target, err := t.Resolve(name)
			_, isDir := t.children[target]
			switch {
			case walked == maxWalked:
				err = fmt.Errorf("is past the limit of %d files below one directory", maxWalked)
			case isDir && slices.ContainsFunc(above, func(a string) bool { return Within(a, target) }):
				err = ErrLoop
			}
			if visit(name, isDir && err == nil, err) && isDir && err == nil {
				walk(name, append(above, target))
			}
		}
	}
	if target, err := t.Resolve(dir); err == nil {
		walk(dir, []string{target})
	}
}

// Within reports whether name is dir or lies below it.
func Within(name, dir string) bool {
	return dir == "." || name == dir || len(name) > len(dir) && name[len(dir)] == '/' && name[:len(dir)] == dir
}

// Rel returns the path of name below dir.
func Rel(name, dir string) string {
	if dir == "." {
		return name
	}
	return strings.TrimPrefix(name, dir+"/")
}

// Clamp joins a path to a root that ".." cannot leave, as Flux does.
func Clamp(root, name string) string { return path.Join(root, path.Clean("/" + name)[1:]) }

// IsYAML reports whether a file is named as YAML.
func IsYAML(name string) bool {
	return strings.HasSuffix(name, ".yaml") || strings.HasSuffix(name, ".yml")
}
