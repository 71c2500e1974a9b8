package argo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/seatrial-dev/seatrial/pkg/internal/deploy"
	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/kube"
	"github.com/seatrial-dev/seatrial/pkg/internal/stencil"
	"github.com/seatrial-dev/seatrial/pkg/internal/tree"
)

var errTooMany = fmt.Errorf("a generator makes more than the limit of %d Applications, or nests too deeply", MaxGenerated)

// generate returns a generator's sets of parameters.
func (s set) generate(ctx context.Context, generator document.Map, depth int) (parameters []document.Map, err error) {
	kinds := slices.DeleteFunc(slices.Sorted(maps.Keys(generator)), func(key string) bool { return key == "selector" })
	if len(kinds) == 0 {
		return nil, nil
	}
	options := generator.Map(kinds[0])
	switch {
	case depth > 2:
		err = errTooMany
	case kinds[0] == "list":
		parameters = options.Maps("elements")
		more, _ := document.Text{Data: []byte(options.Str("elementsYaml"))}.DecodeAsHelm()
		parameters = append(parameters, document.Map{"items": more}.Maps("items")...)
	case kinds[0] == "clusters":
		parameters, err = s.clusters(options)
	case kinds[0] == "git":
		parameters, err = s.git(ctx, options)
	case kinds[0] == "matrix":
		parameters, err = s.matrix(ctx, options.Maps("generators"), depth+1)
	case kinds[0] == "merge":
		parameters, err = s.merge(ctx, options, depth+1)
	default:
		err = fmt.Errorf("the %s generator cannot be evaluated from the repository", kinds[0])
	}
	for i := range parameters {
		if options["values"] != nil && err == nil {
			var filled []document.Map
			if filled, err = s.fill(ctx, document.Map{"values": options["values"]}, parameters[i:i+1]); err == nil {
				parameters[i] = document.Merge(parameters[i], filled[0])
			}
		}
	}
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(parameters, func(one document.Map) bool { return !kube.Selects(generator.Map("selector"), flatten(one)) }), nil
}

// clusters takes the clusters that the config declares. Each entry point evaluates the generator
// for all of them, unless it is one of them itself.
func (s set) clusters(options document.Map) (parameters []document.Map, err error) {
	declared := s.env.Config.Clusters
	if len(declared) == 0 {
		return nil, errors.New("the cluster generator needs clusters to be declared in the config")
	}
	for _, cluster := range declared {
		isOtherEntry := cluster.Name != s.env.Cluster.Name && len(cluster.Paths)+len(cluster.Charts) > 0
		labels := map[string]string{"argocd.argoproj.io/secret-type": "cluster"}
		if maps.Copy(labels, cluster.Labels); isOtherEntry || !kube.Selects(options.Map("selector"), labels) {
			continue
		}
		server := "https://" + cluster.Name + ".invalid"
		if cluster.Name == s.env.Cluster.Name {
			server = inCluster
		}
		var one document.Map
		err = document.Convert(map[string]any{
			"name": cluster.Name, "nameNormalized": stencil.Normalize(cluster.Name), "server": cmp.Or(cluster.Server, server), "project": "",
			"metadata": map[string]any{"labels": labels, "annotations": cluster.Annotations},
		}, &one)
		parameters = append(parameters, one)
	}
	return parameters, err
}

// SetClaims lists the directories in which a set's git generators look.
func SetClaims(generators []document.Map) (claims []deploy.Claim) {
	for _, generator := range generators {
		for _, entry := range append(generator.Maps("git", "directories"), generator.Maps("git", "files")...) {
			fixed, _, _ := strings.Cut(strings.ReplaceAll(entry.Str("path"), "{{", "*"), "*")
			claims = append(claims, deploy.Claim{URL: generator.Str("git", "repoURL"), Path: fixed[:strings.LastIndex(fixed, "/")+1]})
		}
		claims = append(claims, SetClaims(append(generator.Maps("matrix", "generators"), generator.Maps("merge", "generators")...))...)
	}
	return claims
}

