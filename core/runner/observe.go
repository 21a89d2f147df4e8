package runner

import (
	"context"
	"fmt"
	"slices"
	"time"

	"errand/core/actions"
	"errand/core/guard"
	"errand/core/problem"
	"errand/core/script"
)

const maxRepeats = 10_000

// Observe opens an address and describes it repeat times. It is not a run, and nothing is stored.
func (r *Runner) Observe(ctx context.Context, address string, repeat int) (Observation, error) {
	if repeat < 1 || repeat > maxRepeats {
		return Observation{}, badInput(fmt.Sprintf("--repeat must be from 1 to %d.", maxRepeats), "Give a number in that range.")
	}
	address, err := webAddress(address)
	if err != nil {
		return Observation{}, err
	}
	choice, err := r.chooseBrowser(BrowserUse{})
	if err != nil {
		return Observation{}, err
	}
	stage, err := r.openOutsideRun(ctx, choice)
	if err != nil {
		return Observation{}, err
	}
	defer stage.close()
	if _, err := stage.env.Do(ctx, script.Step{Action: "navigate", Params: map[string]any{"url": script.Escape(address)}}); err != nil {
		return Observation{}, err
	}

	var page *actions.Observation
	times := make([]time.Duration, repeat)
	for i := range times {
		started := time.Now()
		if page, err = stage.env.Observe(ctx); err != nil {
			return Observation{}, err
		}
		times[i] = time.Since(started)
	}
	slices.Sort(times)
	median := (times[(repeat-1)/2] + times[repeat/2]) / 2
	return Observation{URL: page.URL, Title: page.Title, Text: page.Text, ElapsedMS: float64(median.Microseconds()) / 1000}, nil
}

// openOutsideRun returns a stage for looking at a page, with no secrets and no model. The lists hold.
func (r *Runner) openOutsideRun(ctx context.Context, choice browserChoice) (*stage, error) {
	limits, err := r.limits()
	if err != nil {
		return nil, err
	}
	return r.browsers.open(ctx, choice, actions.Options{Guard: guard.New(limits), DownloadDir: r.downloadDir("observed")})
}

// webAddress checks an address that the person gave. A bad one is their input, not a run's misstep.
func webAddress(written string) (string, error) {
	address, err := guard.Address(written)
	if err != nil {
		refusal := problem.From(err)
		return "", badInput(refusal.What, refusal.Next)
	}
	return address, nil
}
