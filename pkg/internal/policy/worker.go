package policy

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"
	"github.com/open-policy-agent/opa/v1/storage"
	"github.com/open-policy-agent/opa/v1/tester"

	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/sandbox"
	"github.com/seatrial-dev/seatrial/pkg/internal/tables"
	"github.com/seatrial-dev/seatrial/pkg/report"
)

const (
	tablesFile = "\x00tables"
	inputFile  = "input.json"
)

// program is a user's Rego, compiled with the library.
type program struct {
	modules  map[string]*ast.Module
	compiler *ast.Compiler
	store    storage.Store
	rules    []Rule
}

var conftestRule = regexp.MustCompile(`^(deny|violation|warn)(_\w+)*$`)

func compile(files map[string][]byte) (*program, error) {
	p := &program{modules: map[string]*ast.Module{}}
	var t tables.Tables
	// The built-in adapters need neither the tables nor the library.
	if json.Unmarshal(files[tablesFile], &t) == nil {
		maps.Copy(p.modules, library())
	}
	p.store = newStore(&t)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if path.Ext(name) != ".rego" {
			continue
		}
		options := ast.ParserOptions{ProcessAnnotation: true, Capabilities: Capabilities()}
		module, err := ast.ParseModuleWithOpts(name, string(files[name]), options)
		if err != nil {
			// Many conftest policies predate Rego 1.
			var older error
			if module, older = ast.ParseModuleWithOpts(name, string(files[name]), ast.ParserOptions{ProcessAnnotation: true, RegoVersion: ast.RegoV0}); older != nil {
				return nil, brief(err)
			}
		}
		p.modules[name] = module
		if err := p.addRule(module, name, files); err != nil {
			return nil, err
		}
	}
	var schema any
	if err := document.Convert(InputSchema(), &schema); err != nil {
		return nil, err
	}
	schemas := ast.NewSchemaSet()
	schemas.Put(ast.MustParseRef("schema.seatrial"), schema)
	p.compiler = ast.NewCompiler().WithCapabilities(Capabilities()).WithSchemas(schemas).WithUseTypeCheckAnnotations(true)
	if p.compiler.Compile(p.modules); p.compiler.Failed() {
		return nil, brief(p.compiler.Errors)
	}
	return p, nil
}

// brief gives each of OPA's errors one line that starts with its file and line.
func brief(err error) error {
	var all ast.Errors
	if !errors.As(err, &all) {
		return err
	}
	var lines []error
	for _, one := range all {
		one.Location = cmp.Or(one.Location, &ast.Location{})
		lines = append(lines, fmt.Errorf("%s:%d: %s", one.Location.File, one.Location.Row, one.Message))
	}
	return errors.Join(lines...)
}

func (p *program) addRule(module *ast.Module, name string, files map[string][]byte) error {
	rule := describe(module, name)
	defines := func(matches func(string) bool) bool {
		return slices.ContainsFunc(module.Rules, func(r *ast.Rule) bool { return len(r.Head.Args) == 0 && matches(r.Head.Ref()[0].String()) })
	}
	switch {
	case strings.HasSuffix(name, "_test.rego") || slices.ContainsFunc(p.rules, func(other Rule) bool { return other.Package == rule.Package }):
		return nil
	case strings.HasPrefix(rule.Package, "data.adapters") && defines(func(name string) bool { return name == "releases" }):
		if rule.Scope = adapterScope; len(rule.Kinds)+len(rule.Files) == 0 {
			return fmt.Errorf("%s:1: an adapter must name the documents it reads, under custom.kinds or custom.files", name)
		}
	case defines(func(name string) bool { return name == "findings" }):
		if rule.Scope != ClusterScope && rule.Scope != RepositoryScope {
			return fmt.Errorf("%s:1: custom.input must be cluster or repository", name)
		}
		typeInput(module)
	case defines(conftestRule.MatchString):
		rule.Scope, rule.Family, rule.Severity = objectScope, "conftest", report.Error
		rule.ID = "conftest-" + strings.NewReplacer(`["`, "-", `"]`, "", ".", "-").Replace(strings.TrimPrefix(rule.Package, "data."))
	default:
		return nil
	}
	if !rule.Severity.AtLeast(report.Note) {
		return fmt.Errorf("%s:1: custom.severity must be error, warning or note", name)
	}
	for _, page := range []string{path.Join(path.Dir(name), "README.md"), strings.TrimSuffix(name, ".rego") + ".md"} {
		if text := files[page]; text != nil && (path.Base(page) != "README.md" || path.Base(path.Dir(name)) == rule.ID) {
			rule.Page = string(text)
		}
	}
	p.rules = append(p.rules, rule)
	return nil
}

