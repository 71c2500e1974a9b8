package diagram

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/seatrial-dev/seatrial/pkg/internal/model"
)

// Formats maps each format's name to the function that writes it.
var Formats = map[string]func([]Cluster) string{"text": text, "mermaid": mermaid, "dot": dot, "json": asJSON}

// unusual matches all that no Kubernetes name holds, and so all that could be markup or a control character.
var unusual = regexp.MustCompile(`[^\pL\pN ,_./:@${}-]`)

func plain(name string) string { return unusual.ReplaceAllString(name, "?") }

func text(clusters []Cluster) string {
	var out strings.Builder
	for _, c := range clusters {
		fmt.Fprintf(&out, "cluster %s\n", plain(c.Name))
		notes := map[string][]string{}
		for _, edge := range c.Edges {
			switch edge.Type {
			case dangling:
				notes[edge.To] = append(notes[edge.To], "depends on "+edge.From+", which does not exist")
			case missing:
				notes[edge.To] = append(notes[edge.To], "missing edge: needs "+edge.For+" from "+edge.From)
			}
			if edge.Cycle {
				notes[edge.To] = append(notes[edge.To], "in a cycle with "+edge.From)
			}
		}
		for i, unit := range c.Units {
			if i == 0 || unit.Wave != c.Units[i-1].Wave {
				fmt.Fprintf(&out, "  %s\n", cmp.Or(map[int]string{0: "never"}[unit.Wave], "wave "+strconv.Itoa(unit.Wave)))
			}
			fmt.Fprintf(&out, "    %s\n", plain(unit.ID))
			for _, note := range notes[unit.ID] {
				fmt.Fprintf(&out, "      ! %s\n", plain(note))
			}
		}
	}
	return out.String()
}

// label names an edge that is not a plain dependsOn.
func (e Edge) label() string {
	var words []string
	if e.Type == missing || e.Type == dangling {
		words = append(words, e.Type)
	}
	if e.Cycle {
		words = append(words, "cycle")
	}
	return strings.Join(words, " ")
}

// draw writes each cluster as a subgraph, giving each vertex a number for its name.
func draw(clusters []Cluster, head, open, vertex, end, tail string, edge func(from, to int, e Edge) string) string {
	out := &strings.Builder{}
	out.WriteString(head)
	count := 0
	for i, c := range clusters {
		fmt.Fprintf(out, open, i, plain(c.Name))
		numbers := map[string]int{}
		number := func(id string) int {
			if numbers[id] == 0 {
				count++
				numbers[id] = count
				fmt.Fprintf(out, vertex, count, plain(id))
			}
			return numbers[id]
		}
		for _, unit := range c.Units {
			number(unit.ID)
		}
		for _, e := range c.Edges {
			line := edge(number(e.From), number(e.To), e)
			out.WriteString(line)
		}
		out.WriteString(end)
	}
	return out.String() + tail
}

func mermaid(clusters []Cluster) string {
	return draw(clusters, "flowchart TD\n", "  subgraph c%d[\"%s\"]\n", "    u%d[\"%s\"]\n", "  end\n", "", func(from, to int, e Edge) string {
		arrow := "-->"
		if e.label() != "" {
			arrow = "== " + e.label() + " ==>"
		} else if e.Type == model.Nested {
			arrow = "-.->"
		}
		return fmt.Sprintf("    u%d %s u%d\n", from, arrow, to)
	})
}

func dot(clusters []Cluster) string {
	return draw(clusters, "digraph order {\n  node [shape=box]\n", "  subgraph cluster_%d {\n    label=\"%s\"\n", "    u%d [label=\"%s\"]\n", "  }\n", "}\n", func(from, to int, e Edge) string {
		style := ""
		if e.label() != "" {
			style = fmt.Sprintf(" [color=red, fontcolor=red, label=%q]", e.label())
		} else if e.Type == model.Nested {
			style = " [style=dotted]"
		}
		return fmt.Sprintf("    u%d -> u%d%s\n", from, to, style)
	})
}

func asJSON(clusters []Cluster) string {
	data, _ := json.MarshalIndent(map[string]any{"schemaVersion": 1, "clusters": clusters}, "", "  ") // plain data always encodes
	return string(data) + "\n"
}
