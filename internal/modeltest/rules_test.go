package modeltest

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

// witness hears what would have failed a test.
type witness struct {
	testing.TB
	heard chan string
}

func (w witness) Errorf(format string, args ...any) { w.heard <- fmt.Sprintf(format, args...) }

func TestARequestThatBreaksARuleFailsTheTest(t *testing.T) {
	const (
		gemini = geminiRoot + "/v1/models/scripted" + geminiChatMethod
		hello  = `"messages":[{"role":"user","content":[{"type":"text","text":"Hello"}]}]`
	)
	strict := func(schema string) string {
		return `{"model":"scripted",` + hello + `,"response_format":{"type":"json_schema","json_schema":{"name":"r","strict":true,"schema":` + schema + `}}}`
	}
	for _, c := range []struct{ path, body, want string }{
		{ollamaChatPath, `{"model":"scripted"}`, "truncate"},
		{ollamaChatPath, `{"model":"scripted","think":true}`, "thinking"},
		{ollamaChatPath, `{"model":"scripted","messages":[{"images":["AAAA"]}]}`, "image input"},
		{openAIChatPath, `{"model":"gpt-5.4","temperature":0.2,` + hello + `}`, "temperature"},
		{openAIChatPath, `{"model":"gpt-5.4","prompt_cache_options":{"mode":"explicit"},` + hello + `}`, "cache options"},
		{openAIChatPath, `{"model":"scripted","response_format":{"type":"json_object"},` + hello + `}`, "word JSON"},
		{openAIChatPath, strict(`{"type":"object","properties":{},"required":[]}`), "not closed"},
		{openAIChatPath, strict(`{"type":"object","properties":{"a":{"type":"string"}}}`), "a is not required"},
		{openAIChatPath, strict(`{"type":"object","properties":{"a":{"oneOf":[]}}}`), "oneOf"},
		{anthropicChatPath, `{"model":"scripted",` + hello + `}`, "max_tokens"},
		{anthropicChatPath, `{"model":"scripted","max_tokens":9,"temperature":0,` + hello + `}`, "temperature"},
		{anthropicChatPath, `{"model":"claude-opus-5-5","max_tokens":9,"tool_choice":{"type":"any"},` + hello + `}`, "forced"},
		{anthropicChatPath, `{"model":"scripted","max_tokens":9,"tools":[{"name":"r","input_schema":{"anyOf":[]}}],` + hello + `}`, "plain object"},
		{gemini, `{"contents":[{"parts":[{"inlineData":{"mimeType":"image/png","data":"AAAA"}}]}]}`, "not of its type"},
		{gemini, `{"generationConfig":{"responseJsonSchema":{"type":"object"}}}`, "JSON type"},
		{gemini, `{"generationConfig":{"responseJsonSchema":{"properties":{"a":{"const":1}}}}}`, "const"},
	} {
		w := witness{t, make(chan string, 1)}
		server := Start(w, Always(Done("")))
		server.Offer("gpt-5.4")
		server.Offer("claude-opus-5-5")
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, server.URL+c.path, strings.NewReader(c.body))
		if err != nil {
			t.Fatal(err)
		}
		request.Header.Set("Anthropic-Version", "2023-06-01")
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		close(w.heard)
		if heard := <-w.heard; response.StatusCode != http.StatusBadRequest || !strings.Contains(heard, c.want) {
			t.Errorf("%s got %d and %q, want %q", c.body, response.StatusCode, heard, c.want)
		}
	}
}
