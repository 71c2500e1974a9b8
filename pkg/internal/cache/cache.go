// Package cache keeps bytes on disk between runs. A key goes in and the bytes come out, or a miss:
// no fault of the disk is ever an error, and several runs may share one directory.
package cache

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"io"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"
)

// DefaultMaxBytes is the size that Trim keeps a store under unless the caller chooses another.
const DefaultMaxBytes = 1 << 30

// touchAfter is how coarse the record of last use is. It spares a warm run one write for each read.
const touchAfter = time.Hour

// A Key names an entry and is the secret that decrypts it.
type Key [32]byte

// KeyOf hashes the parts so that no other way of splitting the same bytes gives the same key.
func KeyOf(parts ...[]byte) Key {
	hash := sha256.New()
	var length [8]byte
	for _, part := range parts {
		binary.BigEndian.PutUint64(length[:], uint64(len(part)))
		hash.Write(length[:])
		hash.Write(part)
	}
	return Key(hash.Sum(nil))
}

// A Store is safe for concurrent use. A nil *Store holds nothing.
type Store struct {
	dir      string
	maxBytes int64
	grown    atomic.Bool
}

// DefaultDir returns $SEATRIAL_CACHE_DIR, else a folder in the user's cache directory, else "".
func DefaultDir() string {
	if dir := os.Getenv("SEATRIAL_CACHE_DIR"); dir != "" {
		return dir
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "seatrial")
}

// Open returns the store in dir without touching the disk. An empty dir gives nil.
func Open(dir string, maxBytes int64) *Store {
	if dir == "" {
		return nil
	}
	return &Store{dir: filepath.Join(dir, "v1"), maxBytes: maxBytes}
}

// Get returns what was put under key. A damaged entry is a miss.
func (s *Store) Get(key Key) ([]byte, bool) {
	if s == nil {
		return nil, false
	}
	file, err := os.Open(s.path(key))
	if err != nil {
		return nil, false
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || info.Size() > s.maxBytes {
		return nil, false
	}
	sealed := make([]byte, info.Size())
	if _, err := io.ReadFull(file, sealed); err != nil {
		return nil, false
	}
	data, err := cipherFor(key).Open(sealed[:0], nil, sealed, nil)
	if err != nil {
		return nil, false
	}
	if now := time.Now(); now.Sub(info.ModTime()) > touchAfter {
		_ = os.Chtimes(file.Name(), now, now) // a read-only store still serves
	}
	return data, true
}

// Put stores data under key, if the disk allows.
func (s *Store) Put(key Key, data []byte) {
	if s == nil || int64(len(data)) > s.maxBytes || os.MkdirAll(s.dir, 0o700) != nil {
		return
	}
	s.grown.Store(true)
	_ = replace(s.path(key), cipherFor(key).Seal(nil, nil, data, nil), 0o600)
}

func (s *Store) path(key Key) string {
	name := KeyOf([]byte("name"), key[:])
	return filepath.Join(s.dir, hex.EncodeToString(name[:]))
}

// cipherFor makes an entry readable only with the inputs that it was made from: renders hold Secret values.
func cipherFor(key Key) cipher.AEAD {
	secret := KeyOf([]byte("cipher"), key[:])
	// Neither call can fail with a 32-byte key.
	block, _ := aes.NewCipher(secret[:])
	gcm, _ := cipher.NewGCMWithRandomNonce(block)
	return gcm
}
