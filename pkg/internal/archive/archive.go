// Package archive turns an untrusted .tgz into its files, in memory and within fixed limits.
package archive

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
)

// The limits are several times what the largest public charts and CRDs need.
const (
	MaxCompressedBytes = 64 << 20
	MaxUnpackedBytes   = 256 << 20
	MaxFileBytes       = 32 << 20
	MaxFiles           = 50_000
)

// maxPathBytes is Linux's PATH_MAX: no controller could unpack a longer name.
const maxPathBytes = 4096

var errUnpackedSize = fmt.Errorf("the unpacked size is over the limit of %d MiB", MaxUnpackedBytes>>20)

// Unpack returns the regular files of a .tgz by their clean, slash-separated paths.
// Links and devices are skipped. Of two entries with one path the later wins, as in tar.
func Unpack(data []byte) (map[string][]byte, error) {
	if len(data) > MaxCompressedBytes {
		return nil, fmt.Errorf("the archive is over the limit of %d MiB", MaxCompressedBytes>>20)
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, errors.New("not a gzip archive")
	}
	// archive/tar consumes extended headers without showing them, so the stream needs a limit of its own.
	stream := &io.LimitedReader{R: unzipped, N: MaxUnpackedBytes}
	damaged := func(err error) error {
		if stream.N == 0 {
			return errUnpackedSize
		}
		return fmt.Errorf("the archive is damaged: %w", err)
	}

	entries := tar.NewReader(stream)
	files := map[string][]byte{}
	var budget Budget
	for {
		header, err := entries.Next()
		if err == io.EOF {
			break
		}
		if err != nil {
			return nil, damaged(err)
		}
		// Old Helm releases on Windows wrote backslashes, and Helm still reads them.
		name := path.Clean(strings.ReplaceAll(header.Name, `\`, "/"))
		if err := budget.Add(name, header.Size); err != nil {
			return nil, err
		}
		if header.Typeflag != tar.TypeReg || name == "." {
			continue
		}
		content := make([]byte, header.Size)
		if _, err := io.ReadFull(entries, content); err != nil {
			return nil, entryError(name, damaged(err))
		}
		files[name] = content
	}
	// gzip checks its CRC only at the end of the stream. Like Helm, ignore bytes that follow it.
	if _, err := io.Copy(io.Discard, stream); (err != nil && !errors.Is(err, gzip.ErrHeader)) || stream.N == 0 {
		return nil, damaged(err)
	}
	return files, nil
}

// A Budget holds one tree of files to the limits. The zero value is ready to use.
type Budget struct {
	entries int
	bytes   int64
}

// Add counts an entry before it is read, and refuses one that leaves the tree or breaks a limit.
func (b *Budget) Add(name string, size int64) error {
	b.entries++
	b.bytes += max(size, 0)
	switch {
	case len(name) > maxPathBytes:
		return entryError(name, fmt.Errorf("the path is over the limit of %d bytes", maxPathBytes))
	case path.IsAbs(name) || strings.Index(name, ":/") == 1:
		return entryError(name, errors.New("the path is absolute"))
	case name == ".." || strings.HasPrefix(name, "../"):
		return entryError(name, errors.New("the path leaves the archive"))
	case size > MaxFileBytes:
		return entryError(name, fmt.Errorf("the file is over the limit of %d MiB", MaxFileBytes>>20))
	case b.bytes > MaxUnpackedBytes:
		return entryError(name, errUnpackedSize)
	case b.entries > MaxFiles:
		return entryError(name, fmt.Errorf("the file count is over the limit of %d", MaxFiles))
	}
	return nil
}

func entryError(name string, err error) error {
	return fmt.Errorf("entry %.120q: %w", name, err)
}
