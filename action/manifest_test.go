package action

import (
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestNoExpressionIsPastedIntoAScript(t *testing.T) {
	for _, s := range loadManifest(t).Runs.Steps {
		assert.NotContains(t, s.Run, "${{", s.Name)
	}
}

func TestActionsArePinnedByCommit(t *testing.T) {
	files, err := filepath.Glob("../.github/workflows/*.yml")
	require.NoError(t, err)
	for _, file := range append(files, "../action.yml") {
		uses := regexp.MustCompile(`uses: (\S+)`).FindAllStringSubmatch(read(t, file), -1)
		assert.NotEmpty(t, uses, file)
		for _, use := range uses {
			assert.Regexp(t, `^\./$|@[0-9a-f]{40}$`, use[1], file)
		}
	}
}

func TestManualListsEveryInputAndOutput(t *testing.T) {
	m, manual := loadManifest(t), read(t, "../docs/action.md")
	for name := range m.Inputs {
		assert.Contains(t, manual, "`"+name+"`")
	}
	for name := range m.Outputs {
		assert.Contains(t, manual, "`"+name+"`")
	}
}
