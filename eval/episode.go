package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"errand/core/actions"
	"errand/core/agent"
	"errand/core/cdp"
	"errand/core/guard"
	"errand/core/llm"
	"errand/core/problem"
	"errand/core/script"
)

// startLimit is how long a page may take to give its instruction.
const startLimit = time.Minute

// bench is what all the episodes of one evaluation share.
type bench struct {
	pages   pages
	browser *cdp.Browser
	// downloads is a folder that the caller removes.
	downloads string
	// steps is how many replies a model gets in an episode.
	steps int
	// options are NAME and VALUE pairs for the agent.
	options [][2]string
}

// outcome is how one episode went.
type outcome struct {
	instruction string
	// reward is the page's own, from -1 to 1, before its discount for time. It is 0 if the page gave none.
	reward  float64
	replies int
	// ending says in a few words what ended the episode.
	ending string
}

// solved is stricter than "above 0", which some pages give for work that is partly wrong.
func (o outcome) solved() bool { return o.reward >= 1 }

func (b *bench) agentOptions() (agent.Options, error) {
	options := agent.DefaultOptions()
	// On its last step the agent can only sum up, which no page rewards. The ration ends the episode before that.
	for _, option := range append([][2]string{{"use_judge", "false"}, {"max_steps", strconv.Itoa(b.steps + 1)}}, b.options...) {
		if err := options.Set(option[0], option[1]); err != nil {
			return options, err
		}
	}
	return options, nil
}

// play runs one episode. An error means that it says nothing of the model, as when the provider is down.
func (b *bench) play(ctx context.Context, model llm.Model, task string, seed int) (o outcome, err error) {
	options, err := b.agentOptions()
	if err != nil {
		return o, err
	}
	playing, end := context.WithCancel(ctx)
	defer end()
	site, err := b.pages.serve(task, seed, end)
	if err != nil {
		return o, err
	}
	defer site.Close()
	env, err := b.open(ctx, site)
	if err != nil {
		return o, err
	}
	defer env.Close(false)
	select {
	case o.instruction = <-site.instruction:
	case <-time.After(startLimit):
		return o, fmt.Errorf("the page of %s did not start its episode", task)
	case <-ctx.Done():
		return o, ctx.Err()
	}

	ration := &rationed{Model: model, most: b.steps, end: end}
	_, err = agent.Run(playing, env, ration, o.instruction, options)
	o.replies = ration.replies
	switch {
	case len(site.reward) > 0:
		o.reward, o.ending = <-site.reward, "the page gave its reward"
	case ctx.Err() != nil:
		return o, ctx.Err()
	case err == nil:
		o.ending = "the model stopped"
	case errors.Is(err, context.Canceled):
		o.ending = "out of steps"
	case isOutage(err):
		return o, err
	default:
		o.ending = problem.From(err).What
	}
	return o, nil
}

// open shows the episode's page in a tab that can reach no other site, and where nothing needs approval.
func (b *bench) open(ctx context.Context, site *site) (*actions.Env, error) {
	only, err := guard.ParseSite(site.URL)
	if err != nil {
		return nil, err
	}
	limits := guard.New(guard.Options{Allow: []guard.Site{only}, ApproveAll: true})
	env, err := actions.Open(ctx, b.browser, actions.Options{Guard: limits, DownloadDir: b.downloads})
	if err != nil {
		return nil, err
	}
	if _, err := env.Do(ctx, script.Step{Action: script.Navigate, Params: map[string]any{"url": site.address()}}); err != nil {
		env.Close(false)
		return nil, err
	}
	return env, nil
}

func isOutage(err error) bool {
	switch problem.From(err).Code {
	case llm.CodeUnreachable, llm.CodeFailed, llm.CodeKey, llm.CodeNoModel, llm.CodeBusy, problem.BrowserClosed:
		return true
	}
	return false
}

// rationed ends the episode when the model is asked once too often.
type rationed struct {
	llm.Model
	replies, most int
	end           func()
}

func (r *rationed) Ask(ctx context.Context, request llm.Request) (llm.Reply, error) {
	if r.replies == r.most {
		r.end()
		return llm.Reply{}, context.Canceled
	}
	reply, err := r.Model.Ask(ctx, request)
	if err == nil || !isOutage(err) {
		r.replies++
	}
	return reply, err
}
