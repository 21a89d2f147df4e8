package llm

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/shared"

	"errand/core/problem"
)

const openAIAddress = "https://api.openai.com/v1"

// The API does not tell a model's window. These are guesses; a wrong one shows as CodeTooLong.
const (
	hostedWindow = 128000
	localWindow  = 8192
)

type openAI struct {
	name    string
	address *url.URL
	key     string
	options []option.RequestOption
	// Compatible servers tell what they lack only by refusing it.
	noPictures, noSchemas atomic.Bool
}

func newOpenAI(config Config) (provider, error) {
	address, key, err := openAIEndpoint(config)
	if err != nil {
		return nil, err
	}
	o := &openAI{name: config.Name, address: address, key: key}
	if key == "" && sameOrigin(address, openAIAddress) {
		return nil, o.keyProblem()
	}
	// Services are made from these options alone: openai.NewClient would add the environment's key and
	// headers, whatever the address.
	o.options = []option.RequestOption{option.WithBaseURL(address.String()), option.WithMaxRetryDelay(10 * time.Second)}
	if key != "" {
		o.options = append(o.options, option.WithAPIKey(key))
	}
	return o, nil
}

// openAIEndpoint chooses the address, then the key that was given for that address. The configuration and the
// environment each hold a pair, in which a missing address means OpenAI's own.
func openAIEndpoint(config Config) (address *url.URL, key string, err error) {
	if address, err = parseAddress(config.Address(), openAIAddress); err != nil {
		return nil, "", err
	}
	if sameOrigin(address, cmp.Or(config.BaseURL, openAIAddress)) {
		key = strings.TrimSpace(config.APIKey)
	}
	if key == "" && sameOrigin(address, Config{Provider: OpenAI}.Address()) {
		key = strings.TrimSpace(os.Getenv("OPENAI_API_KEY"))
	}
	if strings.ContainsFunc(key, func(r rune) bool { return r < ' ' || r > '~' }) {
		return nil, "", problem.New(CodeKey, "The API key holds a character that no key has.", "Copy the key again.")
	}
	return address, key, nil
}

func (o *openAI) info(name string) Info {
	info := Info{Provider: OpenAI, Name: name, Window: hostedWindow, Vision: !o.noPictures.Load(), Remote: remoteHost(o.address)}
	if info.Remote == "" {
		info.Window = localWindow
	}
	return info
}

func (o *openAI) Describe(context.Context) (Info, error) { return o.info(o.name), nil }

func (o *openAI) list(ctx context.Context) ([]Info, error) {
	ctx, cancel := lookup(ctx)
	defer cancel()
	var response *http.Response
	service := openai.NewModelService(o.options...)
	page, err := service.List(ctx, option.WithResponseInto(&response), option.WithMaxRetries(0))
	if err != nil {
		failure := o.failure(response, err)
		if failure.status == http.StatusNotFound {
			return nil, o.stranger(failure.said)
		}
		return nil, o.explain(ctx, failure)
	}
	if page == nil {
		return nil, o.stranger("empty answer")
	}
	models := []Info{}
	for _, entry := range page.Data {
		models = append(models, o.info(entry.ID))
	}
	return models, nil
}

func (o *openAI) check(ctx context.Context) error {
	models, err := o.list(ctx)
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
	aboutPictures = regexp.MustCompile(`(?i)image|vision|multi-?modal|content.{0,40}string`)
	aboutSchemas  = regexp.MustCompile(`(?i)response_format|json_schema`)
)

func (o *openAI) Ask(ctx context.Context, request Request) (Reply, error) {
	schema, err := strictJSON(request.Schema)
	if err != nil {
		return Reply{}, problem.From(err)
	}
	service := openai.NewChatCompletionService(o.options...)
	withPicture, withSchema := len(request.Pictures) > 0 && !o.noPictures.Load(), !o.noSchemas.Load()
	for {
		var response *http.Response
		completion, err := service.New(ctx, o.params(request, schema, withPicture, withSchema), option.WithResponseInto(&response))
		if err == nil {
			if completion == nil || len(completion.Choices) == 0 {
				return Reply{}, o.stranger("no choices in the answer")
			}
			if len(request.Pictures) > 0 {
				o.noPictures.Store(!withPicture)
			}
			o.noSchemas.Store(!withSchema)
			return o.reply(completion)
		}
		switch failure := o.failure(response, err); {
		case failure.refused() && withPicture && aboutPictures.MatchString(failure.said):
			withPicture = false
		case failure.refused() && withSchema && aboutSchemas.MatchString(failure.said):
			withSchema = false
		default:
			return Reply{}, o.explain(ctx, failure)
		}
	}
}

