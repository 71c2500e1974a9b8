package fetch

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strconv"
	"strings"

	"github.com/seatrial-dev/seatrial/pkg/internal/archive"
)

// readTree reads blobs directly, because `git archive` and a checkout both obey the tree's .gitattributes.
func (s scratch) readTree(ctx context.Context, commit string) (map[string][]byte, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, requestTimeout, errGitTooSlow)
	defer cancel()
	listing, err := s.git(ctx, nil, maxListingBytes, "ls-tree", "-r", "-z", "--long", commit+"^{commit}")
	if errors.As(err, new(gitFailure)) {
		return nil, errNoRevision
	}
	if err != nil {
		return nil, err
	}

	type blob struct {
		name string
		size int64
		link bool
	}
	var blobs []blob
	var ids bytes.Buffer
	var budget archive.Budget
	for line := range strings.SplitSeq(string(listing), "\x00") {
		header, name, _ := strings.Cut(line, "\t")
		fields := strings.Fields(header) // mode, type, id, size
		if len(fields) != 4 || fields[1] != "blob" {
			continue
		}
		size, err := strconv.ParseInt(fields[3], 10, 64)
		if err != nil || name == "." || !fs.ValidPath(strings.ToValidUTF8(name, "?")) {
			return nil, fmt.Errorf("entry %.120q is not valid", name)
		}
		if err := budget.Add(name, size); err != nil {
			return nil, err
		}
		blobs = append(blobs, blob{name, size, fields[0] == "120000"})
		fmt.Fprintln(&ids, fields[2])
	}

	output, err := s.git(ctx, &ids, archive.MaxUnpackedBytes+maxListingBytes, "cat-file", "--batch", "--buffer")
	if err != nil {
		return nil, err
	}
	root := newDirectory(nil)
	for _, blob := range blobs {
		// Each blob is a line of header, the content and a newline.
		_, output, _ = bytes.Cut(output, []byte("\n"))
		if int64(len(output)) <= blob.size {
			return nil, errGitFailed
		}
		root.add(blob.name, output[:blob.size], blob.link)
		output = output[blob.size+1:]
	}
	return root.flatten()
}
