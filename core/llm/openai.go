package llm

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/shared"
)

type openAI struct {
	endpoint
	options []option.RequestOption
	// family is zero unless the model is one of OpenAI's own. Compatible servers refuse fields that they do not know.
	family family
	// Compatible servers tell what they lack only by refusing it.
	noPictures, noSchemas atomic.Bool
}

func newOpenAI(config Config) (*openAI, error) {
	e, err := locate(config)
	if err != nil {
		return nil, err
	}
	// Services are made from these options alone: openai.NewClient would add the environment's key and
	// headers, whatever the address.
	o := &openAI{endpoint: e, options: []option.RequestOption{
		option.WithBaseURL(e.address.String()), option.WithHTTPClient(httpClient), option.WithMaxRetries(0),
	}}
	if e.key != "" {
		o.options = append(o.options, option.WithAPIKey(e.key))
	}
	if f := familyOf(e.name); f.maker == OpenAI {
		o.family = f
	}
	o.noPictures.Store(o.family.blind)
	return o, nil
}

func (o *openAI) Describe(context.Context) (Info, error) {
	info := o.describe(o.name)
	info.Vision = !o.noPictures.Load()
	return info, nil
}

// notForChat matches the names of the models for speech, pictures and search that providers list with the rest.
var notForChat = regexp.MustCompile(`embed|whisper|dall-e|-tts|^tts-|moderation|realtime|transcribe|-image|^sora`)

func (o *openAI) list(ctx context.Context) ([]Info, error) {
	models, err := o.everything(ctx)
	return slices.DeleteFunc(models, func(m Info) bool { return notForChat.MatchString(m.Name) }), err
}

func (o *openAI) everything(ctx context.Context) ([]Info, error) {
	models := []Info{}
	err := o.survey(ctx, func(ctx context.Context) error {
		service := openai.NewModelService(o.options...)
		page, err := service.List(ctx)
		if err != nil || page == nil {
			return cmp.Or(err, errEmpty)
		}
		for _, entry := range page.Data {
			models = append(models, o.describe(entry.ID))
		}
		return nil
	})
	return models, err
}

func (o *openAI) check(ctx context.Context) error {
	models, err := o.everything(ctx)
	if err != nil {
		return err
	}
	// Some servers list a model under a longer name than they need.
	if !slices.ContainsFunc(models, func(m Info) bool {
		return m.Name == o.name || m.Name == o.name+":latest" || strings.HasSuffix(m.Name, "/"+o.name)
	}) {
		return o.missingModel()
	}
	return nil
}

var (
	aboutPictures   = regexp.MustCompile(`(?i)image|vision|multi-?modal|content.{0,40}string`)
	aboutSchemas    = regexp.MustCompile(`(?i)response_format|json_schema`)
	aboutThisSchema = regexp.MustCompile(`(?i)invalid schema`)
	aboutFilter     = regexp.MustCompile(`(?i)content management policy|violating our usage polic`)
)

func (o *openAI) Ask(ctx context.Context, request Request) (Reply, error) {
	f, err := o.form(request, !o.noSchemas.Load())
	if err != nil {
		return Reply{}, err
	}
	service := openai.NewChatCompletionService(o.options...)
	noPictures, noSchemas := o.noPictures.Load(), o.noSchemas.Load()
	for {
		m, err := o.compose(request, !noPictures)
		if err != nil {
			return Reply{}, err
		}
		var completion *openai.ChatCompletion
		failed := o.call(ctx, func(ctx context.Context) (err error) {
			if completion, err = service.New(ctx, o.params(request, m, f)); err == nil && (completion == nil || len(completion.Choices) == 0) {
				err = errEmpty
			}
			return err
		})
		switch {
		case failed == nil:
			o.noPictures.CompareAndSwap(false, noPictures)
			o.noSchemas.CompareAndSwap(false, noSchemas)
			return o.reply(completion, request, f)
		case failed.about(aboutFilter):
			return Reply{}, o.blocked(failed.said)
		case f.schema != nil && failed.about(aboutSchemas):
			noSchemas = !failed.about(aboutThisSchema)
			if f, err = o.form(request, false); err != nil {
				return Reply{}, err
			}
		case m.pictures() > 0 && o.family.maker == "" && failed.about(aboutPictures):
			noPictures = true
		default:
			return Reply{}, o.explain(ctx, failed)
		}
	}
}

