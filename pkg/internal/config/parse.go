package config

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/kube"
	"github.com/seatrial-dev/seatrial/pkg/internal/spell"
	"github.com/seatrial-dev/seatrial/pkg/internal/tables"
)

// Schema returns the JSON Schema of the file.
func Schema() *jsonschema.Schema {
	schema, err := jsonschema.For[Config](nil)
	if err != nil {
		panic(err)
	}
	schema.Schema, schema.Title = "https://json-schema.org/draft/2020-12/schema", "seatrial configuration"
	return schema
}

type parser struct {
	name   string
	root   *document.Node
	faults []error
}

// Parse reads a config. Its errors start with name.
func Parse(name string, data []byte) (*Config, error) {
	p := parser{name: name}
	var content any
	for _, text := range document.Split(data) {
		value, err := text.Decode()
		switch {
		case err != nil:
			return nil, fmt.Errorf("%s:%d: %w", name, document.LineOf(err), err)
		case value != nil && content != nil:
			return nil, fmt.Errorf("%s:%d: a second document; keep the config in one", name, text.FirstLine())
		case value != nil:
			content, p.root = value, text.Parse()
		}
	}
	c := Config{Name: name}
	if content == nil {
		return &c, nil
	}
	if content = p.conform(content, Schema(), nil); len(p.faults) == 0 {
		if err := document.Convert(content, &c); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		p.check(&c)
	}
	return &c, errors.Join(p.faults...)
}

func (p *parser) fault(at document.Path, format string, args ...any) {
	node, _ := p.root.Find(at)
	p.faults = append(p.faults, fmt.Errorf("%s:%d: %s", p.name, node.Line(), fmt.Sprintf(format, args...)))
}

// conform checks a value's shape. Where text is wanted it takes a scalar as typed, so 1.30 stays 1.30.
func (p *parser) conform(value any, schema *jsonschema.Schema, at document.Path) any {
	types := append([]string{schema.Type}, schema.Types...)
	wants := func(name string) bool { return slices.Contains(types, name) }
	list, isList := value.([]any)
	mapping := document.AsMap(value)
	switch {
	case value == nil || schema.Type == "" && schema.Types == nil:
	case mapping != nil && wants("object"):
		p.conformMapping(mapping, schema, at)
	case isList && wants("array"):
		for i := range list {
			list[i] = p.conform(list[i], schema.Items, at.With(i))
		}
	case mapping == nil && !isList && wants("string"):
		return p.root.Str(at...)
	case wants("boolean") && (value == true || value == false), wants("integer") && document.Scalar(value) != value:
	default:
		names := map[string]string{"object": "a mapping", "array": "a list", "string": "text", "boolean": "true or false", "integer": "a number"}
		p.fault(at, "%s must be %s", strings.TrimSpace("the value "+at.String()), names[types[len(types)-1]])
	}
	return value
}

func (p *parser) conformMapping(mapping document.Map, schema *jsonschema.Schema, at document.Path) {
	for _, key := range slices.Sorted(maps.Keys(mapping)) {
		switch field := schema.Properties[key]; {
		case field != nil:
			mapping[key] = p.conform(mapping[key], field, at.With(key))
		case len(schema.Properties) == 0:
			mapping[key] = p.conform(mapping[key], schema.AdditionalProperties, at.With(key))
		default:
			nearest, _ := spell.Nearest(key, slices.Collect(maps.Keys(schema.Properties)))
			p.fault(at.With(key), "unknown key %q; the nearest valid one is %q", at.With(key).String(), nearest)
		}
	}
	for _, key := range schema.Required {
		if mapping[key] == nil || mapping[key] == "" {
			p.fault(at, "%s lacks %q", at, key)
		}
	}
}

