package archive

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func pack(t testing.TB, headers ...tar.Header) []byte {
	var out bytes.Buffer
	zipped, _ := gzip.NewWriterLevel(&out, gzip.BestSpeed)
	entries := tar.NewWriter(zipped)
	for _, header := range headers {
		require.NoError(t, entries.WriteHeader(&header))
		_, err := entries.Write(bytes.Repeat([]byte("x"), int(header.Size)))
		require.NoError(t, err)
	}
	require.NoError(t, entries.Close())
	require.NoError(t, zipped.Close())
	return out.Bytes()
}

func TestUnpackKeepsRegularFiles(t *testing.T) {
	data := pack(t,
		tar.Header{Name: "./", Typeflag: tar.TypeDir},
		tar.Header{Name: "./app/Chart.yaml", Size: 1},
		tar.Header{Name: `app\values.yaml`, Size: 2},
		tar.Header{Name: "app/empty"},
		tar.Header{Name: "app/soft", Typeflag: tar.TypeSymlink, Linkname: "../../outside"},
		tar.Header{Name: "app/hard", Typeflag: tar.TypeLink, Linkname: "app/Chart.yaml"},
	)
	for _, padding := range []int{0, 512} {
		files, err := Unpack(append(slices.Clone(data), make([]byte, padding)...))
		require.NoError(t, err)
		assert.Equal(t, map[string][]byte{"app/Chart.yaml": []byte("x"), "app/values.yaml": []byte("xx"), "app/empty": {}}, files)
	}
}

func TestUnpackRefuses(t *testing.T) {
	good := pack(t, tar.Header{Name: "a", Size: 100})
	badChecksum := slices.Clone(good)
	badChecksum[len(good)-5]++
	for want, data := range map[string][]byte{
		`entry "../b": the path leaves the archive`:         pack(t, tar.Header{Name: "a/../../b"}),
		`entry "../c": the path leaves the archive`:         pack(t, tar.Header{Name: `..\c`}),
		`entry "/a": the path is absolute`:                  pack(t, tar.Header{Name: "/a"}),
		`entry "C:/a": the path is absolute`:                pack(t, tar.Header{Name: `C:\a`}),
		`entry "../\x1b": the path leaves`:                  pack(t, tar.Header{Name: "../\x1b"}),
		`the path is over the limit of 4096 bytes`:          pack(t, tar.Header{Name: strings.Repeat("a", 5000)}),
		`entry "big": the file is over the limit of 32 MiB`: pack(t, tar.Header{Name: "big", Size: MaxFileBytes + 1}),
		`entry "a": the file count is over the limit`:       pack(t, slices.Repeat([]tar.Header{{Name: "a"}}, MaxFiles+1)...),
		`the archive is over the limit of 64 MiB`:           make([]byte, MaxCompressedBytes+1),
		`not a gzip archive`:                                []byte("<html>not found</html>"),
		`the archive is damaged: unexpected EOF`:            good[:len(good)/2],
		`the archive is damaged: gzip: invalid checksum`:    badChecksum,
	} {
		_, err := Unpack(data)
		assert.ErrorContains(t, err, want)
	}
}

func TestUnpackBoundsWhatFollowsTheEntries(t *testing.T) {
	var filler bytes.Buffer
	zipped := gzip.NewWriter(&filler)
	_, _ = zipped.Write(make([]byte, 1<<20))
	require.NoError(t, zipped.Close())

	_, err := Unpack(append(pack(t), bytes.Repeat(filler.Bytes(), MaxUnpackedBytes>>20)...))
	assert.EqualError(t, err, "the unpacked size is over the limit of 256 MiB")
}

func TestBudgetAddsUpSizes(t *testing.T) {
	var budget Budget
	for range MaxUnpackedBytes / MaxFileBytes {
		require.NoError(t, budget.Add("full", MaxFileBytes))
	}
	assert.EqualError(t, budget.Add("last", 1), `entry "last": the unpacked size is over the limit of 256 MiB`)
}

// The fuzzer changes the tar stream, since nearly every change to a gzip stream only breaks its checksum.
func FuzzUnpack(f *testing.F) {
	for _, name := range []string{"app/Chart.yaml", "../x", strings.Repeat("long/", 60) + "x"} {
		unzipped, err := gzip.NewReader(bytes.NewReader(pack(f, tar.Header{Name: name, Size: 3})))
		require.NoError(f, err)
		var raw bytes.Buffer
		_, err = raw.ReadFrom(unzipped)
		require.NoError(f, err)
		f.Add(raw.Bytes())
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		var data bytes.Buffer
		zipped, _ := gzip.NewWriterLevel(&data, gzip.NoCompression)
		_, _ = zipped.Write(raw)
		require.NoError(t, zipped.Close())
		files, _ := Unpack(data.Bytes())
		for name, content := range files {
			require.True(t, strings.HasPrefix(path.Join("root", name), "root/") && !path.IsAbs(name), name)
			require.LessOrEqual(t, len(content), MaxFileBytes)
		}
	})
}
