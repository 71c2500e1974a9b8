package action

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const archiveName = "seatrial_1.2.3_linux_amd64.tar.gz"

func releaseArchive(t *testing.T) []byte {
	t.Helper()
	var archive bytes.Buffer
	zw := gzip.NewWriter(&archive)
	tw := tar.NewWriter(zw)
	require.NoError(t, tw.AddFS(fstest.MapFS{"seatrial": {Data: []byte(read(t, recorder)), Mode: 0o755}}))
	require.NoError(t, tw.Close())
	require.NoError(t, zw.Close())
	return archive.Bytes()
}

// released returns a job that uses the action at v1.2.3, whose release holds the given files.
// The action's source is a program that says what version it was built as, and exits 3.
func released(t *testing.T, files fstest.MapFS) job {
	t.Helper()
	server := httptest.NewServer(http.StripPrefix("/acme/seatrial/releases/download/v1.2.3", http.FileServerFS(files)))
	t.Cleanup(server.Close)

	j := newRemote(t).push()
	j.github["server_url"], j.github["action_repository"], j.github["action_ref"] = server.URL, "acme/seatrial", "v1.2.3"
	j.source, j.caches = filepath.Join(t.TempDir(), "action source"), t.TempDir()
	copyTree(t, ".", filepath.Join(j.source, "action"))
	write(t, filepath.Join(j.source, "go.mod"), "module example.com/version\n")
	write(t, filepath.Join(j.source, "cmd/seatrial/main.go"),
		`package main; import "os"; var version string; func main() { println("built as", version); os.Exit(3) }`)
	return j
}

func checksums(archive []byte) *fstest.MapFile {
	return &fstest.MapFile{Data: fmt.Appendf(nil, "%064d  %s.sbom\n%x  %s\n", 0, archiveName, sha256.Sum256(archive), archiveName)}
}

func TestReleaseIsDownloaded(t *testing.T) {
	archive := releaseArchive(t)
	j := released(t, fstest.MapFS{archiveName: {Data: archive}, "checksums.txt": checksums(archive)})
	res := j.run(t)
	assert.Equal(t, 0, res.code)
	assert.Contains(t, j.arguments(t), "lint")
	assert.NotContains(t, res.ran, "Set up Go")
}

func TestReleaseWithAWrongChecksumIsNeverRun(t *testing.T) {
	j := released(t, fstest.MapFS{archiveName: {Data: releaseArchive(t)}, "checksums.txt": checksums([]byte("another"))})
	res := j.run(t)
	assert.Equal(t, 2, res.code)
	assert.Contains(t, res.log, archiveName+" does not match its checksum")
	assert.Equal(t, []string{"Find or download seatrial"}, res.ran)
}

func TestWithoutAChecksummedReleaseTheSourceIsBuilt(t *testing.T) {
	archive := &fstest.MapFile{Data: releaseArchive(t)}
	for name, files := range map[string]fstest.MapFS{
		"no release":        {},
		"no checksums":      {archiveName: archive},
		"not in checksums":  {archiveName: archive, "checksums.txt": {}},
		"only the checksum": {"checksums.txt": checksums(archive.Data)},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Contains(t, released(t, files).run(t).log, "built as 1.2.3\n")
		})
	}
}

func TestBuildIsReusedUntilTheSourceChanges(t *testing.T) {
	j := released(t, nil)
	j.github["action_ref"] = "main"
	assert.Contains(t, j.run(t).ran, "Build seatrial")

	again := j.run(t)
	assert.NotContains(t, again.ran, "Set up Go")
	assert.Contains(t, again.log, "built as main\n")

	write(t, filepath.Join(j.source, "rules/new.rego"), "package new\n")
	assert.Contains(t, j.run(t).ran, "Build seatrial")
}

func TestOddRefStaysOutOfTheLinkerFlags(t *testing.T) {
	j := released(t, nil)
	j.github["action_ref"] = "x -X main.version=planted"
	assert.Contains(t, j.run(t).log, "built as dev\n")
}

func TestBrokenRunUploadsNothing(t *testing.T) {
	j := released(t, nil)
	j.inputs["upload-sarif"] = "true"
	res := j.run(t)
	assert.Equal(t, 3, res.code)
	assert.Equal(t, "3", res.outputs["exit-code"])
	assert.NotContains(t, res.ran, "Upload to code scanning")
}

func TestBinaryInputMustExist(t *testing.T) {
	res := job{workspace: t.TempDir(), inputs: map[string]string{"binary": "./absent"}}.run(t)
	assert.Equal(t, 2, res.code)
	assert.Contains(t, res.log, "the binary input names no executable file")
}
