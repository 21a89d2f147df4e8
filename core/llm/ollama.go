package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/types/model"

	"errand/core/problem"
)

// ollamaWindow is the largest window that is asked for. Ollama's default is too small for a page, a model's
// full window can take more memory than its weights, and every change of size reloads the model.
const ollamaWindow = 16384

const ollamaCloud = "ollama.com"

// inOllamasCloud knows a cloud model by its name, which is enough to make Ollama pass its prompts on.
func inOllamasCloud(name string) bool {
	_, tag, _ := strings.Cut(strings.ToLower(name), ":")
	return tag == "cloud" || strings.HasSuffix(tag, "-cloud") || strings.HasSuffix(tag, ":cloud")
}

type ollama struct {
	endpoint
	client *api.Client
	shown  atomic.Pointer[api.ShowResponse]
	// mustThink is set once the model has reasoned although it was told not to.
	mustThink atomic.Bool
}

func newOllama(config Config) (*ollama, error) {
	config.Provider = Ollama
	e, err := locate(config)
	if err != nil {
		return nil, err
	}
	return &ollama{endpoint: e, client: api.NewClient(e.address, httpClient)}, nil
}

// survey makes a call that every Ollama answers.
func (o *ollama) survey(ctx context.Context, do func(context.Context) error) error {
	ctx, cancel := lookup(ctx)
	defer cancel()
	switch failed := o.call(ctx, do); {
	case failed == nil:
		return nil
	case failed.status == http.StatusNotFound:
		return o.stranger(failed)
	default:
		return o.explain(ctx, failed)
	}
}

func (o *ollama) version(ctx context.Context) (version string, err error) {
	err = o.survey(ctx, func(ctx context.Context) (err error) {
		if version, err = o.client.Version(ctx); err == nil && version == "" {
			err = errors.New("no version in the answer")
		}
		return err
	})
	return oneLine(version), err
}

func (o *ollama) installed(ctx context.Context) ([]Info, error) {
	models := []Info{}
	err := o.survey(ctx, func(call context.Context) error {
		listing, err := o.client.List(call)
		if err != nil {
			return err
		}
		for _, entry := range listing.Models {
			about := &api.ShowResponse{Capabilities: entry.Capabilities, Details: entry.Details}
			// Older servers do not list these. One model that cannot be shown is no reason to hide the rest.
			if len(about.Capabilities) == 0 || about.Details.ContextLength == 0 {
				_ = o.call(call, func(ctx context.Context) error {
					shown, err := o.client.Show(ctx, &api.ShowRequest{Model: entry.Name})
					about = cmp.Or(shown, about)
					return err
				})
			}
			about.RemoteHost = cmp.Or(about.RemoteHost, entry.RemoteHost)
			info := o.info(entry.Name, about)
			info.Size = entry.Size
			models = append(models, info)
		}
		return nil
	})
	return models, err
}

func (o *ollama) list(ctx context.Context) ([]Info, error) {
	models, err := o.installed(ctx)
	return slices.DeleteFunc(models, func(m Info) bool { return m.Unusable != "" }), err
}

func (o *ollama) info(name string, about *api.ShowResponse) Info {
	can := func(capability model.Capability) bool { return slices.Contains(about.Capabilities, capability) }
	info := Info{
		Provider: Ollama, Name: name, Window: ollamaWindow, Remote: remoteHost(o.address), Price: &Price{},
		Vision: can(model.CapabilityVision), Thinking: can(model.CapabilityThinking),
	}
	if host := o.passesTo(name, about); host != "" {
		info.Remote, info.Price = host, nil
	}
	own, _ := about.ModelInfo[fmt.Sprint(about.ModelInfo["general.architecture"], ".context_length")].(float64)
	if window := cmp.Or(int(own), about.Details.ContextLength); window > 0 {
		info.Window = min(window, ollamaWindow)
	}
	if len(about.Capabilities) > 0 && !can(model.CapabilityCompletion) {
		info.Unusable = "It cannot write replies."
		if can(model.CapabilityEmbedding) {
			info.Unusable = "It only makes embeddings, which are for searching."
		}
	}
	return info
}

// passesTo returns the host that runs a model in Ollama's place, or "".
func (o *ollama) passesTo(name string, about *api.ShowResponse) string {
	if address, err := url.Parse(about.RemoteHost); err == nil && address.Hostname() != "" {
		return address.Hostname()
	}
	if about.RemoteHost == "" && (inOllamasCloud(name) || o.address.Hostname() == ollamaCloud) {
		return ollamaCloud
	}
	return about.RemoteHost
}

