package analysis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"

	"github.com/seatrial-dev/seatrial/pkg/internal/cache"
	"github.com/seatrial-dev/seatrial/pkg/internal/suppress"
	"github.com/seatrial-dev/seatrial/pkg/internal/tree"
)

func (s *Session) readBaseline() (map[string]bool, error) {
	name := cmp.Or(s.config.Baseline, suppress.BaselineFile)
	text, err := s.disk.Text(name)
	if s.Baseline != "" {
		name = s.Baseline
		text, err = s.readGiven(name)
	} else if errors.Is(err, tree.ErrNotExist) && s.config.Baseline == "" {
		return map[string]bool{}, nil
	}
	var accepted map[string]bool
	if err == nil {
		accepted, err = suppress.ReadBaseline(text)
	}
	if err != nil {
		return nil, fmt.Errorf("baseline %s: %w", name, err)
	}
	return accepted, nil
}

// WriteBaseline accepts all that is found now, and returns the file's name.
func (s *Session) WriteBaseline(ctx context.Context) (string, error) {
	if len(s.Clusters) > 0 {
		return "", errors.New("a baseline holds for all clusters; write it without --cluster")
	}
	name, file := s.Baseline, s.Baseline
	if name == "" {
		name = cmp.Or(s.config.Baseline, suppress.BaselineFile)
		dir, inside := s.inside(filepath.Join(s.Root, path.Dir(name)))
		if file = filepath.Join(s.Root, dir, path.Base(name)); !inside {
			return "", fmt.Errorf("baseline %s: its directory is not in the repository", name)
		}
	}
	w, err := s.Expand(ctx)
	if err != nil {
		return "", err
	}
	v, err := s.judge(ctx, w)
	if err != nil {
		return "", err
	}
	return name, cache.WriteFile(file, suppress.WriteBaseline(v.found))
}
