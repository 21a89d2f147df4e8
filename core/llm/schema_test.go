package llm

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"errand/internal/modeltest"
)

func parse(t *testing.T, written string) *jsonschema.Schema {
	t.Helper()
	var schema jsonschema.Schema
	if err := json.Unmarshal([]byte(written), &schema); err != nil {
		t.Fatal(err)
	}
	return &schema
}

func validate(schema *jsonschema.Schema, value string) error {
	resolved, err := schema.Resolve(nil)
	var decoded any
	if err == nil {
		err = json.Unmarshal([]byte(value), &decoded)
	}
	if err != nil {
		return err
	}
	return resolved.Validate(decoded)
}

// stepSchema has the shape of the agent's: prose, then a list of 25 kinds of action.
func stepSchema(t *testing.T, indexes string) *jsonschema.Schema {
	actions := []string{`{"type":"object","additionalProperties":false,"required":["back"],"properties":{"back":{"type":"object","additionalProperties":false}}}`}
	for i := range 24 {
		actions = append(actions, fmt.Sprintf(`{"type":"object","additionalProperties":false,"required":["a%d"],"properties":{"a%[1]d":{
			"type":"object","additionalProperties":false,"required":["index"],
			"properties":{"index":{"$ref":"#/$defs/index"},"text":{"type":"string"},"pages":{"type":"number","minimum":0}}}}}`, i))
	}
	schema := parse(t, `{"type":"object","additionalProperties":false,"required":["memory","action"],"$defs":{"index":{"type":"integer","enum":`+indexes+`}},
		"properties":{"memory":{"type":"string","maxLength":300},"action":{"type":"array","minItems":1,"maxItems":5,"items":{"anyOf":[`+strings.Join(actions, ",")+`]}}}}`)
	schema.PropertyOrder = []string{"memory", "action"}
	return schema
}

// realNames are held to their own rules by the test server.
var realNames = map[string][]string{
	Ollama:    {modeltest.Name},
	OpenAI:    {modeltest.Name, "gpt-4o-mini", "gpt-5.4-mini", "gpt-6-sol"},
	Anthropic: {modeltest.Name, "claude-haiku-4-5", "claude-opus-5-5"},
	Gemini:    {modeltest.Name, "gemini-3.5-flash"},
}

func TestTheAgentsSchemaReachesEveryModel(t *testing.T) {
	eachProvider(t, func(t *testing.T, provider string) {
		for _, name := range realNames[provider] {
			const answer = `{"memory":"m","action":[{"a3":{"index":71}},{"back":{}}]}`
			model, server := start(t, provider, name, modeltest.Always(modeltest.Reply{Text: answer, Thinking: `Perhaps {"memory":"draft"}`}))
			request := Request{System: "Be brief.", User: "Hello", MaxTokens: 500, Schema: stepSchema(t, "[70,71]")}
			before, _ := json.Marshal(request.Schema)
			reply := mustAsk(t, model, request)
			if after, _ := json.Marshal(request.Schema); string(reply.JSON) != answer || string(before) != string(after) {
				t.Errorf("%s replied %s, or the caller's schema was changed", name, reply.JSON)
			}
			p := server.Prompts()[0]
			got := string(p.Schema)
			inOrder := strings.Index(got, `"memory":`) < strings.Index(got, `"action":`) || strings.Contains(got, `"propertyOrdering":["memory","action"]`)
			// A local model is held to the page's elements; a hosted one is told them.
			held := provider == Ollama || (provider == OpenAI && name == modeltest.Name)
			if !strings.Contains(got, `"a23"`) || !inOrder || strings.Contains(got, "[70,71]") != held || strings.Contains(p.User, "[70,71]") == held {
				t.Errorf("%s got %s\n%s", name, got, p.User)
			}
		}
	})
}

