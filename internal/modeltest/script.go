package modeltest

import (
	"encoding/json"
	"image"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// Prompt is what the model was asked.
type Prompt struct {
	// Call counts the prompts before this one.
	Call         int
	System, User string
	Schema       json.RawMessage
	Pictures     int
	// Model is the name that was asked for, and Sizes are those of the pictures.
	Model string
	Sizes []image.Point

	t testing.TB
}

func (p *Prompt) add(role, text string) {
	into := &p.User
	if role == "system" {
		into = &p.System
	}
	if *into != "" && text != "" {
		*into += "\n\n"
	}
	*into += text
}

// Page returns the description of the current page, with its address and title, and without the task and
// the earlier steps.
func (p Prompt) Page() string {
	_, page, _ := strings.Cut(p.User, "\n<page>\n")
	page, _, _ = strings.Cut(page, "\n</page>")
	return page
}

// Shows reports whether the current page holds this text.
func (p Prompt) Shows(text string) bool { return strings.Contains(p.Page(), text) }

// Find returns the number of the first element on the current page that has exactly this name.
func (p Prompt) Find(name string) (index int, found bool) {
	line := regexp.MustCompile(`(?m)^\s*\[(\d+)\] [^"\n]*` + regexp.QuoteMeta(strconv.Quote(name)))
	match := line.FindStringSubmatch(p.Page())
	if match == nil {
		return 0, false
	}
	index, err := strconv.Atoi(match[1])
	return index, err == nil
}

// Has reports whether the current page has an element of this name.
func (p Prompt) Has(name string) bool {
	_, found := p.Find(name)
	return found
}

// Index is Find for an element that must be there: otherwise the test fails.
func (p Prompt) Index(name string) int {
	index, found := p.Find(name)
	if !found {
		p.t.Errorf("modeltest: no element is called %q on this page:\n%s", name, p.Page())
	}
	return index
}

// Action is one entry of a reply's action list.
type Action map[string]map[string]any

// Do returns any action.
func Do(name string, params map[string]any) Action { return Action{name: params} }

// Click clicks the element of this name.
func (p Prompt) Click(name string) Action { return Do("click", object{"index": p.Index(name)}) }

// Input types into the field of this name.
func (p Prompt) Input(name, text string) Action {
	return Do("input", object{"index": p.Index(name), "text": text})
}

// Select chooses an option in the dropdown of this name.
func (p Prompt) Select(name, option string) Action {
	return Do("select_dropdown", object{"index": p.Index(name), "text": option})
}

// Navigate opens an address.
func Navigate(url string) Action { return Do("navigate", object{"url": url}) }

// Reply is what the server answers.
type Reply struct {
	// Text is the model's output, or the error message when Status is set.
	Text string
	// Status, when set, is the HTTP status of an error.
	Status int
	// RetryAfter is how many seconds an error asks the client to wait.
	RetryAfter float64
	// Declined says that the model or a safety filter refused, in the words of Text where the API has words for it.
	Declined bool
	// Thinking is reasoning that comes before Text, and is counted as output.
	Thinking string
	// CutOff says that the model ran out of room.
	CutOff bool
	// Hang never answers.
	Hang bool
}

// ending chooses among an API's words for why a reply ended.
func (r Reply) ending(finished, cutOff, declined string) string {
	switch {
	case r.Declined:
		return declined
	case r.CutOff:
		return cutOff
	}
	return finished
}

// setWait names a wait in every error, so that a client's retries do not slow a test.
func (r Reply) setWait(w http.ResponseWriter) {
	w.Header().Set("Retry-After", strconv.FormatFloat(r.RetryAfter, 'f', -1, 64))
}

// Act replies with these actions and nothing else.
func Act(actions ...Action) Reply { return ActFor("", actions...) }

// ActFor replies with a goal and the actions towards it.
func ActFor(goal string, actions ...Action) Reply {
	reply := object{"action": append([]Action{}, actions...)}
	if goal != "" {
		reply["next_goal"] = goal
	}
	return JSON(reply)
}

// JSON replies with any value.
func JSON(value any) Reply {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return Reply{Text: string(text)}
}

// Done ends the task as a success.
func Done(answer string) Reply { return Act(Do("done", object{"text": answer, "success": true})) }

// GiveUp ends the task as a failure.
func GiveUp(answer string) Reply { return Act(Do("done", object{"text": answer, "success": false})) }

// InOrder answers each prompt with the next function, and fails the test when they run out.
func InOrder(answers ...func(Prompt) Reply) func(Prompt) Reply {
	return func(p Prompt) Reply {
		if p.Call >= len(answers) {
			p.t.Errorf("modeltest: the script has %d replies, but was asked again:\n%s", len(answers), p.User)
			return GiveUp("The script has ended.")
		}
		return answers[p.Call](p)
	}
}

// Always gives every prompt the same reply.
func Always(reply Reply) func(Prompt) Reply { return func(Prompt) Reply { return reply } }

// tokens is a stand-in for a tokenizer's count.
func tokens(text string) int { return len(text)/4 + 1 }
