package agent

import (
	"fmt"
	"regexp"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"errand/core/actions"
	"errand/core/guard"
	"errand/core/llm"
	"errand/core/problem"
)

const (
	// minPageChars is the least of a page that is worth showing.
	minPageChars = 500
	// minRoom is the least room, in tokens, for the page and the earlier steps together.
	minRoom = 500
	// maxReplyTokens is the most room kept for a reply.
	maxReplyTokens = 2048
	// pictureTokens is about the most that one picture of a window costs.
	pictureTokens = 1600
	// frameTokens covers the tags round each part, and the model's chat template.
	frameTokens = 100
	// reminderChars is how much of the task is repeated after the page.
	reminderChars = 300
	// maxTabs is how many other tabs are listed.
	maxTabs = 8
)

// compose writes the request for one step, stable parts first, within the model's window. Whatever a person,
// a page or the model wrote is masked here, before it is shortened: half a secret would not be recognised.
func (r *run) compose(page *actions.Observation, picture []byte, closing string) (llm.Request, offer, error) {
	request := llm.Request{System: r.instructions(), MaxTokens: min(r.info.Window/4, maxReplyTokens)}
	head := r.taskSection(page.Secrets)
	// A small model loses sight of a task that came before the page.
	tail := "The task again: " + quote(r.mask(r.task), reminderChars) + "\n" + closing
	room := r.info.Window - size(request) - tokens(head) - tokens(tail)
	if room < minRoom {
		return request, offer{}, problem.New(llm.CodeTooLong, "The task and a page are more than this model can read at once.",
			"Shorten the task, or choose a model with a larger context window.")
	}
	if picture != nil && room >= 2*pictureTokens {
		request.Pictures, room = [][]byte{picture}, room-pictureTokens
	}
	steps := r.history.render(room*2/5, r.mask)
	room -= tokens(steps)
	location := r.location(page, room/3)
	text, indexes := r.fit(page, room-tokens(location))

	request.User = fmt.Sprintf("%s\n<steps>\n%s</steps>\n\n<page>\n%s%s\n</page>\n%s", head, steps, location, text, tail)
	offer := newOffer(r.env.ForModel(), indexes, page.Tabs, closing != "")
	request.Schema = offer.schema(r.prose(), r.options.MaxActionsPerStep)
	return request, offer, nil
}

func (r *run) taskSection(secrets []guard.Secret) string {
	var text strings.Builder
	fmt.Fprintf(&text, "Today is %s.\n<task>\n%s\n</task>\n", time.Now().Format("Monday 2 January 2006"), r.mask(r.task))
	if len(secrets) > 0 {
		text.WriteString("To type a secret, give input its placeholder, exactly as written here:\n")
		for _, secret := range secrets {
			fmt.Fprintf(&text, "- %s on %s\n", guard.Masked(secret.Name), secret.Site)
		}
	}
	return text.String()
}

// location says where the browser is, in as many lines as fit in budget tokens.
func (r *run) location(page *actions.Observation, budget int) string {
	lines := []string{"Address: " + page.URL, "Title: " + page.Title}
	if len(page.Tabs) > 1 {
		for _, tab := range page.Tabs[max(0, len(page.Tabs)-maxTabs):] {
			kind := "Other tab"
			if tab.Active {
				kind = "This tab"
			}
			lines = append(lines, fmt.Sprintf("%s, tab_id %s: %s (%s)", kind, tab.ID, tab.Title, tab.URL))
		}
	}
	var text strings.Builder
	for _, line := range lines {
		line = quote(r.mask(line), 200) + "\n"
		if cost := tokens(line); cost <= budget {
			text.WriteString(line)
			budget -= cost
		}
	}
	return text.String()
}

// fit returns as much of the page as budget tokens hold, and the indexes in it.
func (r *run) fit(page *actions.Observation, budget int) (string, []int) {
	for limit := r.options.MaxClickableElementsLength; limit > 0; {
		text, indexes := page.Fit(limit)
		text = defuse(r.mask(text))
		cost := tokens(text)
		if cost <= budget {
			return text, indexes
		}
		limit = min(limit, len(text)) * budget / cost * 19 / 20
	}
	return "", nil
}

var sectionTag = regexp.MustCompile(`(?i)<(\s*/?\s*(?:task|steps|page)\b|\|)`)

// defuse keeps untrusted text from closing its section, opening another, or spelling a chat template's marker.
func defuse(text string) string { return sectionTag.ReplaceAllString(text, "‹$1") }

// quote makes untrusted text one line of about limit characters at most.
func quote(text string, limit int) string {
	text = defuse(strings.Join(strings.Fields(text), " "))
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	return string([]rune(text)[:limit]) + "…"
}

// size is how much of a window a request may take, its reply included.
func size(request llm.Request) int {
	total := tokens(request.System) + tokens(request.User) + request.MaxTokens + frameTokens
	if request.Pictures != nil {
		total += pictureTokens
	}
	return total
}

// tokens errs on the high side, since models differ: many spend a token on each digit and mark, and more than
// one on a character outside ASCII.
func tokens(text string) int {
	tenths := 0
	for _, r := range text {
		switch {
		case r >= utf8.RuneSelf:
			tenths += 5 * utf8.RuneLen(r)
		case unicode.IsLetter(r) || r == ' ':
			tenths += 3
		default:
			tenths += 10
		}
	}
	return (tenths + 9) / 10
}
