package policy

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/sandbox"
)

// AddUser compiles a repository's own rules and adapters, given with their pages by path.
func (e *Engine) AddUser(ctx context.Context, files map[string][]byte) error {
	files[tablesFile] = []byte(document.JSON(e.Tables))
	e.userFiles = sandbox.NewBundle(files)
	var err error
	if e.user, err = describeTask.Run(ctx, e.Pool, struct{}{}, e.userFiles); err != nil {
		return err
	}
	for i, rule := range e.user {
		if _, taken := Find(slices.Concat(Builtin(), e.user[:i]), rule.ID); taken && rule.Scope != adapterScope {
			return fmt.Errorf("%s:1: there is already a rule named %s", rule.File, rule.ID)
		}
	}
	return nil
}

// Test runs the Rego tests among the user's files.
func (e *Engine) Test(ctx context.Context) ([]TestResult, error) {
	if e.userFiles == nil {
		return nil, nil
	}
	return testTask.Run(ctx, e.Pool, struct{}{}, e.userFiles)
}

func (e *Engine) evaluateUser(ctx context.Context, scope string, in model.Input) (results []Result, failures []model.Problem) {
	var input *sandbox.Bundle
	for _, rule := range e.user {
		if e.Off[rule.ID] || rule.Scope != scope && (rule.Scope != objectScope || scope != ClusterScope) {
			continue
		}
		if input == nil {
			input = inputBundle(in)
		}
		var found []Result
		err := e.ask(ctx, rule, input, &found)
		if err != nil {
			failures = append(failures, model.Problem{Message: fmt.Sprintf("rule %s was stopped: %v", rule.ID, err), Place: model.Place{File: rule.File}})
		}
		for _, result := range found {
			result.Rule = rule.ID
			results = append(results, result)
		}
	}
	return results, failures
}

func inputBundle(in any) *sandbox.Bundle {
	plain, _ := ast.JSON(new(converter).convert(in)) // it holds no sets or variables
	return sandbox.NewBundle(map[string][]byte{inputFile: []byte(document.JSON(plain))})
}

// ask evaluates a user rule. One that had to be stopped is not tried on the next cluster.
func (e *Engine) ask(ctx context.Context, rule Rule, input *sandbox.Bundle, into any) error {
	if err, ok := e.stopped.Load(rule.Package); ok {
		return err.(error)
	}
	answer, err := evaluateTask.Run(ctx, e.Pool, rule, e.userFiles, input)
	if stopped := (*sandbox.Stopped)(nil); errors.As(err, &stopped) {
		e.stopped.Store(rule.Package, err)
	}
	if err == nil {
		if err = json.Unmarshal(answer, into); err != nil {
			err = fmt.Errorf("its result has the wrong shape: %s", strings.TrimPrefix(err.Error(), "json: "))
		}
	}
	return err
}
