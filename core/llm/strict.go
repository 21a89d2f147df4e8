package llm

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
)

// OpenAI's limits on a strict schema.
const (
	strictDepth      = 10
	strictProperties = 5000
	strictEnumValues = 1000
)

// strictJSON writes schema as OpenAI's strict mode wants it: every object is closed, every property is required,
// and an optional one may be null instead. It returns nil for a schema that would then mean something else.
func strictJSON(schema *jsonschema.Schema) (json.RawMessage, error) {
	properties, values := 0, 0
	strict, ok := subset(schema, func(from, to *jsonschema.Schema) bool {
		properties, values = properties+len(to.Properties), values+len(to.Enum)
		if to.Properties == nil {
			return to.AnyOf != nil || ((to.Type != "" || to.Types != nil) && (to.Items != nil || !isType(to, "array")))
		}
		for name, property := range to.Properties {
			if !slices.Contains(from.Required, name) {
				to.Properties[name] = nullable(property)
			}
		}
		// Closing an object loses nothing that was asked for, unless it is a map.
		isMap := !isFalse(from.AdditionalProperties) && (from.AdditionalProperties != nil || len(from.Properties) == 0)
		to.Required, to.AdditionalProperties = to.PropertyOrder, &jsonschema.Schema{Not: &jsonschema.Schema{}}
		return !isMap
	})
	if !ok || properties > strictProperties || values > strictEnumValues || depth(strict) > strictDepth {
		return nil, nil
	}
	data, err := writeSchema(strict)
	// The library cannot write an empty "required", which an object with no properties needs.
	return bytes.ReplaceAll(data, []byte(`"properties":{}`), []byte(`"properties":{},"required":[]`)), err
}

func nullable(schema *jsonschema.Schema) *jsonschema.Schema {
	switch {
	case schema == nil, isType(schema, "null"):
		return schema
	case schema.Type == "" || schema.Enum != nil:
		return &jsonschema.Schema{AnyOf: []*jsonschema.Schema{schema, {Type: "null"}}}
	}
	schema.Type, schema.Types = "", []string{schema.Type, "null"}
	return schema
}

// depth counts the objects and arrays within one another.
func depth(s *jsonschema.Schema) (deepest int) {
	if s == nil {
		return 0
	}
	if s.Items != nil {
		deepest = 1 + depth(s.Items)
	}
	for _, property := range s.Properties {
		deepest = max(deepest, 1+depth(property))
	}
	for _, choice := range s.AnyOf {
		deepest = max(deepest, depth(choice))
	}
	for _, definition := range s.Defs {
		deepest = max(deepest, depth(definition))
	}
	return deepest
}

// withoutNulls takes out of a value the nulls that stand for a property that was left out, so that it fits the
// caller's schema again. shapes are the parts of root that the value may follow.
func withoutNulls(value json.RawMessage, root *jsonschema.Schema, shapes ...*jsonschema.Schema) json.RawMessage {
	if !bytes.Contains(value, []byte("null")) || (value[0] != '{' && value[0] != '[') {
		return value
	}
	shapes = alternatives(root, shapes, nil)
	isObject := value[0] == '{'
	names, members := split(value)
	if isObject {
		shapes = slices.DeleteFunc(shapes, func(s *jsonschema.Schema) bool {
			return slices.ContainsFunc(names, func(name string) bool { return s.Properties[name] == nil })
		})
	}
	var kept [][]byte
	for i, member := range members {
		var inner []*jsonschema.Schema
		optional := false
		for _, s := range shapes {
			if isObject {
				inner, optional = append(inner, s.Properties[names[i]]), optional || !slices.Contains(s.Required, names[i])
			} else {
				inner = append(inner, s.Items)
			}
		}
		if optional && string(member) == "null" {
			continue
		}
		if member = withoutNulls(member, root, inner...); isObject {
			name, _ := json.Marshal(names[i]) // A string can be written.
			member = slices.Concat(name, []byte(":"), []byte(member))
		}
		kept = append(kept, member)
	}
	return slices.Concat([]byte(value[:1]), bytes.Join(kept, []byte(",")), []byte(value[len(value)-1:]))
}

// alternatives adds to found the shapes, and all that they refer to or choose among.
func alternatives(root *jsonschema.Schema, shapes, found []*jsonschema.Schema) []*jsonschema.Schema {
	for _, s := range shapes {
		if s != nil && !slices.Contains(found, s) {
			found = alternatives(root, append(slices.Concat(s.AnyOf, s.OneOf, s.AllOf), resolve(root, s.Ref)), append(found, s))
		}
	}
	return found
}

// split returns the members of a valid object or array in their order, which a map would lose.
func split(value json.RawMessage) (names []string, members []json.RawMessage) {
	decoder := json.NewDecoder(bytes.NewReader(value))
	for _, err := decoder.Token(); err == nil && decoder.More(); {
		if value[0] == '{' {
			token, _ := decoder.Token()
			name, _ := token.(string)
			names = append(names, name)
		}
		var member json.RawMessage
		err = decoder.Decode(&member)
		members = append(members, member)
	}
	return names, members
}
