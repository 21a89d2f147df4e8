package agent

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"errand/core/actions"
	"errand/core/script"
)

const (
	// maxListedIndexes keeps a schema, which may list an index twice, within OpenAI's limit of 1,000 enum values.
	maxListedIndexes = 450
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
			if files := action.Schema.Properties["files_to_display"]; files != nil {
				allow(params, "files_to_display", files)
			}
			all[len(all)-1] = actions.Definition{Name: script.Done, Schema: params,
				Help: "Finish. success is false unless the whole task is done. data is the answer, and must fit this JSON Schema: " + compactJSON(a.options.OutputSchema)}
		}
	}
	for _, tool := range a.options.Tools {
		all = append(all, actions.Definition{Name: tool.Name, Help: tool.Help, Schema: tool.Schema})
	}
	return append(all, actions.Definition{Name: moreActions}), a.shortlist(all)
}

// essentials are the actions of a short prompt, with the parameters that it keeps and a shorter help.
var essentials = map[string]struct {
	params []string
	help   string
}{
	script.Navigate: {[]string{"url"}, ""}, script.Click: {[]string{"index"}, ""}, script.Input: {[]string{"index", "text"}, "Dates as 2031-03-14."},
	script.SelectDropdown: {[]string{"index", "text"}, ""}, script.SendKeys: {[]string{"keys"}, "Such as Enter."}, script.Scroll: {[]string{"down"}, ""},
	script.GoBack: {}, script.Wait: {}, script.SwitchTab: {[]string{"tab_id"}, ""}, script.Done: {[]string{"text", "success"}, "success only if the whole task is done."},
}

// seldom are the actions that even a full prompt only names.
var seldom = strings.Fields("hover drag special_click find_elements find_text dropdown_options save_as_pdf replace_file read_long_content")

// shortlist returns the actions that the prompt spells out. The rest cost tokens at every step, so they wait until
// the model asks for them.
func (a *Agent) shortlist(all []actions.Definition) (listed []actions.Definition) {
	var waiting []string
	for _, action := range all {
		essential, isEssential := essentials[action.Name]
		_, own := a.tool(action.Name)
		switch {
		case a.state.AllActions || own || action.Schema.Properties["data"] != nil:
			listed = append(listed, action)
		case !a.brief() && !slices.Contains(seldom, action.Name):
			action.Schema = action.Schema.CloneSchemas()
			maps.DeleteFunc(action.Schema.Properties, func(name string, _ *jsonschema.Schema) bool { return slices.Contains(action.Finer, name) })
			listed = append(listed, action)
		case isEssential:
			params := object()
			for _, name := range essential.params {
				require(params, name, action.Schema.Properties[name])
			}
			listed = append(listed, actions.Definition{Name: action.Name, Help: essential.help, Schema: params})
		default:
			waiting = append(waiting, action.Name)
		}
	}
	if a.brief() {
		waiting = []string{"files", "reading", "search", "mouse", "asking"}
	}
	if !a.state.AllActions && len(waiting) > 0 {
		listed = append(listed, actions.Definition{Name: moreActions, Help: "Adds " + strings.Join(waiting, ", ") + " and finer parameters.", Schema: object()})
	}
	return listed
}

// offer is what the model may choose from in one step.
type offer struct {
	*Agent
	// accepted are the names of the actions that may be done, and actions those in the schema.
	accepted []string
	actions  []actions.Definition
	indexes  []int
	// suited holds, for the actions that work on some kinds of control only, the indexes of those.
	suited map[string][]int
	tabs   []actions.TabInfo
}

// newOffer leaves out the actions that cannot work on this page, so that a small model cannot choose them.
func (a *Agent) newOffer(page string, indexes []int, tabs []actions.TabInfo, onlyDone bool) offer {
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
	// A hosted model needs no such help, and its cache needs a schema that stays the same.
	if a.models.main.info.Remote == "" {
		o.suited = map[string][]int{script.Input: indexesOf(page, fieldLine), script.SelectDropdown: indexesOf(page, listLine)}
	}
	o.actions = slices.DeleteFunc(listed, func(action actions.Definition) bool {
		_, own := a.tool(action.Name)
		suited, picky := o.suited[action.Name]
		return unusable(action) || picky && !own && len(suited) == 0
	})
	return o
}

var (
	fieldLine = regexp.MustCompile(`(?m)^ *\[(\d+)\] (?:textbox|slider)\b`)
	listLine  = regexp.MustCompile(`(?m)^ *\[(\d+)\] (?:select|combobox)\b`)
)

func indexesOf(page string, line *regexp.Regexp) (indexes []int) {
	for _, found := range line.FindAllStringSubmatch(page, -1) {
		index, _ := strconv.Atoi(found[1]) // Errand wrote the number.
		indexes = append(indexes, index)
	}
	return indexes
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
		Files   []string `json:"files_to_display"`
	}
	if json.Unmarshal(c.Params, &params) != nil {
		return script.Step{}, mistake("done takes data and success.")
	}
	success := params.Success == nil || *params.Success
	text, err := validated(params.Data, o.options.OutputSchema)
	if err != nil && success {
		return script.Step{}, err
	}
	if text != o.mask(text) { // Masked as a whole, it might no longer be JSON.
		text = compactJSON(mapLeaves(decode([]byte(text)), func(leaf any) any {
			if clean := o.mask(fmt.Sprint(leaf)); clean != fmt.Sprint(leaf) {
				return clean
			}
			return leaf
		}))
	}
	return actions.FromModel(script.Done, json.RawMessage(compactJSON(map[string]any{"text": text, "success": success, "files_to_display": params.Files})))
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
		case name == "index" && len(o.suited[action.Name]) > 0:
			param = oneOf(o.suited[action.Name])
		case name == "index" || strings.HasSuffix(name, "_index"):
			if len(o.indexes) == 0 {
				continue
			}
			param = &jsonschema.Schema{Ref: "#/$defs/index"}
			define(root, "index", oneOf(o.indexes))
		case name == "data" && action.Name == script.Done:
			param = embed(action.Schema.Properties[name], "data", root)
		case name == "success" && !slices.Contains(params.Required, name):
			// Left out, it would mean true.
			params.Required = append(params.Required, name)
		case name == "output_schema":
			param = &jsonschema.Schema{Type: "string"} // No provider's strict mode can describe a schema.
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

func oneOf(indexes []int) *jsonschema.Schema {
	index := &jsonschema.Schema{Type: "integer"}
	for i := 0; i < len(indexes) && len(indexes) <= maxListedIndexes; i++ {
		index.Enum = append(index.Enum, indexes[i])
	}
	return index
}