func TestAnySchemaIsEnforcedOrExplained(t *testing.T) {
	with := func(property string) string {
		return `{"type":"object","required":["a"],"properties":{"a":` + property + `}}`
	}
	deep, deepValue := `{"type":"string"}`, `"x"`
	for range 11 {
		deep, deepValue = with(deep), `{"a":`+deepValue+`}`
	}
	cases := []struct {
		schema, fits, misfit string
		// inWords names the providers that cannot be given it as a schema.
		inWords string
	}{
		{with(with(`{"type":["string","null"]}`)), `{"a":{"a":null}}`, `{"a":{"a":1}}`, ""},
		{with(`{"const":"x"}`), `{"a":"x"}`, `{"a":"y"}`, ""},
		{with(`{"const":true}`), `{"a":true}`, `{"a":false}`, "gemini"},
		{with(`{"oneOf":[{"type":"string"},{"type":"integer"}]}`), `{"a":1}`, `{"a":true}`, ""},
		{with(`{"type":"string","pattern":"^x","format":"email","default":"x","minLength":1}`), `{"a":"x"}`, `{"a":1}`, ""},
		{with(`{"allOf":[{"type":"string"}]}`), `{"a":"x"}`, `{"a":1}`, ""},
		{`{"type":"object","definitions":{"n":{"type":"string"}},"required":["a"],"properties":{"a":{"$ref":"#/definitions/n","description":"d"}}}`, `{"a":"x"}`, `{"a":1}`, ""},
		{with(`{"type":"array","items":{"$ref":"#"}}`), `{"a":[{"a":[]}]}`, `{"a":[1]}`, ""},
		{with(`{"type":"object","additionalProperties":{"type":"number"}}`), `{"a":{"any":1}}`, `{"a":{"any":"x"}}`, "openai"},
		{with(`{"type":"object"}`), `{"a":{"any":1}}`, `{"a":1}`, "openai"},
		{with(`{}`), `{"a":[1]}`, `{}`, "openai"},
		{with(`{"type":"array"}`), `{"a":[1]}`, `{"a":1}`, "openai"},
		{deep, deepValue, `{"a":1}`, "openai"},
		{with(`{"allOf":[{"required":["b"]},{"required":["c"]}]}`), `{"a":{"b":1,"c":1}}`, `{"a":{"b":1}}`, "openai gemini"},
		{with(`{"type":"object","patternProperties":{"^x":{"type":"number"}}}`), `{"a":{"x":1}}`, `{"a":{"x":"y"}}`, "openai gemini"},
		{`{"type":"object","required":["a b"],"properties":{"a b":{"type":"string"}}}`, `{"a b":"x"}`, `{}`, "anthropic"},
		{`{"anyOf":[` + with(`{"type":"string"}`) + `]}`, `{"a":"x"}`, `{}`, "openai gemini anthropic"},
	}
	eachProvider(t, func(t *testing.T, provider string) {
		model, server := start(t, provider, modeltest.Name, func(p modeltest.Prompt) modeltest.Reply { return modeltest.Reply{Text: cases[p.Call].fits} })
		for i, c := range cases {
			schema := parse(t, c.schema)
			if reply := mustAsk(t, model, Request{User: "Hello", Schema: schema}); string(reply.JSON) != c.fits {
				t.Errorf("the reply %s became %s", c.fits, reply.JSON)
			}
			p := server.Prompts()[i]
			if written, _ := json.Marshal(schema); strings.Contains(c.inWords, provider) {
				if p.Schema != nil || !strings.Contains(p.User, string(written)) {
					t.Errorf("%s was sent as %s with %q", c.schema, p.Schema, p.User)
				}
			} else if p.Schema == nil {
				t.Errorf("%s was not sent as a schema", c.schema)
			} else if sent := parse(t, string(p.Schema)); validate(sent, c.fits) != nil || validate(sent, c.misfit) == nil {
				t.Errorf("%s means something else as %s: %v", c.schema, p.Schema, validate(sent, c.fits))
			}
		}
	})
}

func TestARuleThatCannotBeEnforcedIsDescribed(t *testing.T) {
	written, err := strictJSON(parse(t, `{"type":"object","properties":{"a":{"type":"string","description":"A code.","pattern":"^x"}}}`))
	if err != nil || !strings.Contains(string(written), `"A code. {\"pattern\":\"^x\"}"`) {
		t.Errorf("got %s, %v", written, err)
	}
}

func TestARefusedSchemaIsPutInWords(t *testing.T) {
	eachProvider(t, func(t *testing.T, provider string) {
		model, server := start(t, provider, modeltest.Name, func(p modeltest.Prompt) modeltest.Reply {
			if p.Call == 0 {
				return modeltest.Reply{Status: 400, Text: "Invalid schema for response_format or input_schema"}
			}
			return fine
		})
		mustAsk(t, model, question)
		mustAsk(t, model, question)
		if p := server.Prompts(); p[1].Schema != nil || !strings.Contains(p[1].User, `"integer"`) || p[2].Schema == nil {
			t.Errorf("the server got %+v", p)
		}
	})
}

func TestStrictModesNullsAreTakenOut(t *testing.T) {
	for _, c := range []struct {
		schema       *jsonschema.Schema
		answer, want string
	}{
		{stepSchema(t, "[1]"), `{"memory":"null","action":[ {"a2":{"text":null, "index":1,"pages":null}},{"back":{}}]}`, `{"memory":"null","action":[{"a2":{"index":1}},{"back":{}}]}`},
		{
			parse(t, `{"type":"object","required":["z"],"properties":{"z":{"type":["string","null"]},"n":{"type":"integer"},"next":{"$ref":"#"}}}`),
			`{"z":null,"n":12345678901234567890,"next":{"z":null,"n":null,"next":null}}`, `{"z":null,"n":12345678901234567890,"next":{"z":null}}`,
		},
	} {
		model, server := start(t, OpenAI, modeltest.Name, modeltest.Always(modeltest.Reply{Text: c.answer}))
		reply := mustAsk(t, model, Request{User: "Hello", Schema: c.schema})
		if err := validate(parse(t, string(server.Prompts()[0].Schema)), c.answer); err != nil {
			t.Errorf("the strict schema does not allow the answer: %v", err)
		}
		if string(reply.JSON) != c.want || validate(c.schema, c.want) != nil {
			t.Errorf("got %s, want %s", reply.JSON, c.want)
		}
	}
}
