package analysis

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/policy"
	"github.com/seatrial-dev/seatrial/pkg/internal/spell"
	"github.com/seatrial-dev/seatrial/pkg/internal/tables"
	"github.com/seatrial-dev/seatrial/pkg/internal/tree"
	"github.com/seatrial-dev/seatrial/pkg/report"
	"github.com/seatrial-dev/seatrial/policies"
)

// Rules are the rules of a run, with the severities that the config gives them.
type Rules struct {
	*policy.Engine
	byID       map[string]policy.Rule
	severities map[string]report.Severity
}

// Rules compiles the user's rules, and checks what the config says of rules.
func (s *Session) Rules(ctx context.Context) (*Rules, error) {
	r := &Rules{
		Engine: policy.New(tables.Builtin().With(s.config.Providers, s.config.Operators), s.pool),
		byID:   map[string]policy.Rule{}, severities: map[string]report.Severity{},
	}
	files, levels, err := s.policyFiles()
	if err == nil && len(files) > 0 {
		err = r.AddUser(ctx, files)
	}
	if err != nil {
		return nil, err
	}
	for _, rule := range r.Rules() {
		r.byID[rule.ID] = rule
	}
	for _, id := range slices.Sorted(maps.Keys(levels)) {
		if !r.Has(id) {
			nearest, _ := spell.Nearest(id, slices.Collect(maps.Keys(r.byID)))
			return nil, fmt.Errorf("%s: unknown rule %q under rules; the nearest one is %q", s.config.Name, id, nearest)
		}
		r.severities[id], r.Off[id] = report.Severity(levels.Str(id)), levels.Str(id) == "off"
	}
	return r, nil
}

// Has reports whether there is a rule with this ID.
func (r *Rules) Has(id string) bool {
	_, ok := r.byID[id]
	return ok
}

// Describe returns a rule as the config leaves it.
func (r *Rules) Describe(id string) report.Rule {
	rule := r.byID[id]
	rule.Help, rule.Severity = rule.Page, cmp.Or(r.severities[id], rule.Severity)
	return rule.Rule
}

// severity applies the config, except to a finding that its rule demoted to a note for want of certainty.
func (r *Rules) severity(result policy.Result) report.Severity {
	usual := r.byID[result.Rule].Severity
	if !result.Severity.AtLeast(report.Note) {
		result.Severity = usual
	}
	if result.Severity == report.Note && usual != report.Note {
		return report.Note
	}
	return cmp.Or(r.severities[result.Rule], result.Severity)
}

// policyFiles gathers the Rego and the severities of the presets, the config and the flags.
func (s *Session) policyFiles() (files map[string][]byte, levels document.Map, err error) {
	files = map[string][]byte{}
	for _, name := range s.config.Presets {
		text, err := policies.FS.ReadFile("presets/" + name + ".yaml")
		if err != nil {
			return nil, nil, fmt.Errorf("%s: unknown preset %q; there are: %s", s.config.Name, name, strings.Join(presets(), ", "))
		}
		preset, _ := document.Values(text)
		levels = document.Merge(levels, preset.Map("rules"))
		for _, dir := range preset.Strs("policies") {
			for _, file := range []string{"rule.rego", "README.md"} {
				files[path.Join("preset", dir, file)], _ = policies.FS.ReadFile(path.Join(dir, file))
			}
		}
	}
	add := func(t *tree.Tree, dir, prefix string) (err error) {
		found := false
		t.Walk(dir, func(name string, isDir bool, _ error) bool {
			if extension := path.Ext(name); !isDir && err == nil && (extension == ".rego" || extension == ".md") {
				found = found || extension == ".rego"
				if files[path.Join(prefix, name)], err = t.Text(name); err != nil {
					err = fmt.Errorf("%s %w", name, err)
				}
			}
			return true
		})
		if !found {
			return fmt.Errorf("policy directory %s holds no .rego file", path.Join(prefix, dir))
		}
		return err
	}
	for _, dir := range s.config.Policies {
		if err := add(s.disk.Tree, dir, ""); err != nil {
			return nil, nil, err
		}
	}
	for _, dir := range s.Policies {
		if _, err := os.Stat(dir); err != nil {
			return nil, nil, fmt.Errorf("policy directory %s does not exist", dir)
		}
		prefix, inside := s.inside(dir)
		if !inside {
			prefix = filepath.ToSlash(dir)
		}
		given, err := tree.Open(dir, []string{"."})
		if err != nil {
			return nil, nil, err
		}
		err = add(given.Tree, ".", prefix)
		if _ = given.Close(); err != nil {
			return nil, nil, err
		}
	}
	return files, document.Merge(levels, s.config.Rules), nil
}

func presets() []string {
	names, _ := fs.Glob(policies.FS, "presets/*.yaml")
	for i, name := range names {
		names[i] = strings.TrimSuffix(path.Base(name), ".yaml")
	}
	return names
}