// typeInput has the compiler check a rule's use of input against the schema.
func typeInput(module *ast.Module) {
	schemas := []*ast.SchemaAnnotation{{Path: ast.InputRootRef, Schema: ast.MustParseRef("schema.seatrial")}}
	for _, annotation := range module.Annotations {
		if annotation.Scope == "package" {
			annotation.Schemas = schemas
			return
		}
	}
	// Only the parser can attach an annotation to its package.
	typed := ast.MustParseModuleWithOpts("# METADATA\n# scope: package\n"+module.Package.String(), ast.ParserOptions{ProcessAnnotation: true})
	typed.Annotations[0].Schemas, typed.Package.Location = schemas, module.Package.Location
	module.Package, module.Annotations = typed.Package, append(typed.Annotations, module.Annotations...)
}

var describeTask = sandbox.Define("describe", func(_ struct{}, bundles []*sandbox.Bundle) ([]Rule, error) {
	p, err := sandbox.Load(bundles[0], compile)
	if err != nil {
		return nil, err
	}
	return p.rules, nil
})

var evaluateTask = sandbox.Define("evaluate", func(rule Rule, bundles []*sandbox.Bundle) (json.RawMessage, error) {
	p, err := sandbox.Load(bundles[0], compile)
	if err != nil {
		return nil, err
	}
	input, err := sandbox.Load(bundles[1], func(files map[string][]byte) (ast.Value, error) {
		return ast.ValueFromReader(strings.NewReader(string(files[inputFile])))
	})
	if err != nil {
		return nil, err
	}
	text := rule.Package + ".findings"
	switch rule.Scope {
	case adapterScope:
		text = rule.Package + ".releases"
	case objectScope:
		text = p.conftestQuery(rule)
	}
	ctx := context.Background()
	query, err := rego.New(rego.Query(text), rego.Compiler(p.compiler), rego.Store(p.store)).PrepareForEval(ctx)
	answer := json.RawMessage("[]")
	if err == nil {
		err = evaluate(ctx, query, input, &answer)
	}
	return answer, brief(err)
})

// conftestQuery gives each object in turn, as input, to each deny, violation and warn of a package.
// Within a query's comprehension, with takes a variable but leaves a reference unevaluated.
func (p *program) conftestQuery(rule Rule) string {
	var sets []string
	for _, module := range p.modules {
		for _, r := range module.Rules {
			if name := r.Head.Ref()[0].String(); module.Package.Path.String() == rule.Package && len(r.Head.Args) == 0 && conftestRule.MatchString(name) {
				sets = append(sets, fmt.Sprintf(
					`{data.lib.conftest.finding(o, %q, m) | o := input.units[_].objects[_]; body := o.manifest; messages := %s.%s with input as body; m := messages[_]}`,
					name, rule.Package, name))
			}
		}
	}
	slices.Sort(sets)
	return "union({" + strings.Join(sets, ", ") + "})"
}

// TestResult is the outcome of one Rego test.
type TestResult struct {
	Name, File, Error string
	Line              int
	Passed            bool
}

var testTask = sandbox.Define("test", func(_ struct{}, bundles []*sandbox.Bundle) (results []TestResult, _ error) {
	p, err := sandbox.Load(bundles[0], compile)
	if err != nil {
		return nil, err
	}
	runner := tester.NewRunner().SetCompiler(ast.NewCompiler().WithCapabilities(Capabilities())).SetStore(p.store).SetModules(p.modules)
	outcomes, err := runner.RunTests(context.Background(), nil)
	if err != nil {
		return nil, brief(err)
	}
	for outcome := range outcomes {
		result := TestResult{Name: strings.TrimPrefix(outcome.Package, "data.") + "." + outcome.Name, File: outcome.Location.File, Line: outcome.Location.Row, Passed: outcome.Pass()}
		if outcome.Error != nil {
			result.Error = outcome.Error.Error()
		}
		if !outcome.Skip {
			results = append(results, result)
		}
	}
	slices.SortFunc(results, func(a, b TestResult) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line) })
	return results, nil
})
