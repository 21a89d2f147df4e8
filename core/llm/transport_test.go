package llm

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"errand/internal/modeltest"
)

func TestARetryWaitsAsLongAsItIsAsked(t *testing.T) {
	eachProvider(t, func(t *testing.T, provider string) {
		const wait = 200 * time.Millisecond
		times := make(chan time.Time, 2)
		model, server := start(t, provider, modeltest.Name, func(p modeltest.Prompt) modeltest.Reply {
			if times <- time.Now(); p.Call == 0 {
				return modeltest.Reply{Status: 429, RetryAfter: wait.Seconds()}
			}
			return fine
		})
		mustAsk(t, model, question)
		first, second := <-times, <-times
		if prompts := server.Prompts(); second.Sub(first) < wait || prompts[0].User != prompts[1].User {
			t.Errorf("asked again after %v: %+v", second.Sub(first), prompts)
		}
	})
}

func TestAWaitBeyondTheDeadlineFailsAtOnce(t *testing.T) {
	eachProvider(t, func(t *testing.T, provider string) {
		limited, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
		defer cancel()
		for ctx, seconds := range map[context.Context]float64{limited: 180, t.Context(): 1800} {
			model, server := start(t, provider, modeltest.Name, modeltest.Always(modeltest.Reply{Status: 503, RetryAfter: seconds}))
			_, err := model.Ask(ctx, question)
			wantProblem(t, err, CodeBusy)
			if server.Calls() != 1 || !strings.Contains(err.Error(), " minutes") {
				t.Errorf("%v, after %d calls", err, server.Calls())
			}
		}
	})
}

func TestStoppingEndsAWait(t *testing.T) {
	eachProvider(t, func(t *testing.T, provider string) {
		ctx, stop := context.WithCancel(t.Context())
		model, _ := start(t, provider, modeltest.Name, func(modeltest.Prompt) modeltest.Reply {
			time.AfterFunc(50*time.Millisecond, stop)
			return modeltest.Reply{Status: 429, RetryAfter: 200}
		})
		if _, err := model.Ask(ctx, question); !errors.Is(err, context.Canceled) {
			t.Errorf("Ask = %v", err)
		}
	})
}

func TestOnlyWhatMayPassIsRetried(t *testing.T) {
	eachProvider(t, func(t *testing.T, provider string) {
		calls := map[int]int{429: 3, 503: 3, 500: 3, 400: 1, 401: 1, 402: 1}
		if provider == Ollama {
			calls[500] = 1
		}
		for status, want := range calls {
			model, server := start(t, provider, modeltest.Name, modeltest.Always(modeltest.Reply{Status: status}))
			if _, err := model.Ask(t.Context(), question); err == nil || server.Calls() != want {
				t.Errorf("%d: %v after %d calls, want %d", status, err, server.Calls(), want)
			}
		}
	})
}

func TestRetryAfter(t *testing.T) {
	inAnHour := time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)
	for written, want := range map[string]time.Duration{
		"120": 2 * time.Minute, inAnHour: time.Hour, "Mon, 01 Jan 2001 00:00:00 GMT": 0, "1e300": 365 * 24 * time.Hour, "-1": -1, "NaN": -1, "soon": -1,
	} {
		if wait, named := retryAfter(http.Header{"Retry-After": {written}}, nil); named != (want >= 0) || wait.Round(time.Minute) != max(want, 0) {
			t.Errorf("%s gives %v, %v", written, wait, named)
		}
	}
	if wait, _ := retryAfter(http.Header{"Retry-After": {"1"}, "Retry-After-Ms": {"250"}}, nil); wait != 250*time.Millisecond {
		t.Errorf("milliseconds give %v", wait)
	}
}