func (s set) git(ctx context.Context, options document.Map) (parameters []document.Map, err error) {
	claims := SetClaims([]document.Map{{"git": options}})
	if len(claims) == 0 {
		return nil, nil
	}
	s.env.Learn(claims)
	t, root, err := open(ctx, s.env, options.Str("repoURL"), options.Str("revision"), claims[0].Path)
	if err != nil {
		return nil, err
	}
	selected := func(entries []document.Map, name string, matches func(glob, name string) bool) (in bool) {
		for _, entry := range entries {
			if matches(path.Clean(entry.Str("path")), name) {
				if in = true; entry.Bool("exclude") {
					return false
				}
			}
		}
		return in
	}
	directories, files := options.Maps("directories"), options.Maps("files")
	t.Walk(root, func(name string, isDir bool, _ error) bool {
		rel := tree.Rel(name, root)
		if isDir && strings.HasPrefix(path.Base(rel), ".") {
			return false
		}
		if isDir && selected(directories, rel, func(glob, name string) bool { ok, _ := path.Match(glob, name); return ok }) {
			parameters = append(parameters, s.pathParameters(options.Str("pathParamPrefix"), rel, ""))
		}
		if !isDir && selected(files, rel, globMatches) {
			text, _ := t.Text(name)
			content, fault := document.Text{Data: text, Line: 1}.DecodeAsHelm()
			if fault != nil {
				err = fmt.Errorf("%s does not parse: %w", rel, fault)
			}
			items, isList := content.([]any)
			if !isList {
				items = []any{content}
			}
			for _, item := range items {
				parameters = append(parameters, document.Merge(document.AsMap(item), s.pathParameters(options.Str("pathParamPrefix"), path.Dir(rel), path.Base(rel))))
			}
		}
		return true
	})
	return parameters, err
}

func (s set) pathParameters(prefix, dir, file string) document.Map {
	fields := document.Map{"basename": path.Base(dir), "basenameNormalized": stencil.Normalize(path.Base(dir))}
	if file != "" {
		fields["filename"], fields["filenameNormalized"] = file, stencil.Normalize(file)
	}
	parameters := document.Map{"path": dir}
	var segments []any
	for i, segment := range strings.Split(dir, "/") {
		segments, parameters[fmt.Sprintf("path[%d]", i)] = append(segments, segment), segment
	}
	for name, value := range fields {
		parameters["path."+name] = value
	}
	if s.goTemplate {
		parameters = document.Map{"path": document.Merge(fields, document.Map{"path": dir, "segments": segments})}
	}
	if prefix != "" {
		return document.Map{prefix: parameters}
	}
	return parameters
}

// matrix pairs two generators; the second may use the parameters of the first.
func (s set) matrix(ctx context.Context, generators []document.Map, depth int) (parameters []document.Map, err error) {
	if len(generators) != 2 {
		return nil, errors.New("a matrix generator needs exactly two generators")
	}
	firsts, err := s.generate(ctx, generators[0], depth)
	if err != nil {
		return nil, err
	}
	filled, err := s.fill(ctx, generators[1], firsts)
	for i := 0; i < len(filled) && err == nil; i++ {
		var seconds []document.Map
		seconds, err = s.generate(ctx, filled[i], depth)
		for _, second := range seconds {
			parameters = append(parameters, document.Merge(second, firsts[i]))
		}
		if len(parameters) > MaxGenerated {
			err = errTooMany
		}
	}
	return parameters, err
}

// merge lays the parameters of later generators over those of the first that have the same merge keys.
func (s set) merge(ctx context.Context, options document.Map, depth int) (parameters []document.Map, err error) {
	positions := map[string]int{}
	for i, generator := range options.Maps("generators") {
		generated, err := s.generate(ctx, generator, depth)
		if err != nil {
			return nil, err
		}
		for _, one := range generated {
			var key string
			for _, name := range options.Strs("mergeKeys") {
				key += flatten(one)[name] + "\x00"
			}
			if at, ok := positions[key]; ok {
				parameters[at] = document.Merge(parameters[at], one)
			} else if i == 0 {
				positions[key], parameters = len(parameters), append(parameters, one)
			}
		}
	}
	return parameters, nil
}
