package actions

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"errand/core/cdp"
	"errand/core/dom"
)

// This file tells the requests that a step caused from those that the page makes anyway.

const (
	// promptly is how soon after its cause a request must start to count as that cause's doing.
	promptly = 150 * time.Millisecond
	// bodyGrace is how long a body may take after its headers. Chrome never reports the end of one that the page does not read.
	bodyGrace = 30 * time.Millisecond
	bodyLimit = 300 * time.Millisecond
)

var (
	plumbing = regexp.MustCompile(`(?i)telemetry|beacon|heartbeat|keep-?alive|/rum\b|/csp-?report|/socket\.io/|/sockjs|/signalr/|/analytics(/(collect|events?|track))?/?$|^/collect$`)
	// On the site's own server, these words may as well name real work.
	tracking = regexp.MustCompile(`(?i)analytics|/metrics?\b|/collect\b|sentry\.io|doubleclick\.`)
	// counting is taken for a visitor counter only beside a request that does the work.
	counting = regexp.MustCompile(`(?i)^https?://[^/]+(/api)?(/v\d)?/(collect|track|tracking|metrics|stats)/?(\?|$)`)
)

func isWrite(method string) bool {
	return method != http.MethodGet && method != http.MethodHead && method != http.MethodOptions
}

func signature(method, address string) string { return method + " " + dom.Route(address) }

func isNoise(r cdp.Request) bool {
	if r.Kind != cdp.KindFetch {
		return !strings.HasPrefix(r.URL, "http")
	}
	address, err := url.Parse(r.URL)
	return err != nil || address.Host == "" || plumbing.MatchString(address.Path) ||
		tracking.MatchString(address.Host+address.Path) && !dom.SameSite(r.URL, r.PageURL)
}

// isWork reports whether a request may be the one that changes something on the site.
func isWork(r cdp.Request) bool {
	return isWrite(r.Method) && !isNoise(r) && !counting.MatchString(r.URL)
}

func answered(r cdp.Request) bool {
	if !r.EndedAt.IsZero() {
		return true
	}
	grace := bodyLimit
	if isWrite(r.Method) || r.Status >= http.StatusBadRequest {
		grace = bodyGrace
	}
	return !r.AnsweredAt.IsZero() && time.Since(r.AnsweredAt) > grace
}

func refused(r cdp.Request) bool {
	return r.Status >= http.StatusBadRequest || r.Failure != "" && r.Failure != "net::ERR_BLOCKED_BY_CLIENT" && r.Status == 0
}

// answerTime is when the page could first react to a request's answer.
func answerTime(r cdp.Request) time.Time {
	if r.AnsweredAt.IsZero() {
		return r.EndedAt
	}
	return r.AnsweredAt
}

// repeats reports whether the page had already made the same request twice, as a page that polls has.
func repeats(r cdp.Request, earlier []cdp.Request) bool {
	count := 0
	path, _, _ := strings.Cut(r.URL, "?")
	for _, other := range earlier {
		if otherPath, _, _ := strings.Cut(other.URL, "?"); otherPath == path && other.At.Before(r.At) && other.Method == r.Method && other.Body == r.Body {
			count++
		}
	}
	return count >= 2
}

// caused is a request in a step's time, and how long after its last possible cause it began.
type caused struct {
	cdp.Request
	// after is 0 for a request that followed at once.
	after time.Duration
}

// trace times each request of a step against what could have caused it: the input itself, an answered
// dialog, or the answer to a request that the step caused.
func (entry *Entry) trace(a cdp.Activity) (traced []caused) {
	causes := []time.Time{entry.Acted}
	for _, d := range a.Dialogs {
		causes = append(causes, d.ClosedAt)
	}
	var newPage time.Time
	worked := slices.ContainsFunc(a.Requests, func(r cdp.Request) bool { return isWork(r) && !repeats(r, a.Requests) })
	for _, r := range a.Requests {
		if isNoise(r) || worked && counting.MatchString(r.URL) || r.Kind == cdp.KindDocument && !r.Loads(entry.Document) {
			continue
		}
		c := caused{Request: r}
		latest := entry.Start
		for _, cause := range causes {
			if cause.After(latest) && !cause.After(r.At) {
				latest = cause
			}
		}
		again := slices.ContainsFunc(traced, func(other caused) bool { return other.Method == r.Method && other.URL == r.URL && other.Body == r.Body })
		during := r.At.Before(entry.Acted)
		switch gap := r.At.Sub(latest); {
		case r.Kind == cdp.KindDocument:
		case during && entry.Typed == "":
		case during:
			c.after = time.Millisecond // Typing at another speed makes other requests.
		case gap > promptly || again || !newPage.IsZero() && r.At.After(newPage):
			c.after = max(gap, time.Millisecond)
		}
		if r.Kind == cdp.KindDocument {
			newPage = answerTime(r)
		}
		if !again && (c.after <= promptly || entry.Typed != "") {
			causes = append(causes, answerTime(r))
		}
		traced = append(traced, c)
	}
	return traced
}

// carries reports whether a request holds what was typed, which shows that typing caused it however late it came.
func carries(r cdp.Request, typed string) bool {
	address, _ := url.QueryUnescape(r.URL)
	body, _ := url.QueryUnescape(r.Body)
	return len(typed) > 1 && strings.Contains(address+"\n"+body+"\n"+r.Body, typed)
}
