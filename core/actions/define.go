// Package actions defines each action once (its schema, checks, label and execution) and runs it. The
// agent and replay both act through Env.Do.
package actions

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"errand/core/problem"
	"errand/core/script"
)

// CodeBadAction marks an action that is unknown or has the wrong parameters.
const CodeBadAction = "bad_action"

// aims says whether an action works on an element.
type aims int

const (
	aimsNever aims = iota
	aimsMaybe
	aimsAlways
)

// traits say when an action is offered, and what becomes of it.
type traits struct {
	// Needs says whether a model has the action. When nil, it always has.
	Needs func(Equipment) bool
	// EndsBatch is as in Result.
	EndsBatch bool
	// NoReplay says why only a model can use it. Such a step is left out of an automation.
	NoReplay string
}

// The reasons for NoReplay.
const (
	informsModel = "it only informs a model, and a replay has none"
	needsModel   = "it needs a model, and a replay has none"
)

// action is one action with parameters of type A.
type action[A any] struct {
	Name string
	// Help is for the model. An action without it is not offered to one.
	Help string
	// Hidden names the parameters that only recordings use.
	Hidden []string
	// Finer names those that a model is told of only when it asks for more.
	Finer  []string
	Aims   aims
	Traits traits
	// Check refuses parameters that the schema cannot.
	Check func(A) error
	Label func(script.Step, A) string
	Run   func(context.Context, *turn, A) error
}

// definition is an action with its parameter type erased.
type definition struct {
	traits
	name, help    string
	hidden, finer []string
	aims          aims
	schema        func() *jsonschema.Schema
	bind          func(script.Step) (bound, error)
}

// bound is a step whose parameters have passed its action's checks.
type bound struct {
	label func(script.Step) string
	run   func(context.Context, *turn) error
}

func define[A any](a action[A]) *definition {
	d := &definition{traits: a.Traits, name: a.Name, help: a.Help, hidden: a.Hidden, finer: a.Finer, aims: a.Aims}
	d.schema = sync.OnceValue(func() *jsonschema.Schema {
		schema, err := jsonschema.For[A](nil)
		if err != nil {
			panic(err) // Only a parameter of a type that JSON lacks can cause this.
		}
		return schema
	})
	d.bind = func(step script.Step) (bound, error) {
		var args A
		if err := d.decode(step.Params, &args); err != nil {
			return bound{}, err
		}
		if a.Check != nil {
			if err := a.Check(args); err != nil {
				return bound{}, err
			}
		}
		return bound{
			label: func(s script.Step) string { return a.Label(s, args) },
			run:   func(ctx context.Context, t *turn) error { return a.Run(ctx, t, args) },
		}, nil
	}
	return d
}

func (d *definition) decode(params map[string]any, into any) error {
	own := map[string]any{}
	maps.Copy(own, params)
	if d.aims != aimsNever {
		delete(own, "index")
	}
	if _, pointed := pointOf(params); pointed && d.name == script.Click {
		delete(own, pointX)
		delete(own, pointY)
	}
	schema := d.schema()
	for _, name := range slices.Sorted(maps.Keys(own)) {
		if schema.Properties[name] == nil {
			return fmt.Errorf("it has no parameter called %q", name)
		}
	}
	for _, name := range schema.Required {
		if own[name] == nil {
			return fmt.Errorf("it needs %q", name)
		}
	}
	data, err := json.Marshal(own)
	if err == nil {
		err = json.Unmarshal(data, into)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("its %q cannot be a JSON %s", mismatch.Field, mismatch.Value)
	}
	return err
}

func definitions() []*definition {
	return []*definition{
		navigate, goBack, reload, wait, click, input, selectDropdown, setChecked, sendKeys, scroll, hover, drag, specialClick, uploadFile,
		switchTab, closeTab, search, extract, searchPage, findElements, findText, dropdownOptions, screenshot, saveAsPDF, evaluate,
		writeFile, replaceFile, readFile, readLongContent, askUser, done,
	}
}

func bind(step script.Step) (*definition, bound, error) {
	for _, d := range definitions() {
		if d.name == step.Action {
			b, err := d.bind(step)
			return d, b, err
		}
	}
	return nil, bound{}, errors.New("there is no such action")
}

