package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"errand/core/actions"
	"errand/core/problem"
	"errand/core/script"
)

// Tool is an action of the caller's own. The guard does not see what it does, and an automation leaves it out.
type Tool struct {
	// Name may be that of one of Errand's actions, other than done, which it then replaces.
	Name, Help string
	// Schema describes the parameters, an object. They have passed it before Run is called.
	Schema *jsonschema.Schema
	// Run returns what the model is told. So is its error, and the run goes on.
	Run func(ctx context.Context, env *actions.Env, params json.RawMessage) (string, error)
}

// NewTool returns a tool whose schema comes from the struct A.
func NewTool[A any](name, help string, run func(context.Context, *actions.Env, A) (string, error)) (Tool, error) {
	schema, err := jsonschema.For[A](nil)
	return Tool{Name: name, Help: help, Schema: schema, Run: func(ctx context.Context, env *actions.Env, params json.RawMessage) (string, error) {
		var args A
		if err := json.Unmarshal(params, &args); err != nil {
			return "", err
		}
		return run(ctx, env, args)
	}}, err
}

func (a *Agent) checkTools() error {
	for _, tool := range a.options.Tools {
		if !plainName.MatchString(tool.Name) || tool.Name == script.Done || tool.Run == nil || tool.Schema == nil || tool.Schema.Type != "object" {
			return problem.New(problem.BadInput, fmt.Sprintf("The tool %q cannot be used.", tool.Name),
				"Give it a plain name other than done, a function, and a schema for an object.")
		}
	}
	return nil
}

func (a *Agent) tool(name string) (Tool, bool) {
	i := slices.IndexFunc(a.options.Tools, func(tool Tool) bool { return tool.Name == name })
	if i < 0 {
		return Tool{}, false
	}
	return a.options.Tools[i], true
}

func (a *Agent) useTool(ctx context.Context, tool Tool, params json.RawMessage) (actions.Result, error) {
	checked, err := validated(params, tool.Schema)
	if err != nil {
		return actions.Result{}, err
	}
	told, err := tool.Run(ctx, a.env, json.RawMessage(checked))
	if err != nil && ctx.Err() == nil && problem.From(err).Code == problem.Unexpected {
		err = mistake("%v.", err)
	}
	// It may have changed the page.
	result := actions.Result{Note: quote(a.mask(told), maxLineChars-200), EndsBatch: true}
	if len(told) > maxLineChars-200 {
		result.Content = a.mask(told)
	}
	return result, err
}
