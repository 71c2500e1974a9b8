package argo

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/seatrial-dev/seatrial/pkg/internal/deploy"
	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/fetch"
	"github.com/seatrial-dev/seatrial/pkg/internal/kustomize"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/tree"
	"github.com/seatrial-dev/seatrial/pkg/report"
)

// open returns the files of a git repository or OCI artifact, and the directory at which its paths start.
func open(ctx context.Context, env *deploy.Env, url, revision, wanted string) (*tree.Tree, string, error) {
	if root, own := env.Own("", url, revision, wanted); own {
		return env.Repo, root, nil
	}
	var t *tree.Tree
	var err error
	switch {
	case url == "" || document.IsUnknown(url+revision) || strings.Contains(url+revision, "{{"):
		err = errors.New("its repoURL or revision depends on a value that is not in the repository")
	case strings.HasPrefix(url, "oci://"):
		t, err = env.Artifact(ctx, fetch.Artifact{URL: url, Tag: revision})
	default:
		t, err = env.Git(ctx, fetch.Git{URL: url, Revision: revision})
	}
	return t, ".", err
}

func renderSource(ctx context.Context, env *deploy.Env, unit *model.Unit, s source) {
	isChart := s.Str("chart") != "" || strings.HasPrefix(s.Str("repoURL"), "oci://") && s.fields["helm"] != nil
	switch {
	case s.fields["plugin"] != nil:
		skip(unit, "a config management plugin renders it")
		mayDeploy(unit, s.Str("path"))
	case isChart:
		renderChart(ctx, env, unit, s, nil, "", "")
	case s.Str("ref") == "" || s.Str("path") != "":
		renderPath(ctx, env, unit, s)
	}
}

// skip gives up on one source of a unit.
func skip(unit *model.Unit, reason string) {
	if len(unit.Objects) > 0 {
		unit.Degrade(report.Partial, reason)
	} else {
		unit.Degrade(report.Skipped, reason)
	}
}

func renderPath(ctx context.Context, env *deploy.Env, unit *model.Unit, s source) {
	t, root, err := open(ctx, env, s.Str("repoURL"), s.Str("targetRevision"), s.Str("path"))
	if err != nil {
		skip(unit, err.Error())
		return
	}
	dir := tree.Clamp(root, s.Str("path"))
	if !t.IsDir(dir) {
		reportAbsent(unit, s, deploy.NearestPath(t, root, dir))
		return
	}
	for _, name := range []string{".argocd-source.yaml", ".argocd-source-" + unit.Name + ".yaml"} {
		text, _ := t.Text(path.Join(dir, name))
		overrides, _ := document.Values(text)
		s.fields = document.Merge(s.fields, overrides)
	}
	req := kustomize.Request{Tree: t, Dir: dir}
	switch {
	case s.fields["helm"] != nil || s.fields["kustomize"] == nil && s.fields["directory"] == nil && kustomize.Listing(t, dir) == "" && t.IsFile(path.Join(dir, "Chart.yaml")):
		renderChart(ctx, env, unit, s, t, root, dir)
		return
	case s.fields["directory"] == nil && kustomize.Listing(t, dir) != "":
		req.Edits = kustomizeEdits(s.Map("kustomize"))
		req.SkipMissingComponents = s.Bool("kustomize", "ignoreMissingComponents")
	default:
		req.Paths, req.SkipForeign = listDirectory(unit, t, dir, s.Map("directory")), true
	}
	built := env.Kustomize.Build(ctx, req)
	built.Into(unit, s.at.With("kustomize"), s.at.With("path"))
	for i := range s.List("kustomize", "patches") {
		unit.Patches = append(unit.Patches, s.at.With("kustomize", "patches", i))
	}
	for _, entry := range built.Entries {
		o := entry.Object(unit.Declaration.Spec().Str("destination", "namespace"))
		if o.CRD != nil && entry.Size != nil {
			o.CRD.Bytes = entry.Size()
		}
		unit.Add(o)
	}
}

