package cache

import (
	"bytes"
	"encoding/hex"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func key(name string) Key { return KeyOf([]byte(name)) }

func has(store *Store, name string) bool {
	_, ok := store.Get(key(name))
	return ok
}

func age(t *testing.T, path string, by time.Duration) {
	then := time.Now().Add(-by)
	require.NoError(t, os.Chtimes(path, then, then))
}

func TestKeyOfKeepsPartsApart(t *testing.T) {
	assert.NotEqual(t, KeyOf([]byte("ab"), []byte("c")), KeyOf([]byte("a"), []byte("bc")))
	assert.NotEqual(t, KeyOf(), KeyOf(nil))
}

func TestEntriesOutliveTheRunAndAreOpaque(t *testing.T) {
	dir, k := t.TempDir(), key("a")
	Open(dir, DefaultMaxBytes).Put(k, []byte("password: hunter2"))

	store := Open(dir, DefaultMaxBytes)
	data, ok := store.Get(k)
	assert.True(t, ok)
	assert.Equal(t, "password: hunter2", string(data))

	sealed, err := os.ReadFile(store.path(k))
	require.NoError(t, err)
	assert.NotContains(t, string(sealed), "hunter2")
	assert.NotContains(t, store.path(k), hex.EncodeToString(k[:]))
}

func TestDamageIsAMiss(t *testing.T) {
	store := Open(t.TempDir(), DefaultMaxBytes)
	store.Put(key("other"), []byte("value"))
	other, err := os.ReadFile(store.path(key("other")))
	require.NoError(t, err)
	store.Put(key("a"), []byte("value"))
	own, err := os.ReadFile(store.path(key("a")))
	require.NoError(t, err)

	for _, damaged := range [][]byte{nil, own[:5], own[:len(own)-1], other} {
		require.NoError(t, os.WriteFile(store.path(key("a")), damaged, 0o600))
		assert.False(t, has(store, "a"))
	}
}

func TestUnusableStoreHoldsNothing(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(file, nil, 0o600))
	for _, store := range []*Store{nil, Open("", DefaultMaxBytes), Open(file, DefaultMaxBytes), Open(t.TempDir(), 1)} {
		store.Put(key("a"), []byte("value"))
		assert.False(t, has(store, "a"))
		store.Trim()
	}
}

func TestRunsShareADirectory(t *testing.T) {
	dir, value := t.TempDir(), bytes.Repeat([]byte("x"), 1<<16)
	var runs sync.WaitGroup
	for range 4 {
		runs.Go(func() {
			store := Open(dir, DefaultMaxBytes)
			for range 20 {
				store.Put(key("a"), value)
				data, _ := store.Get(key("a"))
				assert.True(t, bytes.Equal(value, data))
			}
		})
	}
	runs.Wait()
}

func TestTrimEvictsLeastRecentlyUsed(t *testing.T) {
	dir := t.TempDir()
	store := Open(dir, 2500)
	for i, name := range []string{"newest", "middle", "oldest"} {
		store.Put(key(name), make([]byte, 1000))
		age(t, store.path(key(name)), time.Duration(i+1)*24*time.Hour)
	}
	foreign, abandoned, active := filepath.Join(store.dir, "notes"), store.path(key("x"))+".A.tmp", store.path(key("x"))+".B.tmp"
	for _, path := range []string{foreign, abandoned, active} {
		require.NoError(t, os.WriteFile(path, make([]byte, 1000), 0o600))
	}
	age(t, foreign, 1000*time.Hour)
	age(t, abandoned, 2*abandonedAfter)
	require.True(t, has(store, "oldest"))

	Open(dir, 0).Trim()
	assert.FileExists(t, store.path(key("middle")), "a run that wrote nothing evicts nothing")

	store.Trim()
	assert.Equal(t, []bool{true, false, true}, []bool{has(store, "newest"), has(store, "middle"), has(store, "oldest")})
	assert.FileExists(t, foreign)
	assert.FileExists(t, active)
	assert.NoFileExists(t, abandoned)
}

func TestDefaultDir(t *testing.T) {
	t.Setenv("SEATRIAL_CACHE_DIR", "elsewhere")
	assert.Equal(t, "elsewhere", DefaultDir())
	t.Setenv("SEATRIAL_CACHE_DIR", "")
	t.Setenv("HOME", t.TempDir())
	assert.Equal(t, "seatrial", filepath.Base(DefaultDir()))
}