func (o *ollama) show(ctx context.Context) (about *api.ShowResponse, err error) {
	if about = o.shown.Load(); about != nil {
		return about, nil
	}
	ctx, cancel := lookup(ctx)
	defer cancel()
	failed := o.call(ctx, func(ctx context.Context) error {
		about, err = o.client.Show(ctx, &api.ShowRequest{Model: o.name})
		return err
	})
	if failed != nil {
		// Any web server says "not found": only Ollama also has a version.
		if failed.status == http.StatusNotFound {
			if _, err := o.version(ctx); err != nil {
				return nil, err
			}
		}
		return nil, o.explain(ctx, failed)
	}
	if why := o.info(o.name, about).Unusable; why != "" {
		return nil, problem.New(CodeNoModel, fmt.Sprintf("Errand cannot use the model %q. %s", o.name, why), "Choose a chat model.")
	}
	o.shown.Store(about)
	return about, nil
}

func (o *ollama) check(ctx context.Context) error {
	_, err := o.show(ctx)
	return err
}

func (o *ollama) Describe(ctx context.Context) (Info, error) {
	about, err := o.show(ctx)
	if err != nil {
		return Info{}, err
	}
	return o.info(o.name, about), nil
}

var aboutGrammar = regexp.MustCompile(`(?i)schema|grammar|\bformat\b`)

func (o *ollama) Ask(ctx context.Context, request Request) (Reply, error) {
	about, err := o.show(ctx)
	if err != nil {
		return Reply{}, err
	}
	m, err := o.compose(request, o.info(o.name, about).Vision)
	if err != nil {
		return Reply{}, err
	}
	loose, err := formInWords(request.schema())
	if err != nil {
		return Reply{}, err
	}
	f := loose
	// Ollama's cloud does not enforce a schema, so its models must read it.
	if o.passesTo(o.name, about) == "" {
		f.words = ""
	}
	f.schema, _ = writeSchema(request.schema()) // It has just been written.

	var usage Usage
	for {
		var response api.ChatResponse
		chat := o.chat(about, request, m, f)
		failed := o.call(ctx, func(ctx context.Context) error {
			return o.client.Chat(ctx, chat, func(part api.ChatResponse) error {
				response = part
				return nil
			})
		})
		usage.Input, usage.Output = usage.Input+response.PromptEvalCount, usage.Output+response.EvalCount
		cutOff := response.DoneReason == "length"
		switch {
		case failed == nil && cutOff && response.Message.Thinking != "" && chat.Options["num_predict"] != nil:
			o.mustThink.Store(true)
		case failed == nil:
			return readReply(response.Message.Content, cutOff, usage)
		case f.schema != nil && failed.about(aboutGrammar):
			f = loose
		default:
			return Reply{Usage: usage}, o.explain(ctx, failed)
		}
	}
}

func (o *ollama) chat(about *api.ShowResponse, request Request, m message, f form) *api.ChatRequest {
	chat := &api.ChatRequest{
		Model:    o.name,
		Messages: []api.Message{{Role: "system", Content: request.System}},
		Format:   f.schema,
		Stream:   new(false),
		// Left to itself, Ollama silently drops the start of a prompt that does not fit.
		Truncate: new(false),
		Shift:    new(false),
		Options:  map[string]any{"num_ctx": o.info(o.name, about).Window, "temperature": 0.2},
	}
	if f.schema == nil {
		chat.Format = []byte(`"json"`)
	}
	// A message is one text with its pictures, so each text begins another.
	for i, part := range m.with(f.words) {
		if i == 0 || part.Picture == nil {
			chat.Messages = append(chat.Messages, api.Message{Role: "user", Content: part.Text})
		}
		if last := &chat.Messages[len(chat.Messages)-1]; part.Picture != nil {
			last.Images = append(last.Images, part.Picture)
		}
	}
	// Hidden reasoning is slow and counts against the reply's room. A model that cannot do without it does as
	// little as it can, and gets the rest of the window.
	switch {
	case about.Thinking.Valid() && !about.Thinking.Supports(false):
		if about.Thinking.Supports("low") {
			chat.Think = &api.ThinkValue{Value: "low"}
		}
	case !o.mustThink.Load():
		chat.Think = &api.ThinkValue{Value: false}
		if request.MaxTokens > 0 {
			chat.Options["num_predict"] = request.MaxTokens
		}
	}
	return chat
}

var aboutMemory = regexp.MustCompile(`(?i)requires more system memory`)

func (o *ollama) explain(ctx context.Context, f *failure) error {
	if ended := ended(ctx, o.who()); ended != nil {
		return ended
	}
	switch {
	case f.status == 0:
		return ollamaAbsent(o.address).Because(f)
	case f.status == http.StatusUnauthorized:
		return problem.New(CodeKey, "Ollama needs you to sign in before it runs this model.", "Sign in from the Ollama app, or run “ollama signin”.")
	case f.status == http.StatusNotFound:
		return problem.New(CodeNoModel, fmt.Sprintf("Ollama does not have the model %q.", o.name),
			fmt.Sprintf("Download it in Settings or with “errand models pull %s”, or choose another model.", oneLine(o.name)))
	case f.about(aboutMemory):
		return problem.New(CodeFailed, fmt.Sprintf("There is not enough free memory for the model %q.", o.name),
			"Close other programs, or choose a smaller model.").Because(f)
	case !f.refused():
		return o.stranger(f)
	}
	return o.refusal(f)
}
