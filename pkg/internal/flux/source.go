package flux

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"path"
	"strings"

	"github.com/fluxcd/pkg/sourceignore"
	"github.com/fluxcd/pkg/sourceignore/gitignore"

	"github.com/seatrial-dev/seatrial/pkg/internal/deploy"
	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/fetch"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/tree"
)

// artifact is the files of a source. Paths in Flux's objects start at root.
type artifact struct {
	tree *tree.Tree
	root string
	// own is set when it is made of this repository; unfiltered is then what .sourceignore was applied to.
	own        bool
	unfiltered *tree.Tree
}

func claimOn(env *deploy.Env, sourceID, wanted string) []deploy.Claim {
	if source := env.Known[sourceID]; source != nil && (source.Kind == "GitRepository" || source.Kind == "OCIRepository") {
		return []deploy.Claim{{URL: source.Spec().Str("url"), Path: wanted}}
	}
	return nil
}

// openSource returns the files of the source that read names, from which a path is wanted.
func openSource(ctx context.Context, env *deploy.Env, read *model.Read, wanted string) (artifact, error) {
	source := env.Known[read.ID]
	if source == nil {
		root, assumed := assumeOwn(env, read.ID, wanted)
		if read.Assumed = assumed; !assumed {
			return artifact{}, fmt.Errorf("its source %s is not in the repository", read.ID)
		}
		return filtered(env, artifact{tree: env.Repo, root: root, own: true}, ""), nil
	}
	if source.Kind == "ArtifactGenerator" {
		return generate(ctx, env, source, path.Base(read.ID))
	}
	spec := source.Spec()
	ref := spec.Map("ref")
	if root, own := env.Own(source.Name, spec.Str("url"), Branch(source), wanted); own {
		return filtered(env, artifact{tree: env.Repo, root: root, own: true}, spec.Str("ignore")), nil
	}
	var files *tree.Tree
	var err error
	switch {
	case document.HoldsUnknown(ref) || document.IsUnknown(spec.Str("url")):
		err = fmt.Errorf("its source %s depends on a variable that is not in the repository", source.ID)
	case source.Kind == "GitRepository":
		files, err = env.Git(ctx, fetch.Git{
			URL: spec.Str("url"), Branch: ref.Str("branch"), Tag: ref.Str("tag"), Semver: ref.Str("semver"),
			Name: ref.Str("name"), Commit: ref.Str("commit"),
		})
	case source.Kind == "OCIRepository":
		files, err = env.Artifact(ctx, fetch.Artifact{
			URL: spec.Str("url"), Tag: ref.Str("tag"), Semver: ref.Str("semver"), SemverFilter: ref.Str("semverFilter"),
			Digest: ref.Str("digest"), MediaType: spec.Str("layerSelector", "mediaType"),
		})
	default:
		err = fmt.Errorf("a %s cannot be fetched; map it to a directory under sources in the config", source.Kind)
	}
	if err != nil {
		return artifact{}, err
	}
	return filtered(env, artifact{tree: files, root: "."}, spec.Str("ignore")), nil
}

// Branch returns the branch that a source follows, or "".
func Branch(source *model.Object) string {
	if name, ok := strings.CutPrefix(source.Spec().Str("ref", "name"), "refs/heads/"); ok {
		return name
	}
	return source.Spec().Str("ref", "branch")
}

// assumeOwn decides whether a source that is not in git is the one that bootstrapping made.
func assumeOwn(env *deploy.Env, id, wanted string) (root string, own bool) {
	if root, own = env.Own(path.Base(id), "", "", wanted); own || strings.HasPrefix(id, "Helm") {
		return root, own
	}
	_, err := env.Repo.Resolve(tree.Clamp(env.Root, wanted))
	exists := err == nil && tree.Clamp(env.Root, wanted) != env.Root
	conventional := strings.HasSuffix(id, "/"+Namespace+"/"+Namespace)
	return env.Root, conventional && !env.Identity.Stated || exists && !env.Identity.Stated
}

type filterKey struct {
	tree         *tree.Tree
	root, ignore string
}

// filtered drops the files that source-controller leaves out of an artifact.
func filtered(env *deploy.Env, a artifact, ignore string) artifact {
	a.unfiltered = a.tree
	a.tree, _ = env.Trees.Get(filterKey{a.tree, a.root, ignore}, func() (*tree.Tree, error) {
		domain := func(name string) []string { return strings.Split(path.Join("source", name), "/") }
		var patterns []gitignore.Pattern
		for _, name := range a.tree.Paths() {
			if path.Base(name) == sourceignore.IgnoreFile && tree.Within(name, a.root) {
				text, _ := a.tree.Text(name)
				patterns = append(patterns, sourceignore.ReadPatterns(bytes.NewReader(text), domain(path.Dir(name)))...)
			}
		}
		patterns = append(patterns, sourceignore.ReadPatterns(strings.NewReader(ignore), domain(a.root))...)
		if len(patterns) == 0 {
			patterns = sourceignore.DefaultPatterns(domain(a.root))
		}
		matcher := sourceignore.NewMatcher(patterns)
		return a.tree.Filter(func(name string) bool { return !matcher.Match(domain(name), false) }), nil
	})
	return a
}

// find resolves a path in an artifact, or reports to the unit why it cannot.
func (a artifact) find(unit *model.Unit, what, written string, at model.Place) (string, bool) {
	name := tree.Clamp(a.root, written)
	_, err := a.tree.Resolve(name)
	if err == nil {
		return name, true
	}
	problem := model.Problem{Kind: model.Missing, Message: fmt.Sprintf("%s %s %v", what, written, err), Place: at}
	if document.IsUnknown(written) {
		problem.Excuse = fmt.Sprintf("its %s depends on a variable that is not in the repository", what)
	} else if _, err := cmp.Or(a.unfiltered, a.tree).Resolve(name); err == nil {
		problem.Message = fmt.Sprintf("%s %s is left out of the source by .sourceignore or spec.ignore", what, written)
	} else if a.own {
		problem.Hint = deploy.NearestPath(a.tree, a.root, name)
	}
	unit.Report(problem)
	return "", false
}

// OwnFiles returns the repository as its own source holds it, or with all set, as it is.
func OwnFiles(env *deploy.Env, all bool) *tree.Tree {
	if all {
		return env.Repo
	}
	return filtered(env, artifact{tree: env.Repo, root: env.Root}, "").tree
}
