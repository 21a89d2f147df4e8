package llm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"sync/atomic"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/types/model"

	"errand/core/problem"
)

// ollamaWindow is the largest window that is asked for. Ollama's default is too small for a page, a model's
// full window can take more memory than its weights, and every change of size reloads the model.
const ollamaWindow = 16384

const ollamaExample = "http://127.0.0.1:11434"

type ollama struct {
	name    string
	address *url.URL
	client  *api.Client
	shown   atomic.Pointer[api.ShowResponse]
}

func newOllama(config Config) (provider, error) {
	address, err := parseAddress(config.Address(), ollamaExample)
	if err != nil {
		return nil, err
	}
	return &ollama{name: config.Name, address: address, client: api.NewClient(address, http.DefaultClient)}, nil
}

func (o *ollama) list(ctx context.Context) ([]Info, error) {
	ctx, cancel := lookup(ctx)
	defer cancel()
	listing, err := o.client.List(ctx)
	if status, ok := errors.AsType[api.StatusError](err); ok && status.StatusCode == http.StatusNotFound {
		return nil, o.stranger(err)
	}
	if err != nil {
		return nil, o.explain(ctx, err)
	}
	models := []Info{}
	for _, entry := range listing.Models {
		about := &api.ShowResponse{Capabilities: entry.Capabilities, RemoteHost: entry.RemoteHost}
		// Older servers do not list what a model can do.
		if len(about.Capabilities) == 0 {
			if shown, err := o.client.Show(ctx, &api.ShowRequest{Model: entry.Name}); err == nil {
				about = shown
			}
		}
		if writes(about) {
			models = append(models, o.info(entry.Name, about))
		}
	}
	return models, nil
}

func writes(about *api.ShowResponse) bool {
	return len(about.Capabilities) == 0 || slices.Contains(about.Capabilities, model.CapabilityCompletion)
}

func (o *ollama) info(name string, about *api.ShowResponse) Info {
	info := Info{
		Provider: Ollama, Name: name, Window: ollamaWindow, Remote: remoteHost(o.address),
		Vision: slices.Contains(about.Capabilities, model.CapabilityVision),
	}
	if own, _ := about.ModelInfo[fmt.Sprint(about.ModelInfo["general.architecture"], ".context_length")].(float64); own > 0 {
		info.Window = min(int(own), ollamaWindow)
	}
	if about.RemoteHost != "" {
		info.Remote = about.RemoteHost
		if address, err := url.Parse(about.RemoteHost); err == nil && address.Hostname() != "" {
			info.Remote = address.Hostname()
		}
	}
	return info
}

func (o *ollama) show(ctx context.Context) (*api.ShowResponse, error) {
	if about := o.shown.Load(); about != nil {
		return about, nil
	}
	ctx, cancel := lookup(ctx)
	defer cancel()
	about, err := o.client.Show(ctx, &api.ShowRequest{Model: o.name})
	if err != nil {
		err = o.explain(ctx, err)
		// Any web server says "not found": only Ollama can also list its models.
		if problem.Is(err, CodeNoModel) {
			if _, listErr := o.list(ctx); listErr != nil {
				return nil, listErr
			}
		}
		return nil, err
	}
	if !writes(about) {
		return nil, problem.New(CodeNoModel, fmt.Sprintf("The model %q cannot write replies.", o.name), "Choose a chat model.")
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

func (o *ollama) Ask(ctx context.Context, request Request) (Reply, error) {
	about, err := o.show(ctx)
	if err != nil {
		return Reply{}, err
	}
	schema, err := json.Marshal(request.Schema)
	if err != nil {
		return Reply{}, problem.From(err)
	}
	info := o.info(o.name, about)
	user := api.Message{Role: "user", Content: request.User}
	if info.Vision && len(request.Pictures) > 0 {
		user.Images = []api.ImageData{request.Pictures[0]}
	}
	chat := &api.ChatRequest{
		Model:    o.name,
		Messages: []api.Message{{Role: "system", Content: request.System}, user},
		Format:   schema,
		Stream:   new(false),
		// Left to itself, Ollama silently drops the start of a prompt that does not fit.
		Truncate: new(false),
		Shift:    new(false),
		Options:  map[string]any{"num_ctx": info.Window, "temperature": 0.2},
	}
	// Hidden reasoning is slow and counts against the reply's room. A model that cannot do without it gets
	// the rest of the window instead.
	if !about.Thinking.Valid() || about.Thinking.Supports(false) {
		chat.Think = &api.ThinkValue{Value: false}
		if request.MaxTokens > 0 {
			chat.Options["num_predict"] = request.MaxTokens
		}
	}
	var response api.ChatResponse
	err = o.client.Chat(ctx, chat, func(part api.ChatResponse) error {
		part.Message.Content = response.Message.Content + part.Message.Content
		response = part
		return nil
	})
	if err != nil {
		return Reply{}, o.explain(ctx, err)
	}
	return readReply(response.Message.Content, response.DoneReason == "length", Usage{Input: response.PromptEvalCount, Output: response.EvalCount})
}

func (o *ollama) explain(ctx context.Context, err error) error {
	who := "Ollama at " + o.address.Host
	if ended := ended(ctx, who); ended != nil {
		return ended
	}
	if _, ok := errors.AsType[*url.Error](err); ok {
		return problem.New(CodeUnreachable, fmt.Sprintf("Ollama is not running at %s.", o.address.Host),
			"Start Ollama, or install it from ollama.com, then try again.").Because(err)
	}
	if _, ok := errors.AsType[api.AuthorizationError](err); ok {
		return problem.New(CodeKey, "Ollama needs you to sign in before it runs this model.", "Sign in from the Ollama app, or run “ollama signin”.")
	}
	if _, ok := errors.AsType[*json.SyntaxError](err); ok {
		return o.stranger(err)
	}
	status, ok := errors.AsType[api.StatusError](err)
	if !ok {
		status = api.StatusError{StatusCode: http.StatusInternalServerError, ErrorMessage: err.Error()}
	}
	if status.StatusCode == http.StatusNotFound {
		return problem.New(CodeNoModel, fmt.Sprintf("Ollama does not have the model %q.", o.name),
			fmt.Sprintf("Download it with “ollama pull %s”, or choose another model.", oneLine(o.name)))
	}
	return refusal(who, status.StatusCode, status.ErrorMessage)
}

func (o *ollama) stranger(err error) error {
	return stranger(o.address.Host, "Ollama", "Check the address. It is usually "+ollamaExample+".").Because(errors.New(oneLine(err.Error())))
}
