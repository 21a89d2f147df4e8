package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"errand/core/llm"
	"errand/core/problem"
)

// This file makes every call to a model, within its time and the run's budget.

// Usage is what an agent has asked of its models.
type Usage struct {
	llm.Usage
	Calls int `json:"calls"`
	// Cost is in US dollars. It is nil unless Options.CalculateCost is set and every price is known.
	Cost *float64 `json:"cost,omitempty"`
}

// seat is a model, and what is known of it.
type seat struct {
	llm.Model
	info llm.Info
}

type models struct {
	main *seat
	// These are nil unless the options name them.
	extracting, judging, compacting *seat

	used Usage
	// spent is the cost of the calls whose price is known, and unpriced the tokens of the rest.
	spent    float64
	unpriced int
}

func (m *models) extraction() *seat { return cmp.Or(m.extracting, m.main) }
func (m *models) judge() *seat      { return cmp.Or(m.judging, m.main) }
func (m *models) compaction() *seat { return cmp.Or(m.compacting, m.extraction()) }

func (a *Agent) seatModels(ctx context.Context) (err error) {
	m, o := &a.models, a.options
	main := m.main.Model
	if a.state.OnFallback = a.state.OnFallback && o.FallbackModel != nil; a.state.OnFallback {
		main = o.FallbackModel
	}
	for _, each := range []struct {
		into  **seat
		model llm.Model
	}{{&m.extracting, o.ExtractionModel}, {&m.judging, o.JudgeModel}, {&m.compacting, o.CompactionModel}, {&m.main, main}} {
		if each.model != nil && err == nil {
			err = a.seat(ctx, each.into, each.model)
			if each.into == &m.main && a.mayFallBack(err) {
				err = a.fallBack(ctx)
			}
		}
	}
	return err
}

func (a *Agent) seat(ctx context.Context, into **seat, model llm.Model) error {
	info, err := model.Describe(ctx)
	if err != nil {
		return err
	}
	if info.Price == nil {
		if info.Price = a.options.Price; info.Remote == "" && info.Price == nil {
			info.Price = &llm.Price{}
		}
	}
	*into = &seat{model, info}
	return nil
}

func (a *Agent) mayFallBack(err error) bool {
	return a.options.FallbackModel != nil && !a.state.OnFallback && llm.WorthFallback(err)
}

func (a *Agent) fallBack(ctx context.Context) error {
	a.state.OnFallback = true
	if err := a.seat(ctx, &a.models.main, a.options.FallbackModel); err != nil {
		return err
	}
	return a.equip()
}

// replyTime allows for a model on an ordinary computer, which may take minutes to load and read a page.
func (a *Agent) replyTime(model *seat) time.Duration {
	if model.info.Remote == "" {
		return cmp.Or(a.options.LLMTimeout, 5*time.Minute)
	}
	return cmp.Or(a.options.LLMTimeout, 90*time.Second)
}

func (a *Agent) ask(ctx context.Context, model *seat, request llm.Request) (llm.Reply, error) {
	m, price := &a.models, model.info.Price
	// The call is not made if it could pass the limit.
	most := llm.Usage{Input: size(request) - request.MaxTokens, Output: request.MaxTokens}
	switch {
	case price != nil && price.Of(most) > 0 && m.spent+price.Of(most) > a.options.MaxCost:
		return llm.Reply{}, problem.New(CodeSpent, fmt.Sprintf("Another step could take the task past its spending limit of $%g.", a.options.MaxCost),
			"Raise the limit, or choose a cheaper model.")
	case price == nil && m.unpriced+size(request) > a.options.MaxTokens:
		return llm.Reply{}, problem.New(CodeSpent, fmt.Sprintf("Another step could take the task past its limit of %d tokens.", a.options.MaxTokens),
			"Errand does not know this model's price, so it counts tokens. Raise max_total_tokens, or give token_prices.")
	}
	limit := a.replyTime(model)
	ctx, cancel := context.WithTimeoutCause(ctx, limit,
		problem.New(llm.CodeUnreachable, fmt.Sprintf("The model did not answer within %g seconds.", limit.Seconds()), "Choose a faster model, or give it more time."))
	defer cancel()
	request.Detail = a.options.VisionDetail
	reply, err := model.Ask(ctx, request)
	used := reply.Usage
	if used.Input == 0 && err == nil { // A server that reports nothing still charges.
		used = llm.Usage{Input: most.Input, Output: tokens(string(reply.JSON))}
	}
	m.used.Calls++
	m.used.Input, m.used.Output = m.used.Input+used.Input, m.used.Output+used.Output
	m.used.Cached, m.used.CacheWritten = m.used.Cached+used.Cached, m.used.CacheWritten+used.CacheWritten
	if price != nil {
		m.spent += price.Of(used)
	} else {
		m.unpriced += used.Input + used.Output
	}
	return reply, explained(ctx, err)
}

// Usage returns what the agent has used so far.
func (a *Agent) Usage() Usage {
	used := a.models.used
	if a.options.CalculateCost && a.models.unpriced == 0 {
		used.Cost = new(a.models.spent)
	}
	return used
}

// question returns a request, still without its text, for something other than a step.
func (a *Agent) question(model *seat, system string, shape *jsonschema.Schema) llm.Request {
	return llm.Request{System: system, Schema: shape, MaxTokens: min(model.info.Window/4, 4*maxReplyTokens)}
}

func (a *Agent) consult(ctx context.Context, model *seat, request llm.Request, into any) error {
	reply, err := a.ask(ctx, model, request)
	if model == a.models.main && a.mayFallBack(err) && !problem.Is(err, llm.CodeCutOff) {
		if err = a.fallBack(ctx); err == nil {
			reply, err = a.ask(ctx, a.models.main, request)
		}
	}
	if err == nil && json.Unmarshal(reply.JSON, into) != nil {
		return mistake("The model's reply was not what was asked for.")
	}
	return err
}
