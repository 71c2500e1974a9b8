package flux

import (
	"context"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/seatrial-dev/seatrial/pkg/internal/archive"
	"github.com/seatrial-dev/seatrial/pkg/internal/deploy"
	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/tree"
)

type generatedKey struct {
	generator *model.Object
	name      string
}

// generate makes one artifact of an ArtifactGenerator. Its files keep their origin in the repository.
func generate(ctx context.Context, env *deploy.Env, generator *model.Object, name string) (artifact, error) {
	t, err := env.Trees.Get(generatedKey{generator, name}, func() (*tree.Tree, error) {
		files := map[string]*tree.File{}
		for _, wanted := range generator.Spec().Maps("artifacts") {
			for _, step := range wanted.Maps("copy") {
				if wanted.Str("name") != name {
					break
				}
				alias, pattern, _ := strings.Cut(strings.TrimPrefix(step.Str("from"), "@"), "/")
				source, err := generatorSource(ctx, env, generator, alias, pattern)
				if err != nil {
					return nil, err
				}
				copyStep(files, source, pattern, step)
			}
		}
		return tree.New(files), nil
	})
	return artifact{tree: t, root: ".", own: true}, err
}

func generatorSource(ctx context.Context, env *deploy.Env, generator *model.Object, alias, pattern string) (artifact, error) {
	for _, ref := range generator.Spec().Maps("sources") {
		id := refID(ref, "", generator.Namespace)
		if known := env.Known[id]; ref.Str("alias") == alias && (known == nil || known.Kind != generator.Kind) {
			base, _ := doublestar.SplitPattern(pattern)
			return openSource(ctx, env, &model.Read{ID: id}, base)
		}
	}
	return artifact{}, fmt.Errorf("%s has no source %q that seatrial can read", generator.ID, alias)
}

// copyStep copies as cp does: dir/ keeps the directory's name, and a glob drops what precedes it.
func copyStep(files map[string]*tree.File, source artifact, pattern string, step document.Map) {
	to := strings.TrimPrefix(strings.TrimPrefix(step.Str("to"), "@artifact"), "/")
	base, _ := doublestar.SplitPattern(pattern)
	if !strings.ContainsAny(pattern, "*?[{") {
		pattern = path.Clean(pattern)
		base = path.Dir(pattern)
	}
	source.tree.Walk(tree.Clamp(source.root, base), func(name string, isDir bool, err error) bool {
		rel := tree.Rel(name, source.root)
		matches := func(glob string) bool { return doublestar.MatchUnvalidated(glob, rel) }
		excluded := slices.ContainsFunc(step.Strs("exclude"), func(glob string) bool { return matches(glob) || matches("**/"+glob) })
		if isDir || err != nil || excluded || !matches(pattern) && !tree.Within(rel, pattern) {
			return true
		}
		target := tree.Clamp(".", path.Join(to, tree.Rel(rel, base)))
		if rel == pattern && to != "" && !strings.HasSuffix(to, "/") {
			target = tree.Clamp(".", to)
		}
		put(files, target, source.tree, name, step.Str("strategy"))
		return true
	})
}

func put(files map[string]*tree.File, target string, from *tree.Tree, name, strategy string) {
	data, _ := from.Read(name)
	switch {
	case strategy == "Extract":
		unpacked, _ := archive.Unpack(data) // Flux too skips what is no archive
		for inner, content := range unpacked {
			files[tree.Clamp(path.Dir(target), inner)] = tree.Holding(content, "")
		}
	case strategy == "Merge" && files[target] != nil:
		existing, _ := tree.New(map[string]*tree.File{"f": files[target]}).Text("f")
		below, _ := document.Values(existing)
		above, _ := document.Values(data)
		merged, _ := json.Marshal(document.Merge(below, above))
		files[target] = tree.Holding(merged, "")
	default:
		files[target] = from.File(name)
	}
}
