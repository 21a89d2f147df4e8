package agent

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"errand/core/actions"
	"errand/core/script"
)

const (
	// maxListedIndexes keeps a schema within OpenAI's limit of 1,000 enum values.
	maxListedIndexes = 900
	// moreActions asks for the actions that a short prompt leaves out.
	moreActions = "more_actions"
	// smallWindow is the window below which the prompt is kept short, whatever the options.
	smallWindow = 6000
)

func (a *Agent) brief() bool { return a.options.FlashMode || a.models.main.info.Window < smallWindow }

// repertoire returns every action that the model may use, and those that its prompt spells out.
func (a *Agent) repertoire() (all, listed []actions.Definition) {
	for _, action := range a.env.ForModel() {
		if _, replaced := a.tool(action.Name); action.Name == script.Done || !replaced && !slices.Contains(a.options.ExcludeActions, action.Name) {
			all = append(all, action)
		}
		if action.Name == script.Done && a.options.OutputSchema != nil {
			params := object()
			require(params, "data", a.options.OutputSchema)
			allow(params, "success", &jsonschema.Schema{Type: "boolean"})
			all[len(all)-1] = actions.Definition{Name: script.Done, Schema: params,
				Help: "Finish. success is false unless the whole task is done. data is the answer, and must fit this JSON Schema: " + compactJSON(a.options.OutputSchema)}
		}
	}
	for _, tool := range a.options.Tools {
		all = append(all, actions.Definition{Name: tool.Name, Help: tool.Help, Schema: tool.Schema})
	}
	listed = slices.Clone(all)
	if a.brief() && !a.state.AllActions {
		listed = slices.DeleteFunc(listed, func(action actions.Definition) bool { return action.Rare })
		listed = append(listed, actions.Definition{Name: moreActions, Help: "List more actions: files, search, reading.", Schema: object()})
	}
	return append(all, actions.Definition{Name: moreActions}), listed
}

// offer is what the model may choose from in one step.
type offer struct {
	*Agent
	// accepted are the names of the actions that may be done, and actions those in the schema.
	accepted []string
	actions  []actions.Definition
	indexes  []int
	tabs     []actions.TabInfo
}

// newOffer leaves out the actions that cannot work on this page, so that a small model cannot choose them.
func (a *Agent) newOffer(indexes []int, tabs []actions.TabInfo, onlyDone bool) offer {
	o := offer{Agent: a, indexes: indexes, tabs: tabs}
	unusable := func(action actions.Definition) bool {
		_, own := a.tool(action.Name)
		needs := func(param string) bool {
			return !own && action.Schema != nil && slices.Contains(action.Schema.Required, param)
		}
		return action.Name != script.Done && (onlyDone || needs("index") && len(indexes) == 0 || needs("tab_id") && len(tabs) < 2)
	}
	all, listed := a.repertoire()
	for _, action := range slices.DeleteFunc(all, unusable) {
		o.accepted = append(o.accepted, action.Name)
	}
	o.actions = slices.DeleteFunc(listed, unusable)
	return o
}

// accept turns a call into a step. It repeats the schema's limits, since not every server enforces them.
func (o offer) accept(c Call) (script.Step, error) {
	if _, own := o.tool(c.Name); (own || c.Name == moreActions) && slices.Contains(o.accepted, c.Name) {
		return script.Step{Action: c.Name}, nil
	}
	if c.Name == script.Done && o.options.OutputSchema != nil {
		return o.acceptData(c)
	}
	step, err := actions.FromModel(c.Name, c.Params)
	if index, numbered := step.Params["index"].(float64); numbered && !slices.Contains(o.indexes, int(index)) {
		return step, mistake("The model chose element [%g], which is not on the page.", index)
	}
	if !slices.Contains(o.accepted, step.Action) {
		return step, mistake("The model chose the action %.40q, which is not available here.", c.Name)
	}
	return step, err
}

// acceptData checks a done that brings data. A model that gives up need not have any.
func (o offer) acceptData(c Call) (script.Step, error) {
	var params struct {
		Data    json.RawMessage
		Success *bool
	}
	if json.Unmarshal(c.Params, &params) != nil {
		return script.Step{}, mistake("done takes data and success.")
	}
	success := params.Success == nil || *params.Success
	text, err := validated(params.Data, o.options.OutputSchema)
	if err != nil && success {
		return script.Step{}, err
	}
	return actions.FromModel(script.Done, json.RawMessage(compactJSON(map[string]any{"text": text, "success": success})))
}

// schema describes a reply that has these fields, in order, and then its actions.
func (o offer) schema(fields []field) *jsonschema.Schema {
	reply := object()
	for _, f := range fields {
		if f.optional {
			allow(reply, f.name, f.schema.CloneSchemas())
		} else {
			require(reply, f.name, f.schema.CloneSchemas())
		}
	}
	choice, most := &jsonschema.Schema{}, o.options.MaxActionsPerStep
	for _, action := range o.actions {
		entry := object()
		if _, own := o.tool(action.Name); own {
			require(entry, action.Name, embed(action.Schema, action.Name, reply))
		} else {
			require(entry, action.Name, o.params(action, reply))
		}
		choice.AnyOf = append(choice.AnyOf, entry)
	}
	if len(o.actions) == 1 {
		choice, most = choice.AnyOf[0], 1
	}
	require(reply, "action", &jsonschema.Schema{Type: "array", Items: choice, MinItems: new(1), MaxItems: new(most)})
	return reply
}

// params narrows an action's parameters to this page. Their descriptions stay out: the instructions have them.
func (o offer) params(action actions.Definition, root *jsonschema.Schema) *jsonschema.Schema {
	params := object()
	params.Required = slices.Clone(action.Schema.Required)
	for _, name := range paramNames(action.Schema) {
		param := action.Schema.Properties[name].CloneSchemas()
		param.Description, param.Default = "", nil
		if types := slices.DeleteFunc(slices.Clone(param.Types), func(name string) bool { return name == "null" }); len(types) == 1 {
			param.Type, param.Types = types[0], nil
		}
		switch {
		case name == "index" || strings.HasSuffix(name, "_index"):
			if len(o.indexes) == 0 {
				continue
			}
			param = &jsonschema.Schema{Ref: "#/$defs/index"}
			define(root, "index", o.index())
		case name == "data" && action.Name == script.Done:
			param = embed(action.Schema.Properties[name], "data", root)
		case name == "success":
			// Left out, it would mean true.
			params.Required = append(params.Required, name)
		case name == "tab_id":
			param = &jsonschema.Schema{Type: "string"}
			for _, tab := range o.tabs {
				param.Enum = append(param.Enum, tab.ID)
			}
		}
		allow(params, name, param)
	}
	return params
}

func (o offer) index() *jsonschema.Schema {
	index := &jsonschema.Schema{Type: "integer"}
	for i := 0; i < len(o.indexes) && len(o.indexes) <= maxListedIndexes; i++ {
		index.Enum = append(index.Enum, o.indexes[i])
	}
	return index
}
