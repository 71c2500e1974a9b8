package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// gap is the units that one cause kept from being fully rendered.
type gap struct {
	reason string
	units  []Unit
}

// gaps returns the causes, the one that costs the most units first.
func (r *Report) gaps() []gap {
	byReason := map[string][]Unit{}
	for _, u := range r.Units {
		if u.Status != Rendered {
			byReason[u.Reason] = append(byReason[u.Reason], u)
		}
	}
	var gaps []gap
	for _, reason := range slices.Sorted(maps.Keys(byReason)) {
		gaps = append(gaps, gap{reason, byReason[reason]})
	}
	slices.SortStableFunc(gaps, func(a, b gap) int { return cmp.Compare(len(b.units), len(a.units)) })
	return gaps
}

// label is, for example, "1 failed, 2 skipped".
func (g gap) label() string {
	n := countStatuses(g.units)
	var parts []string
	for _, s := range []Status{Failed, Skipped, Partial} {
		if n[s] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n[s], s.phrase()))
		}
	}
	return strings.Join(parts, ", ")
}

// names lists each unit once, with its clusters.
func (g gap) names(o Options) []string {
	clusters := map[string][]string{}
	for _, u := range g.units {
		clusters[u.id()] = append(clusters[u.id()], u.Cluster)
	}
	names := slices.Sorted(maps.Keys(clusters))
	for i, id := range names {
		in := slices.DeleteFunc(clusters[id], func(c string) bool { return c == "" })
		switch {
		case len(in) > 1 && !o.Verbose:
			names[i] += fmt.Sprintf(" (%d clusters)", len(in))
		case len(in) > 0:
			names[i] += " (" + strings.Join(in, ", ") + ")"
		}
	}
	return names
}

func countStatuses(units []Unit) map[Status]int {
	n := map[Status]int{}
	for _, u := range units {
		n[u.Status]++
	}
	return n
}

func (s Status) phrase() string {
	if s == Partial {
		return "partly rendered"
	}
	return string(s)
}

func (u Unit) id() string {
	if u.Namespace == "" {
		return u.Kind + "/" + u.Name
	}
	return u.Kind + "/" + u.Namespace + "/" + u.Name
}
