package llm

import (
	"bytes"
	"encoding/json"
	"io"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"time"
)

const (
	maxRetries = 2
	// longestWait bounds a wait when the context has no deadline to do so.
	longestWait  = 5 * time.Minute
	maxErrorSize = 64 << 10
	// statusOverloaded is Anthropic's 503.
	statusOverloaded = 529
)

// firstBackoff is the wait before the first retry when the server names none.
var firstBackoff = 500 * time.Millisecond

// httpClient carries every SDK's requests, with their own retries off: two of the four ignore Retry-After, and
// the others sleep through a deadline.
var httpClient = &http.Client{
	Transport: retrier{},
	// Go would pass a prompt, and a key in any header but Authorization, on to another host.
	CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
		if len(earlier) > 5 || !sameOrigin(next.URL, earlier[0].URL.String()) {
			return http.ErrUseLastResponse
		}
		return nil
	},
}

// exchange is how one call through an SDK is to be retried, and what the server last answered.
type exchange struct {
	// persistent also retries a broken connection or server. Otherwise only a busy one is asked again.
	persistent bool
	// deadline is the caller's, or zero. The request's own may be a later one that an SDK added.
	deadline time.Time

	status int // 0 when nothing answered
	body   []byte
	// wait is how long the server asked to be left alone, and tooLong says that there was no time for it.
	wait    time.Duration
	tooLong bool
}

type exchangeKey struct{}

type retrier struct{}

func (retrier) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx := request.Context()
	e, watched := ctx.Value(exchangeKey{}).(*exchange)
	if !watched {
		e = &exchange{}
	}
	for attempt := 0; ; attempt++ {
		response, err := http.DefaultTransport.RoundTrip(request)
		named := e.note(response)
		if attempt == maxRetries || ctx.Err() != nil || !e.worthRetrying(response) || (request.Body != nil && request.GetBody == nil) {
			return response, err
		}
		wait := e.wait
		if !named {
			wait = firstBackoff<<attempt - rand.N(firstBackoff/4)
		}
		if wait >= e.timeLeft() {
			e.tooLong = named
			return response, err
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		if request = request.Clone(ctx); request.Body != nil {
			if request.Body, err = request.GetBody(); err != nil {
				return nil, err
			}
		}
	}
}

func (e *exchange) timeLeft() time.Duration {
	if e.deadline.IsZero() {
		return longestWait
	}
	return time.Until(e.deadline)
}

// note keeps what an error says, frees its connection, and reports whether it names a wait.
func (e *exchange) note(response *http.Response) (named bool) {
	*e = exchange{persistent: e.persistent, deadline: e.deadline}
	if response == nil {
		return false
	}
	if e.status = response.StatusCode; e.status >= http.StatusMultipleChoices {
		e.body, _ = io.ReadAll(io.LimitReader(response.Body, maxErrorSize)) // Without it, the status still tells.
		_ = response.Body.Close()
		response.Body = io.NopCloser(bytes.NewReader(e.body))
		e.wait, named = retryAfter(response.Header, e.body)
	}
	return named
}

func (e *exchange) worthRetrying(response *http.Response) bool {
	switch {
	case response == nil:
		return e.persistent
	case response.Header.Get("X-Should-Retry") == "false", outOfCredit.Match(e.body):
		return false
	case e.status == http.StatusTooManyRequests, e.status == http.StatusServiceUnavailable, e.status == statusOverloaded:
		return true
	}
	return e.persistent && (e.status == http.StatusRequestTimeout || serverBroke(e.status))
}

func serverBroke(status int) bool {
	return status == http.StatusInternalServerError || (status >= http.StatusBadGateway && status <= http.StatusGatewayTimeout)
}

// retryAfter reads a wait from OpenAI's header, the standard one, or the details of Google's error.
func retryAfter(header http.Header, body []byte) (wait time.Duration, named bool) {
	if wait, named = lasting(header.Get("Retry-After-Ms"), time.Millisecond); named {
		return wait, true
	}
	if wait, named = lasting(header.Get("Retry-After"), time.Second); named {
		return wait, true
	}
	if when, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return max(time.Until(when), 0), true
	}
	var google struct {
		Error struct{ Details []struct{ RetryDelay string } }
	}
	_ = json.Unmarshal(body, &google) // Any other body names no wait.
	for _, detail := range google.Error.Details {
		if wait, named = lasting(strings.TrimSuffix(detail.RetryDelay, "s"), time.Second); named {
			return wait, true
		}
	}
	return 0, false
}

func lasting(written string, unit time.Duration) (time.Duration, bool) {
	const year = 365 * 24 * time.Hour
	count, err := strconv.ParseFloat(written, 64)
	if err != nil || !(count >= 0) {
		return 0, false
	}
	return time.Duration(min(count*float64(unit), float64(year))), true
}
