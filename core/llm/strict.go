package llm

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
)

// strictJSON writes schema as OpenAI's strict mode wants it.
func strictJSON(schema *jsonschema.Schema) (json.RawMessage, error) {
	data, err := json.Marshal(strict(schema))
	// The library cannot write an empty "required", which an object with no properties needs.
	return bytes.ReplaceAll(data, []byte(`"properties":{}`), []byte(`"properties":{},"required":[]`)), err
}

// strict returns a copy of schema in which every object is closed, every property is required, an optional one
// may be null instead, and keywords outside OpenAI's subset are dropped.
func strict(schema *jsonschema.Schema) *jsonschema.Schema {
	if schema == nil {
		return nil
	}
	if schema.Ref != "" {
		return &jsonschema.Schema{Ref: schema.Ref}
	}
	out := &jsonschema.Schema{
		Type: schema.Type, Types: schema.Types, Enum: schema.Enum, Description: schema.Description,
		Minimum: schema.Minimum, Maximum: schema.Maximum, MinItems: schema.MinItems, MaxItems: schema.MaxItems,
		Items: strict(schema.Items), PropertyOrder: schema.PropertyOrder,
	}
	for _, choice := range schema.AnyOf {
		out.AnyOf = append(out.AnyOf, strict(choice))
	}
	if schema.Defs != nil {
		out.Defs = map[string]*jsonschema.Schema{}
		for name, definition := range schema.Defs {
			out.Defs[name] = strict(definition)
		}
	}
	if schema.Type == "object" {
		out.Properties = map[string]*jsonschema.Schema{}
		for name, property := range schema.Properties {
			out.Properties[name] = strict(property)
			if !slices.Contains(schema.Required, name) {
				out.Properties[name] = nullable(out.Properties[name])
			}
		}
		out.Required = slices.Sorted(maps.Keys(out.Properties))
		out.AdditionalProperties = &jsonschema.Schema{Not: &jsonschema.Schema{}} // written as false
	}
	return out
}

func nullable(schema *jsonschema.Schema) *jsonschema.Schema {
	switch {
	case slices.Contains(schema.Types, "null"):
		return schema
	case schema.Type == "" || schema.Enum != nil:
		return &jsonschema.Schema{AnyOf: []*jsonschema.Schema{schema, {Type: "null"}}}
	}
	schema.Type, schema.Types = "", []string{schema.Type, "null"}
	return schema
}
