package policy

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"
	"github.com/open-policy-agent/opa/v1/storage"
	"github.com/open-policy-agent/opa/v1/storage/inmem"

	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/memo"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/sandbox"
	"github.com/seatrial-dev/seatrial/pkg/internal/tables"
)

// Engine evaluates the rules of one run.
type Engine struct {
	Tables *tables.Tables
	Pool   *sandbox.Pool
	// Off holds the IDs of the rules not to run.
	Off map[string]bool

	user      []Rule
	userFiles *sandbox.Bundle
	stopped   sync.Map
	store     func() storage.Store
	queries   memo.Map[string, rego.PreparedEvalQuery]
}

// New makes an engine with the built-in rules.
func New(t *tables.Tables, pool *sandbox.Pool) *Engine {
	return &Engine{Tables: t, Pool: pool, Off: map[string]bool{}, store: sync.OnceValue(func() storage.Store { return newStore(t) })}
}

func newStore(t *tables.Tables) storage.Store {
	var data map[string]any
	_ = document.Convert(map[string]any{"tables": t}, &data) // the tables came from JSON
	return inmem.NewFromObjectWithOpts(data, inmem.OptRoundTripOnWrite(false), inmem.OptReturnASTValuesOnRead(true))
}

// Rules lists the built-in rules and the user's.
func (e *Engine) Rules() []Rule {
	return slices.Concat(Builtin(), slices.DeleteFunc(slices.Clone(e.user), func(rule Rule) bool { return rule.Scope == adapterScope }))
}

// HasUserRules reports whether the input needs the details that no built-in rule reads.
func (e *Engine) HasUserRules() bool {
	return slices.ContainsFunc(e.user, func(rule Rule) bool { return rule.Scope != adapterScope })
}

// Evaluate runs the rules of a scope. A rule that fails costs only itself, and is returned as a problem.
func (e *Engine) Evaluate(ctx context.Context, scope string, in model.Input) (results []Result, failures []model.Problem) {
	facts := factsIn(in)
	wanted := slices.DeleteFunc(slices.Clone(Builtin()), func(rule Rule) bool {
		return !slices.Contains(strings.Fields(rule.Scope), scope) || e.Off[rule.ID] || !slices.ContainsFunc(rule.Needs, func(need string) bool { return facts[need] })
	})
	if len(wanted) > 0 {
		input := (&converter{lean: e.isRead}).convert(in)
		var err error
		if results, err = e.run(ctx, wanted, input); err != nil && ctx.Err() == nil {
			for _, rule := range wanted {
				found, err := e.run(ctx, []Rule{rule}, input)
				if results = append(results, found...); err != nil {
					failures = append(failures, model.Problem{Message: fmt.Sprintf("built-in rule %s failed: %v", rule.ID, err)})
				}
			}
		}
	}
	found, failed := e.evaluateUser(ctx, scope, in)
	return append(results, found...), append(failures, failed...)
}

// isRead reports whether a built-in rule may read an object's manifest.
func (e *Engine) isRead(o *model.Object) bool {
	return o.Is("argoproj.io", model.Application) || o.Name == "argocd-cm" || o.Key == "" || o.Custom && (slices.ContainsFunc(e.Tables.Operators, func(op tables.Operator) bool { return o.Is(op.Group, op.Kind) }) ||
		slices.ContainsFunc(e.Tables.LabelWipers, func(wiper tables.LabelWiper) bool { return slices.Contains(wiper.Kinds, o.Kind) }))
}

func (e *Engine) run(ctx context.Context, rules []Rule, input ast.Value) ([]Result, error) {
	var terms []string
	for _, rule := range rules {
		terms = append(terms, fmt.Sprintf("%q: %s.findings", rule.ID, rule.Package))
	}
	text := "{" + strings.Join(terms, ", ") + "}"
	query, err := e.queries.Get(text, func() (rego.PreparedEvalQuery, error) {
		return rego.New(rego.Query(text), rego.Compiler(compiled()), rego.Store(e.store())).PrepareForEval(ctx)
	})
	if err != nil {
		return nil, err
	}
	byRule := map[string][]Result{}
	if err := evaluate(ctx, query, input, &byRule); err != nil {
		return nil, err
	}
	var results []Result
	for _, id := range slices.Sorted(maps.Keys(byRule)) {
		for _, result := range byRule[id] {
			result.Rule = id
			results = append(results, result)
		}
	}
	return results, nil
}

// CompileAhead starts to compile the built-in rules, so that they are ready when the charts are.
func CompileAhead() { go compiled() }

var compiled = sync.OnceValue(func() *ast.Compiler {
	modules := maps.Clone(library())
	for _, rule := range Builtin() {
		modules[rule.File] = parseBuiltin(rule.File)
	}
	// make lint checks the built-in rules, so it is not done again on each run.
	compiler := ast.NewCompiler().WithCapabilities(Capabilities()).WithSkipStages(
		ast.StageCheckTypes, ast.StageCheckRecursion, ast.StageCheckRuleConflicts, ast.StageCheckUndefinedFuncs, ast.StageCheckSafetyRuleHeads,
		ast.StageCheckUnsafeBuiltins, ast.StageCheckDeprecatedBuiltins, ast.StageBuildRequiredCapabilities, ast.StageParseMetadataBlocks,
	)
	if compiler.Compile(modules); compiler.Failed() {
		panic(compiler.Errors)
	}
	return compiler
})

func evaluate(ctx context.Context, query rego.PreparedEvalQuery, input ast.Value, into any) error {
	found, err := query.Eval(ctx, rego.EvalParsedInput(input))
	if err != nil || len(found) == 0 {
		return err
	}
	return document.Convert(found[0].Expressions[0].Value, into)
}
