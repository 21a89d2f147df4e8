package llm

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"google.golang.org/genai"

	"errand/core/problem"
)

type gemini struct {
	endpoint
	models *genai.Models
}

func newGemini(config Config) (*gemini, error) {
	config.Name = strings.TrimPrefix(config.Name, "models/")
	e, err := locate(config)
	if err != nil {
		return nil, err
	}
	// Given no key, the SDK would send the environment's, whatever the address.
	client, err := genai.NewClient(context.Background(), &genai.ClientConfig{
		Backend: genai.BackendGeminiAPI, APIKey: cmp.Or(e.key, "none"), HTTPClient: httpClient,
		HTTPOptions: genai.HTTPOptions{BaseURL: apiVersion.ReplaceAllString(e.address.String(), "")},
	})
	if err != nil {
		return nil, problem.From(&failure{said: e.withoutKey(err.Error())})
	}
	return &gemini{endpoint: e, models: client.Models}, nil
}

// apiVersion is what the SDK adds to an address, and people copy with it.
var apiVersion = regexp.MustCompile(`/v1(beta)?/?$`)

func (g *gemini) Describe(context.Context) (Info, error) { return g.describe(g.name), nil }

func (g *gemini) list(ctx context.Context) ([]Info, error) {
	models := []Info{}
	err := g.survey(ctx, func(ctx context.Context) error {
		for entry, err := range g.models.All(ctx) {
			if err != nil {
				return err
			}
			if name := strings.TrimPrefix(entry.Name, "models/"); slices.Contains(entry.SupportedActions, "generateContent") && !notForChat.MatchString(name) {
				models = append(models, g.describe(name))
			}
		}
		return nil
	})
	return models, err
}

func (g *gemini) check(ctx context.Context) error {
	return g.survey(ctx, func(ctx context.Context) error {
		found, err := g.models.Get(ctx, g.name, nil)
		if err == nil && found.Name == "" {
			err = errEmpty
		}
		return err
	})
}

// A schema that is too complex may be refused with no word of it.
var aboutGeminiSchema = regexp.MustCompile(`(?i)schema|too many states|contains an invalid argument`)

func (g *gemini) Ask(ctx context.Context, request Request) (Reply, error) {
	m, err := g.compose(request, true)
	if err != nil {
		return Reply{}, err
	}
	f, err := geminiForm(request)
	for err == nil {
		var answer *genai.GenerateContentResponse
		failed := g.call(ctx, func(ctx context.Context) (err error) {
			answer, err = g.models.GenerateContent(ctx, g.name, geminiContents(m.with(f.words)), g.config(request, f))
			if err == nil && len(answer.Candidates) == 0 && answer.PromptFeedback == nil {
				err = errEmpty
			}
			return err
		})
		switch {
		case failed == nil:
			return g.reply(answer)
		case f.schema != nil && failed.about(aboutGeminiSchema):
			f, err = formInWords(request.schema())
		default:
			err = g.explain(ctx, failed)
		}
	}
	return Reply{}, err
}

func geminiForm(request Request) (form, error) {
	schema, words := steady(request.schema())
	schema, ok := subset(schema, func(_, to *jsonschema.Schema) bool {
		// The SDK sorts a schema's keys, which would have the model act before it thinks.
		if len(to.PropertyOrder) > 1 {
			to.Extra = map[string]any{"propertyOrdering": to.PropertyOrder}
		}
		to.MaxItems = nil // Gemini spells out each place of a bounded list, and soon finds that too much.
		// Enums hold only strings and numbers.
		return !slices.ContainsFunc(to.Enum, func(value any) bool {
			kind := impliedType(&jsonschema.Schema{}, []any{value})
			return kind != "string" && kind != "number"
		})
	})
	if !ok || len(schema.Properties) == 0 {
		return formInWords(request.schema())
	}
	written, err := writeSchema(schema)
	return form{schema: written, words: words}, err
}

func geminiContents(parts []Part) []*genai.Content {
	content := &genai.Content{Role: genai.RoleUser}
	for _, part := range parts {
		if part.Picture != nil {
			content.Parts = append(content.Parts, genai.NewPartFromBytes(part.Picture, part.mediaType()))
		} else {
			content.Parts = append(content.Parts, genai.NewPartFromText(part.Text))
		}
	}
	return []*genai.Content{content}
}

// config leaves the temperature alone: below its default, Gemini 3 may repeat itself without end.
func (g *gemini) config(request Request, f form) *genai.GenerateContentConfig {
	config := &genai.GenerateContentConfig{ResponseMIMEType: "application/json", MaxOutputTokens: int32(familyOf(g.name).replyLimit(request))}
	if f.schema != nil {
		config.ResponseJsonSchema = f.schema
	}
	if request.System != "" {
		config.SystemInstruction = &genai.Content{Parts: []*genai.Part{{Text: request.System}}}
	}
	switch request.Detail {
	case "low":
		config.MediaResolution = genai.MediaResolutionLow
	case "high":
		config.MediaResolution = genai.MediaResolutionHigh
	}
	return config
}

var geminiBlocks = []genai.FinishReason{
	genai.FinishReasonSafety, genai.FinishReasonRecitation, genai.FinishReasonBlocklist, genai.FinishReasonProhibitedContent, genai.FinishReasonSPII,
	genai.FinishReasonImageSafety, genai.FinishReasonImageProhibitedContent, genai.FinishReasonModelArmor, genai.FinishReasonEscalation,
}

func (g *gemini) reply(answer *genai.GenerateContentResponse) (Reply, error) {
	var usage Usage
	if counted := answer.UsageMetadata; counted != nil {
		usage = Usage{
			Input: int(counted.PromptTokenCount), Cached: int(counted.CachedContentTokenCount),
			Output: int(counted.CandidatesTokenCount + counted.ThoughtsTokenCount),
		}
	}
	if len(answer.Candidates) == 0 {
		return Reply{Usage: usage}, g.blocked(string(answer.PromptFeedback.BlockReason))
	}
	candidate := cmp.Or(answer.Candidates[0], &genai.Candidate{})
	if slices.Contains(geminiBlocks, candidate.FinishReason) {
		return Reply{Usage: usage}, g.blocked(string(candidate.FinishReason))
	}
	var text string
	for _, part := range cmp.Or(candidate.Content, &genai.Content{}).Parts {
		if part != nil && !part.Thought {
			text += part.Text
		}
	}
	return readReply(text, candidate.FinishReason == genai.FinishReasonMaxTokens, usage)
}