func (o *openAI) form(request Request, strict bool) (f form, err error) {
	schema := request.schema()
	// Other servers keep the enums, which stop a small model from naming an element that is not there.
	if o.family.maker != "" {
		schema, f.words = steady(schema)
	}
	if strict {
		if f.schema, err = strictJSON(schema); f.schema != nil || err != nil {
			return f, err
		}
	}
	return formInWords(request.schema())
}

// params sets no temperature, which reasoning models refuse.
func (o *openAI) params(request Request, m message, f form) openai.ChatCompletionNewParams {
	params := openai.ChatCompletionNewParams{Model: o.name}
	system, user := openai.SystemMessage(request.System), openAIParts(m.with(f.words), request.Detail)
	if o.family.chargesForCache {
		// By itself it would charge extra to cache the whole prompt, whose end is never asked again.
		params.PromptCacheOptions.Mode = "explicit"
		mark := openai.NewChatCompletionContentPartTextPromptCacheBreakpointParam()
		system = openai.SystemMessage([]openai.ChatCompletionContentPartTextParam{{Text: request.System, PromptCacheBreakpoint: mark}})
		if m.stable > 0 && user[m.stable-1].OfText != nil {
			user[m.stable-1].OfText.PromptCacheBreakpoint = mark
		} else if m.stable > 0 {
			user[m.stable-1].OfImageURL.PromptCacheBreakpoint = openai.NewChatCompletionContentPartImagePromptCacheBreakpointParam()
		}
	}
	if request.System != "" {
		params.Messages = append(params.Messages, system)
	}
	if m.pictures() > 0 || o.family.maker != "" {
		params.Messages = append(params.Messages, openai.UserMessage(user))
	} else {
		// Some servers take only plain text.
		var texts []string
		for _, part := range user {
			texts = append(texts, part.OfText.Text)
		}
		params.Messages = append(params.Messages, openai.UserMessage(strings.Join(texts, "\n\n")))
	}
	if o.family.maker != "" || o.official() {
		params.PromptCacheKey = openai.String(fmt.Sprintf("errand-%.8x", sha256.Sum256([]byte(request.System))))
	}
	if limit := o.family.replyLimit(request); limit > 0 {
		params.MaxCompletionTokens = openai.Int(int64(limit))
	}
	if f.schema != nil {
		params.ResponseFormat.OfJSONSchema = &shared.ResponseFormatJSONSchemaParam{
			JSONSchema: shared.ResponseFormatJSONSchemaJSONSchemaParam{Name: "reply", Strict: openai.Bool(true), Schema: f.schema},
		}
	} else {
		params.ResponseFormat.OfJSONObject = &shared.ResponseFormatJSONObjectParam{}
	}
	return params
}

func openAIParts(parts []Part, detail string) (content []openai.ChatCompletionContentPartUnionParam) {
	for _, part := range parts {
		if part.Picture == nil {
			content = append(content, openai.TextContentPart(part.Text))
			continue
		}
		picture := openai.ChatCompletionContentPartImageImageURLParam{URL: "data:" + part.mediaType() + ";base64," + part.base64()}
		if detail == "low" || detail == "high" {
			picture.Detail = detail
		}
		content = append(content, openai.ImageContentPart(picture))
	}
	return content
}

func (o *openAI) reply(completion *openai.ChatCompletion, request Request, f form) (Reply, error) {
	choice, counted := completion.Choices[0], completion.Usage
	usage := Usage{
		Input: int(counted.PromptTokens), Output: int(counted.CompletionTokens),
		Cached: int(counted.PromptTokensDetails.CachedTokens), CacheWritten: int(counted.PromptTokensDetails.CacheWriteTokens),
	}
	switch {
	case choice.Message.Refusal != "":
		return Reply{Usage: usage}, o.declined(choice.Message.Refusal)
	case choice.FinishReason == "content_filter":
		return Reply{Usage: usage}, o.blocked(choice.FinishReason)
	}
	reply, err := readReply(choice.Message.Content, choice.FinishReason == "length", usage)
	if err == nil && f.schema != nil {
		reply.JSON = withoutNulls(reply.JSON, request.schema(), request.schema())
	}
	return reply, err
}
