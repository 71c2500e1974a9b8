package policy

import (
	"context"
	"io/fs"
	"slices"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/sandbox"
	"github.com/seatrial-dev/seatrial/policies"
)

// Document is what an adapter reads.
type Document struct {
	File string `json:"file"`
	// Line is where the document starts.
	Line    int          `json:"line"`
	Content document.Map `json:"content"`
}

var builtinAdapters = sync.OnceValues(func() (adapters []Rule, files *sandbox.Bundle) {
	names, _ := fs.Glob(policies.FS, "adapters/*/adapter.rego")
	contents := map[string][]byte{}
	for _, name := range names {
		contents[name], _ = policies.FS.ReadFile(name)
		adapter := describe(ast.MustParseModuleWithOpts(string(contents[name]), ast.ParserOptions{ProcessAnnotation: true, Capabilities: Capabilities()}), "")
		adapter.Scope = adapterScope
		adapters = append(adapters, adapter)
	}
	return adapters, sandbox.NewBundle(contents)
})

// Adapters lists the user's adapters, and the built-in ones that none of them replaces.
func (e *Engine) Adapters() []Rule {
	adapters := slices.DeleteFunc(slices.Clone(e.user), func(rule Rule) bool { return rule.Scope != adapterScope })
	builtin, _ := builtinAdapters()
	for _, adapter := range builtin {
		if _, replaced := Find(adapters, adapter.ID); !replaced {
			adapters = append(adapters, adapter)
		}
	}
	return adapters
}

// Adapt decodes the releases that an adapter finds in documents.
func (e *Engine) Adapt(ctx context.Context, adapter Rule, documents []Document, releases any) error {
	runner := e
	if adapter.File == "" {
		runner = &Engine{Pool: e.Pool}
		_, runner.userFiles = builtinAdapters()
	}
	return runner.ask(ctx, adapter, inputBundle(map[string]any{"documents": documents}), releases)
}
