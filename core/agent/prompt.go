package agent

import (
	"fmt"
	"slices"
	"strings"
	"time"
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
	// flashSteps is how many earlier steps flash mode shows. The model's own memory holds the rest.
	flashSteps = 24
	// maxEarlierTasks and maxEvents are how many of each are shown.
	maxEarlierTasks, maxEvents = 3, 10
)

// look is what one step's prompt is made of.
type look struct {
	page    *actions.Observation
	picture []byte
	info    StepInfo
	// closing, if set, says why the model can only finish.
	closing string
	// askedAgain says that its first reply had no action.
	askedAgain bool
}

func (a *Agent) task() string { return a.state.Tasks[len(a.state.Tasks)-1] }

// compose writes the request for one step, stable parts first, within the model's window. Whatever a person,
// a page or the model wrote is masked here, before it is shortened: half a secret would not be recognised.
func (a *Agent) compose(l look) (llm.Request, offer, error) {
	info := a.models.main.info
	request := llm.Request{System: a.instructions(), MaxTokens: min(info.Window/4, maxReplyTokens)}
	for _, part := range a.options.SampleImages {
		if part.Picture == nil || info.Vision {
			request.Samples = append(request.Samples, llm.Part{Text: a.mask(part.Text), Picture: part.Picture})
		}
	}
	head, tail := a.taskSection(l.page.Secrets), a.advice(l)
	room := info.Window - size(request) - tokens(head) - tokens(tail)
	if room < minRoom {
		return request, offer{}, problem.New(llm.CodeTooLong, "The task and a page are more than this model can read at once.",
			"Shorten the task, or choose a model with a larger context window.")
	}
	spend := func(text string) string {
		room -= tokens(text)
		return text
	}
	unseen := ""
	for _, picture := range a.picturesFor(l) {
		if info.Vision && a.options.UseVision != VisionNever && room >= 2*pictureTokens {
			request.Pictures, room = append(request.Pictures, picture), room-pictureTokens
		} else if len(a.pictures) > 0 {
			unseen = "(A picture was read, but you cannot be shown it. Do not guess what it holds.)\n"
		}
	}
	a.readRoom = room / 3 // About the least that readSection is left.
	steps := spend(fit(a.state.Plan.render(a.mask), room/6))
	steps = spend(a.state.Memory.render(room*2/5, a.mostSteps(), a.mask)) + steps
	steps += spend(fit(defuse(a.mask(a.env.FileSummary())), room/8))
	steps += spend(fit(a.recentEvents(), room/8))
	location := spend(a.location(l.page, room/3))
	read := spend(a.readSection(unseen, room-min(tokens(l.page.Text), room/3)))
	text, indexes := a.fitPage(l.page, room)

	request.User = fmt.Sprintf("%s\n<steps>\n%s</steps>\n%s\n<page>\n%s%s\n</page>\n%s", head, steps, read, location, text, tail)
	offer := a.newOffer(text, indexes, l.page.Tabs, l.closing != "")
	request.Schema = offer.schema(a.fields())
	return request, offer, nil
}

func (a *Agent) mostSteps() int {
	if a.options.MaxHistoryItems == 0 && a.options.FlashMode {
		return flashSteps
	}
	return a.options.MaxHistoryItems
}

// picturesFor returns those that the last step read, and then the page's.
func (a *Agent) picturesFor(l look) [][]byte {
	pictures := slices.Clone(a.pictures)
	if l.picture != nil {
		return append(pictures, a.scaled(l.picture))
	}
	if last := a.state.LastOutput; len(pictures) > 0 && last != nil && slices.ContainsFunc(last.Actions, func(c Call) bool { return c.Name == "screenshot" }) {
		pictures[len(pictures)-1] = a.scaled(pictures[len(pictures)-1])
	}
	return pictures
}

func (a *Agent) taskSection(secrets []guard.Secret) string {
	var text strings.Builder
	fmt.Fprintf(&text, "Today is %s.\n", time.Now().Format("Monday 2 January 2006"))
	earlier := a.state.Tasks[:len(a.state.Tasks)-1]
	for _, task := range earlier[max(0, len(earlier)-maxEarlierTasks):] {
		fmt.Fprintf(&text, "An earlier task, not to be done again: %s\n", quote(a.mask(task), reminderChars))
	}
	fmt.Fprintf(&text, "<task>\n%s\n</task>\n", a.mask(a.task()))
	if len(secrets) > 0 {
		text.WriteString("To type a secret, give input its placeholder, exactly as written here:\n")
		for _, secret := range secrets {
			fmt.Fprintf(&text, "- %s on %s\n", guard.Masked(secret.Name), secret.Site)
		}
	}
	return text.String()
}

// advice is Errand's own word to the model, after the page.
func (a *Agent) advice(l look) string {
	var lines []string
	if !a.options.FlashMode { // A small model loses sight of a task that came before the page.
		lines = append(lines, "The task again: "+quote(a.mask(a.task()), reminderChars))
	}
	if l.askedAgain {
		lines = append(lines, "Your reply had no action. Give at least one.")
	}
	if l.closing != "" {
		return strings.Join(append(lines, l.closing), "\n")
	}
	if l.info.Max > 0 && 4*l.info.Number >= 3*l.info.Max {
		lines = append(lines, fmt.Sprintf("This is step %d of at most %d. Do what matters most, and finish in time.", l.info.Number, l.info.Max))
	}
	if advice := a.planAdvice(); advice != "" {
		lines = append(lines, advice)
	}
	if a.options.LoopDetection {
		lines = append(lines, a.state.Loops.advice()...)
	}
	return strings.Join(lines, "\n")
}

// readSection shows what the last step read, and says so when not all of it fits in budget tokens.
func (a *Agent) readSection(note string, budget int) string {
	const frame, cut = "<result>\n%s%s\n</result>\n", "(Only the start fits here. For the rest, ask a narrower question with extract, search_page or read_long_content.)\n"
	read := defuse(a.mask(a.read))
	if a.shownChars = 0; read+note == "" {
		return ""
	}
	if budget -= tokens(frame + note); tokens(read) > budget {
		note, read = note+cut, fit(read, budget-tokens(cut))
		a.shownChars = utf8.RuneCountInString(read)
	}
	return fmt.Sprintf(frame, note, read)
}

func (a *Agent) recentEvents() (text string) {
	if !a.options.IncludeRecentEvents {
		return ""
	}
	events := a.env.Events(a.lookedAt)
	for _, event := range events[max(0, len(events)-maxEvents):] {
		text += "Browser event: " + quote(a.mask(event), 200) + "\n"
	}
	return text
}

// location says where the browser is, in as many lines as fit in budget tokens.
func (a *Agent) location(page *actions.Observation, budget int) string {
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
		line = quote(a.mask(line), 200) + "\n"
		if cost := tokens(line); cost <= budget {
			text.WriteString(line)
			budget -= cost
		}
	}
	return text.String()
}

// fitPage returns as much of the page as budget tokens hold, and the indexes in it.
func (a *Agent) fitPage(page *actions.Observation, budget int) (string, []int) {
	for limit := a.options.MaxClickableElementsLength; limit > 0; {
		text, indexes := page.Fit(limit)
		text = defuse(a.mask(text))
		cost := tokens(text)
		if cost <= budget {
			return text, indexes
		}
		limit = min(limit, len(text)) * budget / cost * 19 / 20
	}
	return "", nil
}
