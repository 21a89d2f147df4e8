package agent

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

func object() *jsonschema.Schema {
	return &jsonschema.Schema{
		Type: "object", Properties: map[string]*jsonschema.Schema{},
		AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}}, // written as false
	}
}

func allow(object *jsonschema.Schema, name string, property *jsonschema.Schema) {
	object.Properties[name] = property
	object.PropertyOrder = append(object.PropertyOrder, name)
}

func require(object *jsonschema.Schema, name string, property *jsonschema.Schema) {
	allow(object, name, property)
	object.Required = append(object.Required, name)
}

func textFields(names ...string) *jsonschema.Schema {
	shape := object()
	for _, name := range names {
		require(shape, name, &jsonschema.Schema{Type: "string"})
	}
	return shape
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

func define(root *jsonschema.Schema, name string, definition *jsonschema.Schema) {
	if root.Defs == nil {
		root.Defs = map[string]*jsonschema.Schema{}
	}
	root.Defs[name] = definition
}

// embed returns a copy of someone's schema for use inside root, to which its definitions move under a prefix.
func embed(schema *jsonschema.Schema, prefix string, root *jsonschema.Schema) *jsonschema.Schema {
	written, own := compactJSON(schema), `"$ref":"#/$defs/`+prefix
	if !strings.Contains(written, `"$ref"`) {
		inner := schema.CloneSchemas()
		inner.Schema, inner.ID = "", ""
		return inner
	}
	inner := &jsonschema.Schema{}
	moved := strings.NewReplacer(`"$ref":"#/$defs/`, own+"_", `"$ref":"#/definitions/`, own+"_", `"$ref":"#`, own).Replace(written)
	_ = json.Unmarshal([]byte(moved), inner) // Only names have changed.
	for _, definitions := range []map[string]*jsonschema.Schema{inner.Defs, inner.Definitions} {
		for name, definition := range definitions {
			define(root, prefix+"_"+name, definition)
		}
	}
	inner.Defs, inner.Definitions, inner.Schema, inner.ID = nil, nil, "", ""
	define(root, prefix, inner)
	return &jsonschema.Schema{Ref: "#/$defs/" + prefix}
}

// validated returns data as compact JSON if it fits a schema. Some providers write null for what is left out.
func validated(data json.RawMessage, schema *jsonschema.Schema) (string, error) {
	resolved, err := schema.Resolve(nil)
	if err != nil {
		return "", mistake("The schema cannot be used: %v.", err)
	}
	for _, attempt := range []json.RawMessage{data, masked(data, strings.Clone)} {
		var value any
		if err = json.Unmarshal(attempt, &value); err == nil {
			err = resolved.Validate(value)
		}
		if err == nil {
			return compactJSON(attempt), nil
		}
	}
	return "", mistake("The data does not fit its schema: %v.", err)
}

func compactJSON(value any) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // It was made of JSON.
	return strings.TrimSpace(out.String())
}
