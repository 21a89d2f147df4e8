package llm

import (
	"context"
	"errors"
	"fmt"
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
	CodeDeclined    = "model_declined"    // the model, or its provider's safety filter, would not answer
	CodeBadReply    = "model_bad_reply"   // the reply holds no JSON object
)

// lookupTimeout bounds the calls that generate nothing, which a working server answers at once.
const lookupTimeout = 15 * time.Second

var errSilent = errors.New("no answer within " + lookupTimeout.String())

type lookupKey struct{}

func lookup(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(context.WithValue(ctx, lookupKey{}, true), lookupTimeout, errSilent)
}

// ended returns the error for a call whose context has ended, or nil when it has not.
func ended(ctx context.Context, who string) error {
	if errors.Is(context.Cause(ctx), errSilent) {
		return problem.New(CodeUnreachable, who+" did not answer.", "Check that it is working and that the address is right, then try again.").Because(errSilent)
	}
	return ctx.Err()
}

var errTooLong = problem.New(CodeTooLong, "The task and the page are more than the model can read at once.",
	"Shorten the task, or choose a model with a larger context window.")

// oneLine makes a server's words fit to show.
func oneLine(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) })
	return fmt.Sprintf("%.300s", strings.Join(words, " "))
}

// WorthFallback reports whether another model should take over after an error: a missing or refused key (401), a
// used-up allowance (402, 429), a broken or overloaded server (500, 502 to 504, 529) or a reply that was cut off.
// Silence, a request that was at fault and a refusal to answer are not.
func WorthFallback(err error) bool {
	if problem.Is(err, CodeKey) || problem.Is(err, CodeBusy) || problem.Is(err, CodeCutOff) {
		return true
	}
	failed, answered := errors.AsType[*failure](err)
	return answered && problem.Is(err, CodeFailed) && serverBroke(failed.status)
}
