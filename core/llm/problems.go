package llm

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"
	"unicode"

	"errand/core/problem"
)

// Codes of the Problems that this package raises.
const (
	CodeNoModel     = "no_model"          // none is chosen, or the provider does not have it
	CodeUnreachable = "model_unreachable" // nothing answers at the address
	CodeKey         = "model_key"         // the key is missing or refused
	CodeBusy        = "model_busy"        // a rate limit or a used-up allowance
	CodeFailed      = "model_failed"      // the provider refused the request or broke
	CodeTooLong     = "model_too_long"    // the request does not fit the model's window
	CodeCutOff      = "model_cut_off"     // the reply ran out of room
	CodeBadReply    = "model_bad_reply"   // the reply holds no JSON object
)

// lookupTimeout bounds the calls that generate nothing, which a working server answers at once.
const lookupTimeout = 15 * time.Second

var errSilent = errors.New("no answer within " + lookupTimeout.String())

func lookup(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, lookupTimeout, errSilent)
}

// ended returns the error for a call whose context has ended, or nil when it has not.
func ended(ctx context.Context, who string) error {
	if errors.Is(context.Cause(ctx), errSilent) {
		return problem.New(CodeUnreachable, who+" did not answer.", "Check that it is working and that the address is right, then try again.").Because(errSilent)
	}
	return ctx.Err()
}

// Servers agree on no code for a full window, so only their wording tells.
var tooLong = regexp.MustCompile(`(?i)context[ _](length|size|window)|prompt is too long`)

// refusal explains the HTTP errors that mean the same at every provider. said must hold no key.
func refusal(who string, status int, said string) error {
	said = oneLine(said)
	cause := fmt.Errorf("HTTP %d: %s", status, said)
	switch {
	case status == http.StatusTooManyRequests || status == http.StatusPaymentRequired:
		return problem.New(CodeBusy, who+" is taking no more requests: a rate limit or the account's allowance has been reached.",
			"Wait a minute and try again, or check the account's plan.").Because(cause)
	case status == http.StatusRequestEntityTooLarge || tooLong.MatchString(said):
		return problem.New(CodeTooLong, "The task and the page are more than the model can read at once.",
			"Shorten the task, or choose a model with a larger context window.").Because(cause)
	}
	if said == "" || strings.HasPrefix(said, "<") {
		said = http.StatusText(status)
	}
	return problem.New(CodeFailed, fmt.Sprintf("%s answered with an error: “%s”.", who, strings.TrimSuffix(said, ".")),
		"Try again, or choose another model.").Because(cause)
}

// stranger is the problem with a server that answers, but not in the provider's language.
func stranger(host, api, advice string) *problem.Problem {
	return problem.New(CodeUnreachable, fmt.Sprintf("The server at %s does not answer like %s.", host, api), advice)
}

// oneLine makes a server's words fit to show.
func oneLine(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) })
	return fmt.Sprintf("%.300s", strings.Join(words, " "))
}

// WorthFallback reports whether another model should take over after an error: a refused key, a used-up allowance,
// a broken server or a reply that was cut off, but not silence or a request that was at fault.
func WorthFallback(err error) bool {
	return problem.Is(err, CodeKey) || problem.Is(err, CodeBusy) || problem.Is(err, CodeFailed) || problem.Is(err, CodeCutOff)
}
