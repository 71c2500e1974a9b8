package fetch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/seatrial-dev/seatrial/pkg/internal/archive"
)

type mirrored struct{ dir, file string }

func listMirrors(dirs []string) ([]mirrored, error) {
	var charts []mirrored
	for _, dir := range dirs {
		entries, err := os.ReadDir(dir)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("a chart mirror cannot be read: %w", errors.Unwrap(err))
		}
		for _, entry := range entries {
			if !entry.IsDir() && strings.HasSuffix(entry.Name(), ".tgz") {
				charts = append(charts, mirrored{dir, entry.Name()})
			}
		}
	}
	return charts, nil
}

// findMirrored compares against a listing, so a name from the repository never becomes part of a path.
func findMirrored(charts []mirrored, name, want string) (mirrored, bool) {
	byVersion := map[string]mirrored{}
	var versions []string
	for _, chart := range charts {
		tag, ok := strings.CutPrefix(strings.TrimSuffix(chart.file, ".tgz"), name+"-")
		if !ok {
			continue
		}
		// A full version is required, or app-2-1.0.0.tgz would pass for a release of "app".
		version := versionOfTag(tag)
		if _, seen := byVersion[version]; !seen && (version == want || isVersion(version)) {
			byVersion[version] = chart
			versions = append(versions, version)
		}
	}
	version, ok := pick(versions, want)
	return byVersion[version], ok
}

func (m mirrored) read() ([]byte, error) {
	path := filepath.Join(m.dir, m.file)
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > archive.MaxCompressedBytes) {
		return nil, fmt.Errorf("%s in the mirror is not a file within the limit of %d MiB", m.file, archive.MaxCompressedBytes>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("%s in the mirror cannot be read: %w", m.file, errors.Unwrap(err))
	}
	return data, nil
}
