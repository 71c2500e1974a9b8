//go:build unix

package cache

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func contents(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func TestWriteFileReplacesWhole(t *testing.T) {
	path := filepath.Join(t.TempDir(), "report")
	require.NoError(t, os.WriteFile(path, []byte("old"), 0o600))
	reader, err := os.Open(path)
	require.NoError(t, err)
	defer reader.Close()

	require.NoError(t, WriteFile(path, []byte("new")))

	assert.Equal(t, "new", contents(t, path))
	seen, _ := io.ReadAll(reader)
	assert.Equal(t, "old", string(seen))
	info, err := os.Stat(path)
	require.NoError(t, err)
	assert.Equal(t, fs.FileMode(0o600), info.Mode().Perm())
}

func TestWriteFileDoesNotWriteThroughALink(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	require.NoError(t, os.WriteFile(target, []byte("kept"), 0o600))
	require.NoError(t, os.Symlink(target, link))

	require.NoError(t, WriteFile(link, []byte("new")))
	assert.Equal(t, "kept", contents(t, target))
	assert.Equal(t, "new", contents(t, link))
}

func TestWriteFileToDescriptors(t *testing.T) {
	reader, writer, err := os.Pipe()
	require.NoError(t, err)
	defer reader.Close()
	require.NoError(t, WriteFile(fmt.Sprintf("/dev/fd/%d", writer.Fd()), []byte("piped")))
	writer.Close()
	piped, _ := io.ReadAll(reader)
	assert.Equal(t, "piped", string(piped))

	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	require.NoError(t, err)
	defer log.Close()
	fmt.Fprint(log, "before ")
	require.NoError(t, WriteFile(fmt.Sprintf("/dev/fd/%d", log.Fd()), []byte("after")))
	assert.Equal(t, "before after", contents(t, log.Name()))
}

func TestWriteFileNamesTheTargetInErrors(t *testing.T) {
	path := filepath.Join(t.TempDir(), "missing", "report")
	assert.EqualError(t, WriteFile(path, nil), "write "+path+": no such file or directory")
}
