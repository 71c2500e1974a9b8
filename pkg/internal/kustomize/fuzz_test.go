package kustomize

import (
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var remoteBases = map[string][3]string{
	"https://example.com/org/repo//deploy/base?ref=v1": {"https://example.com/org/repo", "deploy/base", "v1"},
	"https://example.com/org/repo/deploy?version=v1":   {"https://example.com/org/repo", "deploy", "v1"},
	"git::https://example.com/a/b/repo.git/deploy":     {"https://example.com/a/b/repo.git", "deploy", ""},
	"git@example.com:org/repo.git//deploy":             {"git@example.com:org/repo.git", "deploy", ""},
	"ssh://git@example.com/org/repo":                   {"ssh://git@example.com/org/repo", ".", ""},
	"https://example.com/org/repo//../../outside":      {"https://example.com/org/repo", "outside", ""},
	"https://example.com/org/repo/raw/install.yaml":    {"https://example.com/org/repo/raw/install.yaml", "", ""},
}

func TestSplitRemote(t *testing.T) {
	for entry, want := range remoteBases {
		repository, dir, isGit := splitRemote(entry)
		assert.Equal(t, want, [3]string{repository.URL, dir, repository.Revision})
		assert.Equal(t, want[1] != "", isGit, entry)
	}
}

func FuzzSplitRemote(f *testing.F) {
	for entry := range remoteBases {
		f.Add(entry)
	}
	f.Fuzz(func(t *testing.T, entry string) {
		if !isRemote(entry) {
			t.Skip()
		}
		repository, dir, _ := splitRemote(entry)
		require.False(t, path.IsAbs(dir) || strings.HasPrefix(dir+"/", "../"), dir)
		require.NotEmpty(t, repository.URL)
		require.NotEqual(t, byte('-'), repository.URL[0])
	})
}
