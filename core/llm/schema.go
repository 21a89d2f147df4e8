package llm

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"errand/core/problem"
)

// form is a reply's schema as one provider is given it.
type form struct {
	// schema is nil when the provider is to be asked for any JSON object.
	schema json.RawMessage
	// words tell the model what schema does not. They go last in the prompt.
	words string
}

// schema takes a missing one to mean any object.
func (r Request) schema() *jsonschema.Schema {
	if r.Schema == nil {
		return &jsonschema.Schema{Type: "object"}
	}
	return r.Schema
}

// formInWords is the form that suits every schema and every server.
func formInWords(schema *jsonschema.Schema) (form, error) {
	written, err := writeSchema(schema)
	return form{words: "Reply with one JSON object that fits this JSON Schema, and nothing else:\n" + string(written)}, err
}

func writeSchema(schema *jsonschema.Schema) (json.RawMessage, error) {
	written, err := json.Marshal(schema)
	if err != nil {
		return nil, problem.New(problem.BadInput, "The schema for the model's reply is not valid.", "Correct it.").Because(err)
	}
	return written, nil
}

// steady moves the enums of whole numbers out of a schema's $defs and into words. Providers put the schema before
// the prompt, so one that lists a page's elements would miss the cache at every step.
func steady(schema *jsonschema.Schema) (_ *jsonschema.Schema, words string) {
	out := *schema
	out.Defs = maps.Clone(schema.Defs)
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(schema.Defs)) {
		if listed := schema.Defs[name]; listed != nil && listed.Type == "integer" && listed.Enum != nil {
			open := *listed
			open.Enum = nil
			out.Defs[name] = &open
			values, _ := json.Marshal(listed.Enum) // Numbers can be written.
			lines = append(lines, fmt.Sprintf("In the reply's schema, $defs/%s is one of %s.", name, values))
		}
	}
	return &out, strings.Join(lines, "\n")
}

// subset rewrites a schema in the keywords that OpenAI and Gemini share. What only narrows a value is left to its
// description. finish adapts each rewritten part further. ok is false when the shape itself cannot be said.
func subset(schema *jsonschema.Schema, finish func(from, to *jsonschema.Schema) bool) (_ *jsonschema.Schema, ok bool) {
	w := &rewriter{root: schema, finish: finish, ok: true}
	out := w.rewrite(schema)
	for _, definitions := range []map[string]*jsonschema.Schema{schema.Definitions, schema.Defs} {
		for name, definition := range definitions {
			if out.Defs == nil {
				out.Defs = map[string]*jsonschema.Schema{}
			}
			out.Defs[name] = w.rewrite(definition)
		}
	}
	return out, w.ok && out.Type == "object" && out.AnyOf == nil
}

type rewriter struct {
	root   *jsonschema.Schema
	finish func(from, to *jsonschema.Schema) bool
	ok     bool
}

func (w *rewriter) rewrite(from *jsonschema.Schema) *jsonschema.Schema {
	if from == nil {
		return nil
	}
	shaped := from.Properties != nil || from.Items != nil
	if len(from.AllOf) == 1 && !shaped {
		return w.rewrite(from.AllOf[0])
	}
	choices := slices.Concat(from.AnyOf, from.OneOf)
	if from.AllOf != nil || from.PatternProperties != nil || from.PrefixItems != nil || from.ItemsArray != nil || from.If != nil ||
		from.DynamicRef != "" || (shaped && (choices != nil || from.Ref != "")) || isFalse(from) {
		w.ok = false
	}
	if from.Ref != "" {
		w.ok = w.ok && resolve(w.root, from.Ref) != nil
		return &jsonschema.Schema{Ref: strings.Replace(from.Ref, "#/definitions/", "#/$defs/", 1)}
	}
	to := &jsonschema.Schema{
		Type: from.Type, Types: from.Types, Enum: from.Enum, Description: described(from), Items: w.rewrite(from.Items),
		Minimum: from.Minimum, Maximum: from.Maximum, MinItems: from.MinItems, MaxItems: from.MaxItems,
	}
	if from.Const != nil {
		to.Enum = []any{*from.Const}
	}
	for _, choice := range choices {
		to.AnyOf = append(to.AnyOf, w.rewrite(choice))
	}
	if to.Type == "" && to.Types == nil && choices == nil {
		to.Type = impliedType(from, to.Enum)
	}
	if isType(to, "object") && choices == nil {
		to.Properties, to.PropertyOrder = map[string]*jsonschema.Schema{}, propertyNames(from)
		for name, property := range from.Properties {
			to.Properties[name] = w.rewrite(property)
		}
		to.Required = slices.Clone(from.Required)
		w.ok = w.ok && !slices.ContainsFunc(to.Required, func(name string) bool { return from.Properties[name] == nil })
		if to.AdditionalProperties = from.AdditionalProperties; !isFalse(from.AdditionalProperties) && !isTrue(from.AdditionalProperties) {
			to.AdditionalProperties = w.rewrite(from.AdditionalProperties)
		}
	} else if choices != nil {
		to.Type, to.Types = "", nil
	}
	w.ok = w.finish(from, to) && w.ok
	return to
}

// described adds to a description the rules for a value that subset leaves out. A limit on length is not among
// them: the agent's prose fields each have one, only to stop a small model that rambles.
func described(s *jsonschema.Schema) string {
	rules, _ := json.Marshal(jsonschema.Schema{ // writeSchema reports a schema that cannot be written.
		Pattern: s.Pattern, Format: s.Format, MultipleOf: s.MultipleOf, UniqueItems: s.UniqueItems,
		ExclusiveMinimum: s.ExclusiveMinimum, ExclusiveMaximum: s.ExclusiveMaximum, Not: s.Not,
	})
	if !bytes.HasPrefix(rules, []byte(`{"`)) {
		return s.Description
	}
	return strings.TrimSpace(s.Description + " " + string(rules))
}

func impliedType(s *jsonschema.Schema, values []any) (name string) {
	switch {
	case s.Properties != nil:
		return "object"
	case s.Items != nil:
		return "array"
	}
	for i, value := range values {
		own := ""
		switch value.(type) {
		case string:
			own = "string"
		case bool:
			own = "boolean"
		case int, int64, float64:
			own = "number"
		}
		if i > 0 && own != name {
			return ""
		}
		name = own
	}
	return name
}

// resolve follows a reference to the root or one of its definitions, and returns nil for any other.
func resolve(root *jsonschema.Schema, ref string) *jsonschema.Schema {
	if name, found := strings.CutPrefix(ref, "#/$defs/"); found {
		return root.Defs[name]
	}
	if name, found := strings.CutPrefix(ref, "#/definitions/"); found {
		return root.Definitions[name]
	}
	if ref == "#" {
		return root
	}
	return nil
}

// propertyNames lists properties in their declared order, which is the order in which a model writes them.
func propertyNames(s *jsonschema.Schema) (names []string) {
	for _, name := range slices.Concat(s.PropertyOrder, slices.Sorted(maps.Keys(s.Properties))) {
		if s.Properties[name] != nil && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func isType(s *jsonschema.Schema, name string) bool {
	return s.Type == name || slices.Contains(s.Types, name)
}

// The library holds the schema true as an empty one, and false as its negation.
func isTrue(s *jsonschema.Schema) bool  { return s != nil && reflect.ValueOf(*s).IsZero() }
func isFalse(s *jsonschema.Schema) bool { return s != nil && isTrue(s.Not) }