func (p *parser) check(c *Config) {
	if c.Version > 1 {
		p.fault(document.Path{"version"}, "format version %d needs a newer seatrial", c.Version)
	}
	p.checkSettings(&c.Settings, nil)
	p.checkPaths(document.Path{"exclude"}, c.Exclude)
	p.checkPaths(document.Path{"policies"}, c.Policies)
	p.checkPath(document.Path{"baseline"}, &c.Baseline)
	p.checkCharts(document.Path{"charts"}, c.Charts)
	for i := range c.Clusters {
		at, cluster := document.Path{"clusters", i}, &c.Clusters[i]
		p.checkSettings(&cluster.Settings, at)
		p.checkPaths(at.With("paths"), cluster.Paths)
		p.checkPath(at.With("sourceRoot"), &cluster.SourceRoot)
		p.checkCharts(at.With("charts"), cluster.Charts)
	}
	for i := range c.Sources {
		p.checkPath(document.Path{"sources", i, "path"}, &c.Sources[i].Path)
		if (c.Sources[i].URL == "") == (c.Sources[i].Name == "") {
			p.fault(document.Path{"sources", i}, "a source needs either url or name")
		}
	}
	for i, operator := range c.Operators {
		p.checkChoice(document.Path{"operators", i, "runs"}, operator.Runs, "every-node", "selected-nodes", "one-selected-node", "anywhere")
	}
	for i := range c.Pins {
		p.checkPin(document.Path{"pins", i}, &c.Pins[i])
	}
	for i, ignore := range c.Ignore {
		p.checkPath(document.Path{"ignore", i, "path"}, &c.Ignore[i].Path)
		if _, err := time.Parse(time.DateOnly, ignore.Expires); ignore.Expires != "" && err != nil {
			p.fault(document.Path{"ignore", i, "expires"}, "expires must be a date such as 2027-03-31")
		}
	}
	for _, id := range slices.Sorted(maps.Keys(c.Rules)) {
		p.checkChoice(document.Path{"rules", id}, document.Scalar(c.Rules[id]), "error", "warning", "note", "off")
	}
}

func (p *parser) checkChoice(at document.Path, value string, choices ...string) {
	if last := len(choices) - 1; !slices.Contains(choices, value) {
		p.fault(at, "%s must be %s or %s", at, strings.Join(choices[:last], ", "), choices[last])
	}
}

func (p *parser) checkSettings(s *Settings, at document.Path) {
	if s.Distribution != "" && Profile(s.Distribution) == nil {
		nearest, _ := spell.Nearest(s.Distribution, slices.Collect(maps.Keys(tables.Builtin().Profiles)))
		p.fault(at.With("distribution"), "unknown distribution %q; the nearest valid one is %q", s.Distribution, nearest)
	}
	for i, node := range s.Nodes {
		for j, taint := range node.Taints {
			p.checkChoice(at.With("nodes", i, "taints", j, "effect"), taint.Effect, "NoSchedule", "PreferNoSchedule", "NoExecute")
		}
	}
	version := func(key string, text *string) {
		if *text != "" && kube.Plain(*text) == "" {
			p.fault(at.With(key), "%s %q is not a version", key, *text)
		}
		*text = kube.Plain(*text)
	}
	version("kubernetesVersion", &s.KubernetesVersion)
	version("fluxVersion", &s.FluxVersion)
	p.checkPath(at.With("expectedGraph"), &s.ExpectedGraph)
}

func (p *parser) checkCharts(at document.Path, charts []Chart) {
	for i := range charts {
		p.checkPath(at.With(i, "path"), &charts[i].Path)
		p.checkPaths(at.With(i, "valuesFiles"), charts[i].ValuesFiles)
	}
}

func (p *parser) checkPin(at document.Path, pin *Pin) {
	p.checkPath(at.With("chart"), &pin.Chart)
	for i, place := range pin.Places {
		p.checkPath(at.With("places", i, "file"), &pin.Places[i].File)
		switch pattern, err := regexp.Compile(place.Regex); {
		case (place.Path == "") == (place.Regex == ""):
			p.fault(at.With("places", i), "a pin's place needs either path or regex")
		case err != nil:
			p.fault(at.With("places", i, "regex"), "%v", err)
		case place.Regex != "" && pattern.NumSubexp() == 0:
			p.fault(at.With("places", i, "regex"), "regex needs a (group) around the version")
		}
	}
}

func (p *parser) checkPaths(at document.Path, names []string) {
	for i := range names {
		p.checkPath(at.With(i), &names[i])
	}
}

func (p *parser) checkPath(at document.Path, name *string) {
	if *name == "" {
		return
	}
	if *name = path.Clean(*name); !fs.ValidPath(*name) {
		p.fault(at, "%s leads outside the repository; paths start at its root", at)
	}
}
