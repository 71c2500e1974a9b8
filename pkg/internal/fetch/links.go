package fetch

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/seatrial-dev/seatrial/pkg/internal/archive"
)

// maxLinkHops and maxLinkBytes are Linux's limits.
const (
	maxLinkHops  = 40
	maxLinkBytes = 4096
)

// A node is a directory, a file or a symbolic link in a tree that exists only in memory.
type node struct {
	parent   *node
	children map[string]*node // nil unless a directory
	content  []byte           // of a link, its target
	link     bool
}

func newDirectory(parent *node) *node { return &node{parent: parent, children: map[string]*node{}} }

func (n *node) add(name string, content []byte, link bool) {
	first, rest, nested := strings.Cut(name, "/")
	if !nested {
		n.children[name] = &node{parent: n, content: content, link: link}
		return
	}
	if child := n.children[first]; child == nil || child.children == nil {
		n.children[first] = newDirectory(n)
	}
	n.children[first].add(rest, content, link)
}

// follow returns what the node stands for, or nil for a link that dangles, loops or leaves the tree.
func (n *node) follow(hops *int) *node {
	if n == nil || !n.link {
		return n
	}
	target := string(n.content)
	if *hops++; *hops > maxLinkHops || target == "" || len(target) > maxLinkBytes || path.IsAbs(target) {
		return nil
	}
	at := n.parent
	for step := range strings.SplitSeq(target, "/") {
		if at == nil || at.children == nil {
			return nil
		}
		switch step {
		case "", ".":
		case "..":
			at = at.parent
		default:
			at = at.children[step].follow(hops)
		}
	}
	return at
}

// flatten lists every file under each path that leads to it. Links can multiply a tree, so the limits apply again.
func (n *node) flatten() (map[string][]byte, error) {
	files := map[string][]byte{}
	var budget archive.Budget
	open := map[*node]bool{}
	var walk func(dir *node, prefix string) error
	walk = func(dir *node, prefix string) error {
		open[dir] = true
		defer delete(open, dir)
		for _, name := range slices.Sorted(maps.Keys(dir.children)) {
			child := dir.children[name].follow(new(int))
			var size int
			if child != nil {
				size = len(child.content)
			}
			err := budget.Add(prefix+name, int64(size))
			switch {
			case err != nil, child == nil, open[child]:
			case child.children != nil:
				err = walk(child, prefix+name+"/")
			default:
				files[prefix+name] = child.content
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
	if err := walk(n, ""); err != nil {
		return nil, err
	}
	return files, nil
}