// Definition is an action as a model is told of it.
type Definition struct {
	Name, Help string
	Schema     *jsonschema.Schema
	// Finer names the parameters that most tasks do without.
	Finer []string
}

func (d *definition) offeredWith(equipment Equipment) bool {
	return d.help != "" && (d.Needs == nil || d.Needs(equipment))
}

// ForModel lists the actions that a model may choose.
func (e *Env) ForModel() (offered []Definition) {
	for _, d := range definitions() {
		if !d.offeredWith(e.equipment) {
			continue
		}
		schema := d.schema().CloneSchemas()
		if schema.Properties == nil {
			schema.Properties = map[string]*jsonschema.Schema{}
		}
		isHidden := func(name string) bool {
			return slices.Contains(d.hidden, name) || name == "files_to_display" && !hasWorkspace(e.equipment)
		}
		maps.DeleteFunc(schema.Properties, func(name string, _ *jsonschema.Schema) bool { return isHidden(name) })
		schema.PropertyOrder = slices.DeleteFunc(slices.Clone(schema.PropertyOrder), isHidden)
		if d.aims != aimsNever && !isHidden("index") {
			schema.Properties["index"] = &jsonschema.Schema{Type: "integer"}
			schema.PropertyOrder = append([]string{"index"}, schema.PropertyOrder...)
		}
		help := d.help
		if d == click && e.equipment.Coordinates {
			help += " Where there is no index, give a point of the picture."
			schema.Properties[pointX], schema.Properties[pointY] = &jsonschema.Schema{Type: "integer"}, &jsonschema.Schema{Type: "integer"}
			schema.PropertyOrder = append(schema.PropertyOrder, pointX, pointY)
		} else if d.aims == aimsAlways {
			schema.Required = append([]string{"index"}, schema.Required...)
		}
		if d == uploadFile {
			schema.Required = append(schema.Required, "path") // Its "paths" is hidden.
		}
		if d == selectDropdown {
			schema.Required = append(schema.Required, "text") // Its "texts" is hidden.
		}
		offered = append(offered, Definition{Name: d.name, Help: help, Schema: schema, Finer: d.finer})
	}
	return offered
}

var secretMark = regexp.MustCompile(`<secret>([\p{L}\p{N}_]+)</secret>`)

// FromModel makes a step of a model's action. Its text is only ever text, save for a secret's name in input.
func FromModel(name string, params json.RawMessage) (script.Step, error) {
	step := script.Step{Action: name}
	refuse := func(err error) (script.Step, error) {
		return step, problem.New(CodeBadAction, fmt.Sprintf("The action %q cannot be used: %v.", name, err), "")
	}
	if len(params) > 0 && json.Unmarshal(params, &step.Params) != nil {
		return refuse(errors.New("its parameters must be an object"))
	}
	maps.DeleteFunc(step.Params, func(_ string, value any) bool { return value == nil })
	step, err := script.Current(step.MapText(script.Escape))
	if err != nil {
		return refuse(err)
	}
	d, _, err := bind(step)
	if err != nil {
		return refuse(err)
	}
	_, numbered := indexOf(step)
	_, pointed := pointOf(step.Params)
	switch {
	case d.help == "":
		return refuse(errors.New("there is no such action"))
	case pointed && step.Params["index"] == nil:
	case !numbered && (d.aims == aimsAlways || step.Params["index"] != nil):
		return refuse(errors.New(`its "index" must be the number of an element`))
	case d == input:
		step.Params["text"] = secretMark.ReplaceAllString(step.Text("text"), "{{$1}}")
	}
	return step, nil
}

func indexOf(step script.Step) (int, bool) {
	switch index := step.Params["index"].(type) {
	case int:
		return index, true
	case float64:
		return int(index), index == float64(int(index))
	}
	return 0, false
}

// Label returns a stored step in plain words, with the automation's default values.
func Label(step script.Step, a *script.Automation) string {
	var values script.Values
	if a != nil {
		values.Variables = a.Variables
	}
	return label(values.Resolve(step))
}

func label(resolved script.Step) string {
	_, b, err := bind(resolved)
	if err != nil {
		return resolved.Action
	}
	text := b.label(resolved)
	if resolved.Effects != nil {
		for _, d := range resolved.Effects.Dialogs {
			text += dialogLabel(d)
		}
	}
	return text
}
