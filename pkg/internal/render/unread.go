package render

import (
	"maps"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/chart"

	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/spell"
	"github.com/seatrial-dev/seatrial/pkg/internal/templates"
)

func (l *loaded) findReads() *templates.Reads {
	var own, library []*templates.File
	l.each(func(c *loaded) {
		for _, s := range c.sources {
			if c == l {
				own = append(own, s.parsed)
			} else if strings.Contains(s.name, "/_") {
				library = append(library, s.parsed)
			}
		}
	})
	reads := templates.NewReads(own, library)
	for _, file := range slices.Concat(own, library) {
		file.Forget()
	}
	for _, file := range l.chart.Files {
		if !strings.HasPrefix(file.Name, "crds/") && !strings.HasSuffix(file.Name, ".md") {
			reads.AddText(string(file.Data))
		}
	}
	for _, dependency := range l.chart.Metadata.Dependencies {
		for condition := range strings.SplitSeq(dependency.Condition, ",") {
			if condition != "" {
				reads.AddText("{{.Values." + strings.TrimSpace(condition))
			}
		}
	}
	return reads
}

// unread lists the keys given to the release that no template reads, and the keys of the root
// chart's own values.yaml that its templates misspell.
func (r *release) unread() (found []model.Unread) {
	root := r.parts[0]
	// A library that is absent, or a template that does not parse, may read anything.
	if slices.ContainsFunc(root.sources, func(s *source) bool { return !s.parsed.Parses() }) ||
		len(root.sources) > 0 && len(r.failed) > 0 && len(root.subcharts) < len(root.chart.Metadata.Dependencies) {
		return nil
	}
	given := map[string]document.Map{"": document.Merge(r.Defaults, r.Values)}
	for i, p := range r.parts {
		values, ok := given[p.path.String()]
		if !ok || p.chart.Metadata.Type == "library" {
			continue
		}
		for _, subchart := range p.instance.Dependencies() {
			name := subchart.Name()
			given[p.path.With(name).String()] = document.Merge(document.AsMap(p.chart.Values[name]), values.Map(name))
		}
		search := unreadSearch{release: r, part: p}
		search.walk(values, p.chart.Values, nil, false)
		if i == 0 {
			search.walk(p.chart.Values, nil, nil, true)
		}
		found = append(found, search.found...)
	}
	return found
}

type unreadSearch struct {
	release *release
	part    part
	reads   []*templates.Reads
	found   []model.Unread
}

// readers returns what the chart reads, followed by what the charts above it read.
func (s *unreadSearch) readers() []*templates.Reads {
	if s.reads == nil {
		own := s.part.reads().Clone()
		document.Strings(s.release.values, nil, func(_ document.Path, text string) { own.AddText(text) })
		s.reads = append(s.reads, own)
		for _, p := range s.release.parts {
			if len(p.path) < len(s.part.path) && slices.Equal(p.path, s.part.path[:len(p.path)]) {
				s.reads = append(s.reads, p.reads())
			}
		}
	}
	return s.reads
}

func (s *unreadSearch) isRead(keys []string) bool {
	for i, reads := range s.readers() {
		parents := append([]string{templates.Root}, keys[:len(keys)-1]...)
		if i > 0 {
			parents[0] = s.part.instance.Name()
		}
		if reads.Has(parents[len(parents)-1], keys[len(keys)-1]) || slices.ContainsFunc(parents, reads.Whole) {
			return true
		}
	}
	return false
}

func (s *unreadSearch) belongsToHelm(key string) bool {
	for _, dependency := range s.part.chart.Metadata.Dependencies {
		if key == dependency.Name || key == dependency.Alias {
			return true
		}
	}
	return key == "global" || key == "tags" || key == "exports" || key == "enabled" && len(s.part.path) > 0 ||
		slices.ContainsFunc(s.part.subcharts, func(l *loaded) bool { return l.chart.Name() == key })
}

func (s *unreadSearch) walk(values, defaults document.Map, above []string, own bool) {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if values[key] == nil && !own || len(above) == 0 && s.belongsToHelm(key) {
			continue
		}
		keys := append(slices.Clone(above), key)
		if _, declared := defaults[key]; declared || s.isRead(keys) {
			s.walk(values.Map(key), defaults.Map(key), keys, own)
		} else if nearest := s.nearest(keys, values, own); nearest != nil || !own {
			unread := model.Unread{Path: s.part.path.With(document.Keys(keys...)...), Default: own}
			if nearest != nil {
				unread.Nearest = s.part.path.With(document.Keys(nearest...)...).String()
			}
			s.found = append(s.found, unread)
		}
	}
}

// nearest finds a key that is read and was likely meant: a misspelt sibling, or the same key at another depth.
func (s *unreadSearch) nearest(keys []string, siblings document.Map, own bool) []string {
	above, key := keys[:len(keys)-1], keys[len(keys)-1]
	known := s.readers()[0].Paths()
	if !own {
		known = append(known, s.part.keyPaths()...)
	}
	for _, subchart := range s.part.instance.Dependencies() {
		known = append(known, keyPaths(subchart.Values, []string{subchart.Name()})...)
	}
	var spellings []string
	var moved [][]string
	for _, other := range known {
		parent, name := other[:len(other)-1], other[len(other)-1]
		if _, set := siblings[name]; !set && slices.Equal(parent, above) {
			spellings = append(spellings, name)
		}
		if name == key && oneLevelApart(parent, above) &&
			!slices.ContainsFunc(moved, func(m []string) bool { return slices.Equal(m, other) }) {
			moved = append(moved, other)
		}
	}
	if typo := spell.Typo(key, spellings); typo != "" {
		return append(slices.Clone(above), typo)
	}
	// A key that is also given where it belongs is left over, or there for a YAML anchor.
	if len(moved) != 1 || own && !s.belongsToHelm(moved[0][0]) || s.isGiven(moved[0]) {
		return nil
	}
	return moved[0]
}

func (s *unreadSearch) isGiven(keys []string) bool {
	path := s.part.path.With(document.Keys(keys...)...)
	wrapper := s.release.parts[0].chart
	return s.release.Values.Get(path...) != nil ||
		slices.ContainsFunc(s.release.root.Metadata.Dependencies, func(d *chart.Dependency) bool { return d.Name == path[0] }) &&
			document.Map(wrapper.Values).Get(path...) != nil
}

// oneLevelApart reports whether one path is the other with one key added.
func oneLevelApart(a, b []string) bool {
	if len(a) < len(b) {
		a, b = b, a
	}
	for i := range a {
		if slices.Equal(slices.Concat(a[:i], a[i+1:]), b) {
			return true
		}
	}
	return false
}

// keyPaths lists the path of every key in values.
func keyPaths(values document.Map, above []string) (paths [][]string) {
	for key, value := range values {
		keys := append(slices.Clone(above), key)
		paths = append(append(paths, keys), keyPaths(document.AsMap(value), keys)...)
	}
	return paths
}
