// Package policy evaluates Rego. The model goes in; findings come out, each naming a place and not
// yet a line. Built-in rules run in this process, and a repository's own in a worker.
package policy

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/report"
	"github.com/seatrial-dev/seatrial/rules"
)

// What a rule's input is.
const (
	ClusterScope    = "cluster"
	RepositoryScope = "repository"
	RunScope        = "run"
	objectScope     = "object" // a conftest policy
	adapterScope    = "adapter"
)

// Rule is a Rego package that yields findings, or releases.
type Rule struct {
	report.Rule
	Page    string
	Scope   string
	Package string
	File    string
	// Needs names facts of which the input must have one for the rule to find anything.
	Needs []string
	// Kinds and Files choose the documents that an adapter reads.
	Kinds, Files []string
}

// Result is a finding as a rule gives it.
type Result struct {
	Rule     string          `json:"rule"`
	Severity report.Severity `json:"severity"`
	Message  string          `json:"message"`
	Fix      string          `json:"fix"`
	Place    model.Place     `json:"place"`
	Object   string          `json:"object"`
	Unit     string          `json:"unit"`
	// Key tells apart a rule's findings on one object, whatever their wording.
	Key string `json:"key"`
	// Cluster is given by a rule of repository scope, for a finding whose place is in one.
	// Shared is set if it takes other clusters to see the finding.
	Cluster string `json:"cluster"`
	Shared  bool   `json:"shared"`
	Related []struct {
		Place   model.Place `json:"place"`
		Message string      `json:"message"`
	} `json:"related"`
}

// describe reads a package's METADATA.
func describe(module *ast.Module, file string) Rule {
	last := module.Package.Path[len(module.Package.Path)-1]
	rule := Rule{Package: module.Package.Path.String(), File: file, Scope: ClusterScope}
	rule.ID, rule.Family, rule.Severity = strings.Trim(last.String(), `"`), "user", report.Warning
	if segments := module.Package.Path; len(segments) == 4 {
		rule.Family = strings.Trim(segments[2].String(), `"`)
	}
	for _, annotation := range module.Annotations {
		if annotation.Scope == "package" {
			custom := document.Map(annotation.Custom)
			rule.Title, rule.Description = annotation.Title, strings.Join(strings.Fields(annotation.Description), " ")
			rule.Severity = cmp.Or(report.Severity(custom.Str("severity")), rule.Severity)
			rule.Scope = cmp.Or(custom.Str("input"), rule.Scope)
			rule.Needs, rule.Kinds, rule.Files = custom.Strs("needs"), custom.Strs("kinds"), custom.Strs("files")
		}
	}
	rule.Title = cmp.Or(rule.Title, rule.ID)
	rule.Description = cmp.Or(rule.Description, rule.Title)
	rule.Page = fmt.Sprintf("# %s\n\n%s\n", rule.ID, rule.Description)
	return rule
}

func parseBuiltin(name string) *ast.Module {
	text, _ := rules.FS.ReadFile(name)
	return ast.MustParseModuleWithOpts(string(text), ast.ParserOptions{Capabilities: Capabilities()})
}

// library is the Rego that all rules share.
var library = sync.OnceValue(func() map[string]*ast.Module {
	modules := map[string]*ast.Module{}
	names, _ := fs.Glob(rules.FS, "lib/*.rego")
	for _, name := range names {
		if !strings.HasSuffix(name, "_test.rego") {
			modules["seatrial/"+name] = parseBuiltin(name)
		}
	}
	return modules
})

// Builtin lists the built-in rules, by family and ID.
var Builtin = sync.OnceValue(func() (all []Rule) {
	names, _ := fs.Glob(rules.FS, "*/*/rule.rego")
	for _, name := range names {
		// The header is all that is needed until the rule is.
		text, _ := rules.FS.ReadFile(name)
		metadata, rest, _ := strings.Cut(string(text), "\npackage ")
		declaration, _, _ := strings.Cut(rest, "\n")
		rule := describe(ast.MustParseModuleWithOpts(metadata+"\npackage "+declaration, ast.ParserOptions{ProcessAnnotation: true, Capabilities: Capabilities()}), name)
		page, _ := rules.FS.ReadFile(path.Join(path.Dir(name), "README.md"))
		rule.Page = string(page)
		all = append(all, rule)
	}
	return all
})

// Find returns the rule with an ID.
func Find(all []Rule, id string) (Rule, bool) {
	if i := slices.IndexFunc(all, func(rule Rule) bool { return rule.ID == id }); i >= 0 {
		return all[i], true
	}
	return Rule{}, false
}
