package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"
)

// replyTool is the tool that a reply is the input of. It is not strict: Anthropic's strict schemas allow 24
// optional parameters in all, and no bounds.
const replyTool = "reply"

type claude struct {
	endpoint
	options []option.RequestOption
}

func newAnthropic(config Config) (*claude, error) {
	e, err := locate(config)
	if err != nil {
		return nil, err
	}
	// The SDK adds /v1, which people copy with the address.
	address := strings.TrimSuffix(strings.TrimRight(e.address.String(), "/"), "/v1")
	// Services are made from these options alone: anthropic.NewClient would add the environment's key, profile
	// and headers, whatever the address. Without a timeout of its own, the SDK refuses to wait for a long reply.
	c := &claude{endpoint: e, options: []option.RequestOption{
		option.WithBaseURL(address), option.WithHTTPClient(httpClient), option.WithMaxRetries(0), option.WithRequestTimeout(time.Hour),
	}}
	if e.keyFrom == anthropicTokenVariable {
		c.options = append(c.options, option.WithAuthToken(e.key))
	} else if e.key != "" {
		c.options = append(c.options, option.WithAPIKey(e.key))
	}
	return c, nil
}

func (c *claude) Describe(context.Context) (Info, error) { return c.describe(c.name), nil }

func (c *claude) list(ctx context.Context) ([]Info, error) {
	models := []Info{}
	err := c.survey(ctx, func(ctx context.Context) error {
		service := anthropic.NewModelService(c.options...)
		page, err := service.List(ctx, anthropic.ModelListParams{Limit: anthropic.Int(1000)})
		if err != nil || page == nil {
			return cmp.Or(err, errEmpty)
		}
		for _, entry := range page.Data {
			models = append(models, c.describe(entry.ID))
		}
		return nil
	})
	return models, err
}

// check asks for the one model, since the list leaves out the short names.
func (c *claude) check(ctx context.Context) error {
	return c.survey(ctx, func(ctx context.Context) error {
		service := anthropic.NewModelService(c.options...)
		found, err := service.Get(ctx, c.name, anthropic.ModelGetParams{})
		if err == nil && (found == nil || found.ID == "") {
			err = errEmpty
		}
		return err
	})
}

var aboutTools = regexp.MustCompile(`(?i)input_schema|tool_choice|tools\b`)

func (c *claude) Ask(ctx context.Context, request Request) (Reply, error) {
	m, err := c.compose(request, true)
	if err != nil {
		return Reply{}, err
	}
	f, err := toolForm(request)
	service := anthropic.NewMessageService(c.options...)
	for err == nil {
		var answer *anthropic.Message
		failed := c.call(ctx, func(ctx context.Context) (err error) {
			if answer, err = service.New(ctx, c.params(request, m, f)); err == nil && (answer == nil || answer.StopReason == "") {
				err = errEmpty
			}
			return err
		})
		switch {
		case failed == nil:
			return c.reply(answer)
		case f.schema != nil && failed.about(aboutTools):
			f, err = formInWords(request.schema())
		default:
			err = c.explain(ctx, failed)
		}
	}
	return Reply{}, err
}

var parameterName = regexp.MustCompile(`^[a-zA-Z0-9_.-]+$`)

// toolForm keeps a schema whole. A tool's may be any plain object with plain names.
func toolForm(request Request) (f form, err error) {
	schema, words := steady(request.schema())
	odd := slices.ContainsFunc(slices.Collect(maps.Keys(schema.Properties)), func(name string) bool { return len(name) > 64 || !parameterName.MatchString(name) })
	if odd || schema.Type != "object" || len(schema.Properties) == 0 || schema.AnyOf != nil || schema.OneOf != nil || schema.AllOf != nil {
		return formInWords(request.schema())
	}
	schema.Schema = "" // Only the 2020 draft may be named.
	f.words = strings.TrimSpace(words + "\nAnswer by calling the " + replyTool + " tool once.")
	f.schema, err = writeSchema(schema)
	return f, err
}

func (c *claude) params(request Request, m message, f form) anthropic.MessageNewParams {
	family, cache := familyOf(c.name), anthropic.NewCacheControlEphemeralParam()
	var content []anthropic.ContentBlockParamUnion
	for i, part := range m.with(f.words) {
		block := anthropic.NewTextBlock(part.Text)
		if part.Picture != nil {
			block = anthropic.NewImageBlockBase64(part.mediaType(), part.base64())
		}
		if i == m.stable-1 {
			*block.GetCacheControl() = cache
		}
		content = append(content, block)
	}
	params := anthropic.MessageNewParams{
		Model:     c.name,
		MaxTokens: int64(cmp.Or(family.replyLimit(request), max(request.MaxTokens, 4096))),
		Messages:  []anthropic.MessageParam{anthropic.NewUserMessage(content...)},
	}
	if strings.TrimSpace(request.System) != "" {
		params.System = []anthropic.TextBlockParam{{Text: request.System, CacheControl: cache}}
	}
	if f.schema != nil {
		params.Tools = []anthropic.ToolUnionParam{{OfTool: &anthropic.ToolParam{
			Name: replyTool, Description: anthropic.String("Gives your whole reply."),
			InputSchema: param.Override[anthropic.ToolInputSchemaParam](f.schema),
		}}}
		if family.forcesTools {
			params.ToolChoice.OfTool = &anthropic.ToolChoiceToolParam{Name: replyTool, DisableParallelToolUse: anthropic.Bool(true)}
		} else {
			params.ToolChoice.OfAuto = &anthropic.ToolChoiceAutoParam{DisableParallelToolUse: anthropic.Bool(true)}
		}
	}
	return params
}

func (c *claude) reply(answer *anthropic.Message) (Reply, error) {
	counted := answer.Usage
	usage := Usage{Output: int(counted.OutputTokens), Cached: int(counted.CacheReadInputTokens), CacheWritten: int(counted.CacheCreationInputTokens)}
	usage.Input = int(counted.InputTokens) + usage.Cached + usage.CacheWritten
	if answer.StopReason == anthropic.StopReasonRefusal {
		return Reply{Usage: usage}, c.declined(answer.StopDetails.Explanation)
	}
	var text string
	var input json.RawMessage
	for _, block := range answer.Content {
		if block.Type == "text" {
			text += block.Text
		} else if block.Type == "tool_use" && input == nil {
			input = block.Input
		}
	}
	cutOff := answer.StopReason == anthropic.StopReasonMaxTokens || answer.StopReason == anthropic.StopReasonModelContextWindowExceeded
	return readReply(cmp.Or(string(input), text), cutOff, usage)
}
