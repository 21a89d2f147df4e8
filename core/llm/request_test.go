package llm

import (
	"bytes"
	"image"
	"image/jpeg"
	"image/png"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"errand/core/problem"
	"errand/internal/modeltest"
)

func TestTheStablePrefixIsCachedFromPageToPage(t *testing.T) {
	system := strings.Repeat("Be careful. ", 400)
	for _, provider := range hosted {
		for _, name := range realNames[provider][1:] {
			model, server := start(t, provider, name, modeltest.Always(fine))
			step := func(page, indexes string) Usage {
				return mustAsk(t, model, Request{
					System: system, Samples: []Part{{Text: "Like this:", Picture: modeltest.PNG(2, 2)}}, User: page, Schema: stepSchema(t, indexes),
				}).Usage
			}
			first, second := step("One page", "[1,2]"), step("Another page", "[3,4,5]")
			fresh := second.Input - second.Cached
			if first.Cached != 0 || fresh <= 0 || fresh > 50 || second.CacheWritten != 0 {
				t.Errorf("%s used %+v, then %+v", name, first, second)
			}
			if charged := provider == Anthropic || name == "gpt-6-sol"; charged && first.CacheWritten != second.Cached {
				t.Errorf("%s wrote %d tokens and read %d", name, first.CacheWritten, second.Cached)
			}
			if provider == OpenAI && !strings.Contains(lastBody(server), `"prompt_cache_key":"errand-`) {
				t.Errorf("%s got no cache key", name)
			}
		}
	}
}

func TestReasoningHasRoomAndIsCounted(t *testing.T) {
	for provider, c := range map[string]struct{ name, limit string }{
		OpenAI:    {"gpt-5.4-mini", `"max_completion_tokens":16448`},
		Anthropic: {"claude-opus-5-5", `"max_tokens":16448`},
		Gemini:    {"gemini-3.5-flash", `"maxOutputTokens":16448`},
	} {
		model, server := start(t, provider, c.name, modeltest.Always(modeltest.Reply{Text: fine.Text, Thinking: strings.Repeat("Hmm ", 100)}))
		if reply := mustAsk(t, model, question); reply.Usage.Output < 100 || !strings.Contains(lastBody(server), c.limit) {
			t.Errorf("%s used %+v after %s", c.name, reply.Usage, lastBody(server))
		}
	}
}

func TestSamplesAndPicturesArriveInOrder(t *testing.T) {
	var photo bytes.Buffer
	if err := jpeg.Encode(&photo, image.NewGray(image.Rect(0, 0, 2, 2)), nil); err != nil {
		t.Fatal(err)
	}
	request := question
	request.Samples = []Part{{Text: "First"}, {Picture: modeltest.PNG(1, 1)}, {Text: " "}}
	request.Pictures, request.Detail = [][]byte{photo.Bytes(), modeltest.PNG(16000, 10)}, "low"
	eachProvider(t, func(t *testing.T, provider string) {
		model, server := start(t, provider, modeltest.Name, modeltest.Always(fine))
		mustAsk(t, model, request)
		if p := server.Prompts()[0]; !slices.Equal(p.Sizes, []image.Point{{1, 1}, {2, 2}, {8000, 5}}) || !strings.HasPrefix(p.User, "First\n\nHello") {
			t.Errorf("the server got %v and %q", p.Sizes, p.User)
		}
		if detail := map[string]string{OpenAI: `"detail":"low"`, Gemini: "MEDIA_RESOLUTION_LOW"}[provider]; !strings.Contains(lastBody(server), detail) {
			t.Errorf("no %s was sent", detail)
		}
		_, err := model.Ask(t.Context(), Request{User: "Hello", Pictures: [][]byte{[]byte("not a picture")}})
		wantProblem(t, err, problem.BadInput)
	})
}

func TestPicturesAreFittedToAnthropicsLimits(t *testing.T) {
	t.Parallel()
	noise := image.NewRGBA(image.Rect(0, 0, 1050, 1050))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	var heavy bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&heavy, noise); err != nil || heavy.Len() < 4e6 {
		t.Fatal(heavy.Len(), err)
	}
	model, server := start(t, Anthropic, modeltest.Name, modeltest.Always(fine))
	mustAsk(t, model, Request{User: "Hello", Pictures: append(slices.Repeat([][]byte{modeltest.PNG(4000, 4)}, 20), heavy.Bytes())})
	if sizes := server.Prompts()[0].Sizes; sizes[0] != image.Pt(2000, 2) || sizes[20] != image.Pt(1050, 1050) {
		t.Errorf("the server got %v", sizes)
	}
	_, err := model.Ask(t.Context(), Request{User: "Hello", Pictures: slices.Repeat([][]byte{modeltest.PNG(1, 1)}, 101)})
	wantProblem(t, err, CodeTooLong)
}

// Describe contacts nothing at these providers.
func TestWhatIsKnownOfAModel(t *testing.T) {
	const here, unknown = "http://localhost:1", -1
	for _, c := range []struct {
		provider, name, address, remote string
		window                          int
		dollars                         float64
	}{
		{Anthropic, "claude-haiku-4-5-20251001", "", "api.anthropic.com", 200_000, 0.4 + 0.04 + 0.25 + 5},
		{Anthropic, "claude-opus-9", "", "api.anthropic.com", 1_000_000, unknown},
		{OpenAI, "gpt-5.4-mini-2026-03-17", "", "api.openai.com", 272_000, 0.45 + 0.03 + 4.5},
		{OpenAI, "gpt-5.4-pro", "", "api.openai.com", 272_000, unknown},
		{Gemini, "models/gemini-3.5-flash", "", "generativelanguage.googleapis.com", 1_048_576, 0.9 + 0.06 + 9},
		{OpenAI, "someones-model", "https://models.example/v1", "models.example", hostedWindow, unknown},
		{OpenAI, "gpt-oss-20b", here, "", localWindow, 0},
		{OpenAI, "claude-opus-9", here, "api.anthropic.com", 1_000_000, unknown},
		{OpenAI, "gpt-oss:120b-cloud", here, "ollama.com", hostedWindow, unknown},
	} {
		model, err := New(Config{Provider: c.provider, Name: c.name, BaseURL: c.address, APIKey: testKey})
		if err != nil {
			t.Fatal(err)
		}
		info, err := model.Describe(t.Context())
		dollars := float64(unknown)
		if info.Price != nil {
			dollars = info.Price.Of(Usage{Input: 1e6, Cached: 4e5, CacheWritten: 2e5, Output: 1e6})
		}
		if err != nil || info.Remote != c.remote || info.Window != c.window || math.Abs(dollars-c.dollars) > 1e-9 {
			t.Errorf("%s: %+v at $%v, %v", c.name, info, dollars, err)
		}
	}
}
