package llm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"regexp"
	"strings"
	"time"

	"errand/core/problem"
)

// failure is a failed call with the key taken out. An SDK's error is never kept: it may hold the request.
type failure struct {
	status int // 0 when nothing answered
	said   string
	// wait is how long the server asked to be left alone, and tooLong says that there was no time for it.
	wait    time.Duration
	tooLong bool
}

func (f *failure) Error() string {
	if f.status == 0 {
		return oneLine(f.said)
	}
	return fmt.Sprintf("HTTP %d: %s", f.status, oneLine(f.said))
}

func (f *failure) refused() bool { return f.status >= http.StatusBadRequest }

// about reports whether the server refused a request in these words, for a reason other than its size or the account.
func (f *failure) about(words *regexp.Regexp) bool {
	account := f.status == http.StatusUnauthorized || f.status == http.StatusPaymentRequired || f.status == http.StatusTooManyRequests
	return f.refused() && !account && !tooLong.MatchString(f.said) && words.MatchString(f.said)
}

// call runs one request through an SDK, and returns nil when it worked.
func (e endpoint) call(ctx context.Context, do func(context.Context) error) *failure {
	// Ollama's own errors, such as too little memory, do not pass; and a person is waiting for a lookup.
	x := &exchange{persistent: e.provider != Ollama && ctx.Value(lookupKey{}) == nil}
	x.deadline, _ = ctx.Deadline()
	err := do(context.WithValue(ctx, exchangeKey{}, x))
	f := &failure{status: x.status, wait: x.wait, tooLong: x.tooLong}
	switch {
	case x.status >= http.StatusMultipleChoices:
		f.said = messageIn(x.body)
	case err == nil:
		return nil
	default:
		f.said = err.Error()
	}
	if _, broken := errors.AsType[net.Error](err); !f.refused() && (broken || errors.Is(err, io.ErrUnexpectedEOF)) {
		f.status = 0
	}
	// Providers say these two with a status that means something else.
	if f.refused() && outOfCredit.Match(x.body) {
		f.status = http.StatusPaymentRequired
	} else if f.refused() && strings.Contains(string(x.body), "API_KEY_INVALID") {
		f.status = http.StatusUnauthorized
	}
	f.said = e.withoutKey(f.said)
	return f
}

var errEmpty = errors.New("the answer is empty")

// survey makes a hosted provider's call that generates nothing.
func (e endpoint) survey(ctx context.Context, do func(context.Context) error) error {
	ctx, cancel := lookup(ctx)
	defer cancel()
	if failed := e.call(ctx, do); failed != nil {
		return e.explain(ctx, failed)
	}
	return nil
}

// messageIn finds the words in any provider's error.
func messageIn(body []byte) string {
	var nested struct{ Error struct{ Message string } }
	var flat struct{ Error string }
	switch {
	case json.Unmarshal(body, &nested) == nil && nested.Error.Message != "":
		return nested.Error.Message
	case json.Unmarshal(body, &flat) == nil && flat.Error != "":
		return flat.Error
	}
	return string(body)
}

// Servers agree on no code for these, so only their wording tells.
var (
	tooLong     = regexp.MustCompile(`(?i)context[ _](length|size|window|limit)|prompt is too long|input token count`)
	outOfCredit = regexp.MustCompile(`insufficient_quota|credit balance is too low`)
)

// explain turns a hosted provider's failure into a Problem.
func (e endpoint) explain(ctx context.Context, f *failure) error {
	if ended := ended(ctx, e.who()); ended != nil {
		return ended
	}
	switch {
	case f.status == 0:
		return problem.New(CodeUnreachable, e.who()+" cannot be reached.", "Check the address and the connection, then try again.").Because(f)
	case f.status == http.StatusUnauthorized:
		return e.keyProblem()
	case f.status == http.StatusNotFound && e.name != "" && strings.Contains(f.said, e.name) && !strings.HasPrefix(f.said, "<"):
		return e.missingModel()
	case f.status == http.StatusNotFound, !f.refused():
		return e.stranger(f)
	}
	return e.refusal(f)
}

// refusal explains the HTTP errors that mean the same at every provider.
func (e endpoint) refusal(f *failure) error {
	switch {
	case f.status == http.StatusPaymentRequired:
		return problem.New(CodeBusy, e.who()+" says that the account's credit or allowance is used up.",
			"Add credit to the account, or choose another model.").Because(f)
	case f.tooLong:
		return problem.New(CodeBusy, fmt.Sprintf("%s is busy, and asks for a wait of %s.", e.who(), inWords(f.wait)),
			"Try again after that, or choose another model.").Because(f)
	case f.status == http.StatusTooManyRequests:
		return problem.New(CodeBusy, e.who()+" is taking no more requests: a rate limit or the account's allowance has been reached.",
			"Wait a minute and try again, or check the account's plan.").Because(f)
	case f.status == statusOverloaded:
		return problem.New(CodeBusy, e.who()+" is overloaded.", "Wait a minute and try again, or choose another model.").Because(f)
	case f.status == http.StatusRequestEntityTooLarge || tooLong.MatchString(f.said):
		return errTooLong.Because(f)
	}
	said := oneLine(f.said)
	if said == "" || strings.HasPrefix(said, "<") {
		said = http.StatusText(f.status)
	}
	return problem.New(CodeFailed, fmt.Sprintf("%s answered with an error: “%s”.", e.who(), strings.TrimSuffix(said, ".")),
		"Try again, or choose another model.").Because(f)
}

func inWords(wait time.Duration) string {
	switch {
	case wait >= 2*time.Hour:
		return fmt.Sprintf("%.0f hours", wait.Hours())
	case wait >= 2*time.Minute:
		return fmt.Sprintf("%.0f minutes", wait.Minutes())
	case wait >= 2*time.Second:
		return fmt.Sprintf("%.0f seconds", wait.Seconds())
	}
	return "a moment"
}

func (e endpoint) keyProblem() error {
	variable := e.keyVariables[0]
	switch {
	case e.key != "":
		return problem.New(CodeKey, e.who()+" did not accept the API key.", "Check the key in Settings or in "+variable+".")
	case e.official():
		return problem.New(CodeKey, e.title+" needs an API key.", "Enter one in Settings, or set "+variable+".")
	}
	return problem.New(CodeKey, e.who()+" needs an API key, and none was given for that address.",
		"Enter both the address and its key in Settings, or set both "+e.addressVariable+" and "+variable+".")
}

func (e endpoint) missingModel() error {
	return problem.New(CodeNoModel, fmt.Sprintf("%s does not offer the model %q.", e.who(), e.name), "Check the spelling, or choose another model.")
}

// stranger is the problem with a server that answers, but not in the provider's language.
func (e endpoint) stranger(cause error) error {
	return problem.New(CodeUnreachable, fmt.Sprintf("The server at %s does not answer like %s.", e.address.Host, e.title),
		"Check the address. It is usually like "+e.usualAddress+".").Because(cause)
}

// declined is the problem with a model, or its provider's filter, that will not answer.
func (e endpoint) declined(why string) error {
	what := "The model declined to answer."
	if why = oneLine(e.withoutKey(why)); why != "" {
		what = fmt.Sprintf("The model declined to answer: “%s”.", strings.TrimSuffix(why, "."))
	}
	return problem.New(CodeDeclined, what, "Reword the task, or choose another model.")
}

func (e endpoint) blocked(why string) error {
	return problem.New(CodeDeclined, e.who()+" blocked the task, the page or the reply with its safety filter.",
		"Reword the task, or choose another model.").Because(errors.New(oneLine(why)))
}
