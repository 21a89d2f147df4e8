package agent

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"errand/core/actions"
	"errand/core/script"
)

// maxListedIndexes keeps a schema within OpenAI's limit of 1,000 enum values.
const maxListedIndexes = 900

// offer is what the model may choose from in one step.
type offer struct {
	actions []actions.Definition
	indexes []int
	tabs    []actions.TabInfo
}

// newOffer leaves out the actions that cannot work on this page, so that a small model cannot choose them.
func newOffer(all []actions.Definition, indexes []int, tabs []actions.TabInfo, onlyDone bool) offer {
	o := offer{indexes: indexes, tabs: tabs}
	for _, action := range all {
		needs := func(param string) bool { return slices.Contains(action.Schema.Required, param) }
		unusable := (needs("index") && len(indexes) == 0) || (needs("tab_id") && len(tabs) < 2)
		if action.Name == script.Done || (!onlyDone && !unusable) {
			o.actions = append(o.actions, action)
		}
	}
	return o
}

// accept turns a call into a step. It repeats the schema's limits, since not every server enforces them.
func (o offer) accept(c call) (script.Step, error) {
	var params struct {
		Index *float64 `json:"index"`
	}
	if json.Unmarshal(c.params, &params) == nil && params.Index != nil && !slices.Contains(o.indexes, int(*params.Index)) {
		return script.Step{}, mistake("The model chose element [%g], which is not on the page.", *params.Index)
	}
	if !slices.ContainsFunc(o.actions, func(action actions.Definition) bool { return action.Name == c.name }) {
		return script.Step{}, mistake("The model chose the action %.40q, which is not available here.", c.name)
	}
	return actions.FromModel(c.name, c.params)
}

// schema describes a reply that has these prose fields, in order, and then its actions.
func (o offer) schema(prose []proseField, maxActions int) *jsonschema.Schema {
	reply := object()
	for _, field := range prose {
		require(reply, field.name, &jsonschema.Schema{Type: "string", MaxLength: new(field.maxLength)})
	}
	choice := &jsonschema.Schema{}
	for _, action := range o.actions {
		entry := object()
		require(entry, action.Name, o.params(action.Schema))
		choice.AnyOf = append(choice.AnyOf, entry)
	}
	if len(o.actions) == 1 {
		choice, maxActions = choice.AnyOf[0], 1
	}
	require(reply, "action", &jsonschema.Schema{Type: "array", Items: choice, MinItems: new(1), MaxItems: new(maxActions)})
	if len(o.indexes) > 0 && len(o.actions) > 1 {
		index := &jsonschema.Schema{Type: "integer"}
		if len(o.indexes) <= maxListedIndexes {
			for _, n := range o.indexes {
				index.Enum = append(index.Enum, n)
			}
		}
		reply.Defs = map[string]*jsonschema.Schema{"index": index}
	}
	return reply
}

// params narrows an action's parameters to this page. Their descriptions stay out: the instructions have them.
func (o offer) params(declared *jsonschema.Schema) *jsonschema.Schema {
	params := object()
	params.Required = slices.Clone(declared.Required)
	for _, name := range paramNames(declared) {
		param := *declared.Properties[name]
		param.Description, param.Default = "", nil
		switch name {
		case "index":
			if len(o.indexes) == 0 {
				continue
			}
			param = jsonschema.Schema{Ref: "#/$defs/index"}
		case "success":
			// Left out, it would mean true.
			param = jsonschema.Schema{Type: "boolean"}
			params.Required = append(params.Required, name)
		case "tab_id":
			param = jsonschema.Schema{Type: "string"}
			for _, tab := range o.tabs {
				param.Enum = append(param.Enum, tab.ID)
			}
		}
		params.Properties[name] = &param
		params.PropertyOrder = append(params.PropertyOrder, name)
	}
	return params
}

// paramNames lists a schema's properties in their declared order.
func paramNames(schema *jsonschema.Schema) []string {
	var names []string
	for _, name := range slices.Concat(schema.PropertyOrder, slices.Sorted(maps.Keys(schema.Properties))) {
		if schema.Properties[name] != nil && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func object() *jsonschema.Schema {
	return &jsonschema.Schema{
		Type: "object", Properties: map[string]*jsonschema.Schema{},
		AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}}, // written as false
	}
}

func require(object *jsonschema.Schema, name string, property *jsonschema.Schema) {
	object.Properties[name] = property
	object.PropertyOrder = append(object.PropertyOrder, name)
	object.Required = append(object.Required, name)
}