var (
	variable = regexp.MustCompile(`\{\{.*?\}\}|\$\{.*?\}`)
	fillMeIn = regexp.MustCompile(`<[\w -]+>|(^|/)[A-Z]+(_[A-Z]+)+(/|$)`)
)

func reportAbsent(unit *model.Unit, s source, nearest string) {
	written := s.Str("path")
	mayDeploy(unit, cmp.Or(nearest, written))
	switch {
	case document.IsUnknown(written) || strings.Contains(written, "{{"):
		skip(unit, "its path depends on a value that is not in the repository")
	case fillMeIn.MatchString(written):
		skip(unit, "its path is a placeholder")
	default:
		unit.Report(model.Problem{Kind: model.Missing, Message: fmt.Sprintf("path %s does not exist", written), Place: s.at.With("path"), Hint: nearest})
	}
}

// mayDeploy keeps the charts at a path, which may hold variables, from being judged as helm install.
func mayDeploy(unit *model.Unit, dir string) {
	if dir != "" {
		unit.MayDeploy = append(unit.MayDeploy, path.Clean(variable.ReplaceAllString(dir, "*")))
	}
}

// MayDeploy reports whether a unit that could not be rendered may deploy a directory.
func MayDeploy(unit *model.Unit, dir string) bool {
	return slices.ContainsFunc(unit.MayDeploy, func(glob string) bool { return globMatches(glob, dir) })
}

func listDirectory(unit *model.Unit, t *tree.Tree, dir string, options document.Map) []string {
	paths := []string{}
	t.Walk(dir, func(name string, isDir bool, _ error) bool {
		rel := tree.Rel(name, dir)
		switch {
		case isDir || strings.HasPrefix(path.Base(name), ".argocd-source"):
		case options["exclude"] != nil && globMatches(options.Str("exclude"), rel):
		case options["include"] != nil && !globMatches(options.Str("include"), rel):
		case path.Ext(name) == ".jsonnet":
			unit.Degrade(report.Partial, "Jsonnet is not evaluated")
		case tree.IsYAML(name) || path.Ext(name) == ".json":
			if text, _ := t.Text(name); !bytes.Contains(text, []byte("+argocd:skip-file-rendering")) {
				paths = append(paths, name)
			}
		}
		return options.Bool("recurse")
	})
	return paths
}

var globSyntax = strings.NewReplacer(`\*\*/`, `(.*/)?`, `\*`, `.*`, `\?`, `.`, `\{`, `(`, `\}`, `)`, `,`, `|`, `\[`, `[`, `\]`, `]`)

// globMatches matches as Argo CD's globs do: * also crosses directories.
func globMatches(glob, name string) bool {
	matched, _ := regexp.MatchString("^(?:"+globSyntax.Replace(regexp.QuoteMeta(glob))+")$", name)
	return matched
}

func kustomizeEdits(options document.Map) document.Map {
	edits := document.Map{}
	for _, field := range strings.Fields("namePrefix nameSuffix namespace replicas commonLabels commonAnnotations patches components") {
		if options[field] != nil {
			edits[field] = options[field]
		}
	}
	if options.Bool("labelWithoutSelector") && edits["commonLabels"] != nil {
		edits["labels"] = []any{map[string]any{"pairs": edits["commonLabels"]}}
		delete(edits, "commonLabels")
	}
	for _, override := range options.Strs("images") {
		name, image, renamed := strings.Cut(override, "=")
		if !renamed {
			image = name
		}
		match := imageParts.FindStringSubmatch(image)
		entry := map[string]any{"name": cmp.Or(imageParts.FindStringSubmatch(name)[1], name), "newName": match[1], "newTag": match[2], "digest": match[3]}
		edits["images"] = append(edits.List("images"), entry)
	}
	return edits
}

var imageParts = regexp.MustCompile(`(?s)^(.*?)(?::([^:/@]+))?(?:@(.+))?$`)
