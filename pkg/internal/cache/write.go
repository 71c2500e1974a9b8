package cache

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"strings"
)

// WriteFile writes an output file so that a reader, or an interrupted run, finds the old content or the
// new and never a part. Devices and pipes are written in place. A symbolic link to a regular file is
// replaced and not followed, because the repository under review may have planted it.
func WriteFile(path string, data []byte) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return replace(path, data, 0o666)
	case !info.Mode().IsRegular() || isDescriptor(path):
		return write(path, os.O_APPEND, data, 0)
	default:
		return replace(path, data, info.Mode().Perm())
	}
}

// isDescriptor recognises the names that look like regular files once the shell has redirected them.
func isDescriptor(path string) bool {
	return path == "/dev/stdout" || path == "/dev/stderr" ||
		strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/self/fd/")
}

// replace does not sync: it guards against a killed process, and a cache entry torn by a power cut is a miss.
func replace(path string, data []byte, perm fs.FileMode) error {
	temp := path + "." + rand.Text()[:12] + ".tmp"
	err := write(temp, os.O_CREATE|os.O_EXCL, data, perm)
	if err == nil {
		err = os.Rename(temp, path)
	}
	if err != nil {
		_ = os.Remove(temp)
		return &fs.PathError{Op: "write", Path: path, Err: errors.Unwrap(err)}
	}
	return nil
}

func write(path string, flag int, data []byte, perm fs.FileMode) error {
	file, err := os.OpenFile(path, os.O_WRONLY|flag, perm)
	if err != nil {
		return err
	}
	if _, err := file.Write(data); err != nil {
		file.Close()
		return err
	}
	return file.Close()
}