// params sets no temperature and no limit on the reply: reasoning models refuse the first, and spend the
// second on thinking.
func (o *openAI) params(request Request, schema json.RawMessage, withPicture, withSchema bool) openai.ChatCompletionNewParams {
	user := openai.UserMessage(request.User)
	if withPicture {
		user = openai.UserMessage([]openai.ChatCompletionContentPartUnionParam{
			openai.TextContentPart(request.User),
			openai.ImageContentPart(openai.ChatCompletionContentPartImageImageURLParam{
				URL: "data:image/jpeg;base64," + base64.StdEncoding.EncodeToString(request.Pictures[0]),
			}),
		})
	}
	params := openai.ChatCompletionNewParams{
		Model:    o.name,
		Messages: []openai.ChatCompletionMessageParamUnion{openai.SystemMessage(request.System), user},
	}
	if withSchema {
		params.ResponseFormat.OfJSONSchema = &shared.ResponseFormatJSONSchemaParam{
			JSONSchema: shared.ResponseFormatJSONSchemaJSONSchemaParam{Name: "reply", Strict: openai.Bool(true), Schema: schema},
		}
	} else {
		params.ResponseFormat.OfJSONObject = &shared.ResponseFormatJSONObjectParam{}
	}
	return params
}

func (o *openAI) reply(completion *openai.ChatCompletion) (Reply, error) {
	choice := completion.Choices[0]
	usage := Usage{Input: int(completion.Usage.PromptTokens), Output: int(completion.Usage.CompletionTokens)}
	if choice.Message.Refusal != "" {
		return Reply{Usage: usage}, problem.New(CodeFailed, fmt.Sprintf("The model declined: “%s”", oneLine(choice.Message.Refusal)),
			"Reword the task, or choose another model.")
	}
	return readReply(choice.Message.Content, choice.FinishReason == "length", usage)
}

// failure is a failed call with the key taken out. The SDK's error is never kept: it holds the request.
type failure struct {
	status int // 0 when nothing answered
	said   string
}

func (f failure) refused() bool { return f.status >= http.StatusBadRequest }

func (o *openAI) failure(response *http.Response, err error) failure {
	f := failure{said: err.Error()}
	if response != nil {
		f.status = response.StatusCode
	}
	if refused, ok := errors.AsType[*openai.Error](err); ok && refused.Message != "" {
		f.said = refused.Message
	} else if f.refused() {
		body, _ := io.ReadAll(response.Body) // Without it, the status still tells.
		f.said = string(body)
	}
	if o.key != "" {
		f.said = strings.ReplaceAll(f.said, o.key, "…")
	}
	return f
}

func (o *openAI) who() string {
	if sameOrigin(o.address, openAIAddress) {
		return "OpenAI"
	}
	return "The model server at " + o.address.Host
}

func (o *openAI) explain(ctx context.Context, f failure) error {
	if ended := ended(ctx, o.who()); ended != nil {
		return ended
	}
	switch {
	case f.status == 0:
		return problem.New(CodeUnreachable, o.who()+" cannot be reached.", "Check the address and the connection, then try again.").Because(errors.New(f.said))
	case !f.refused():
		return o.stranger(f.said)
	case f.status == http.StatusUnauthorized:
		return o.keyProblem()
	case f.status == http.StatusNotFound && strings.Contains(f.said, o.name):
		return o.missingModel()
	case f.status == http.StatusNotFound:
		return o.stranger(f.said)
	}
	return refusal(o.who(), f.status, f.said)
}

func (o *openAI) keyProblem() error {
	if o.key != "" {
		return problem.New(CodeKey, o.who()+" did not accept the API key.", "Check the key in Settings or in OPENAI_API_KEY.")
	}
	if sameOrigin(o.address, openAIAddress) {
		return problem.New(CodeKey, "OpenAI needs an API key.", "Enter one in Settings, or set OPENAI_API_KEY.")
	}
	return problem.New(CodeKey, o.who()+" needs an API key, and none was given for that address.",
		"Enter both the address and its key in Settings, or set both OPENAI_BASE_URL and OPENAI_API_KEY.")
}

func (o *openAI) missingModel() error {
	return problem.New(CodeNoModel, fmt.Sprintf("%s does not offer the model %q.", o.who(), o.name), "Check the spelling, or choose another model.")
}

func (o *openAI) stranger(said string) error {
	return stranger(o.address.Host, "OpenAI's API", "Check the address. It usually ends in /v1.").Because(errors.New(oneLine(said)))
}
