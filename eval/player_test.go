//go:build miniwob

package main

import (
	"errors"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"errand/internal/modeltest"
)

// mostActions is how many actions the agent takes from one reply.
const mostActions = 5

// line is one line of a page's description. Plain text has no number and no kind.
type line struct {
	number            int
	kind, name, value string
	// rest is the states and options, and at the line's place on the page.
	rest string
	at   int
}

var controlLine = regexp.MustCompile(`^\[(\d+)\] (\w+)(?: ("(?:[^"\\]|\\.)*"))?(?: value=("(?:[^"\\]|\\.)*"))? ?(.*)$`)

func parse(page string) (lines []line) {
	for text := range strings.Lines(page) {
		l := line{name: strings.TrimSpace(text), at: len(lines)}
		if m := controlLine.FindStringSubmatch(l.name); m != nil {
			l.number, l.kind, l.rest = number(m[1]), m[2], m[5]
			l.name, _ = strconv.Unquote(m[3])
			l.value, _ = strconv.Unquote(m[4])
		}
		lines = append(lines, l)
	}
	return lines
}

func (l line) is(state string) bool { return strings.Contains(" "+l.rest+" ", " "+state+" ") }

// number returns the first whole number in a text.
func number(text string) int {
	n, _ := strconv.Atoi(regexp.MustCompile(`-?\d+`).FindString(text))
	return n
}

// A policy plays one task. All it has is the player, and all that has is the prompt.
type policy func(p *player)

// player stands in for a model. Its actions are sent when the policy next looks at the page, or ends.
type player struct {
	task   string
	lines  []line
	queued []modeltest.Action
	reply  func(modeltest.Reply) bool
}

var errOver = errors.New("the episode is over")

// scripted runs a policy as a model's replies. Call stop when the episode is over.
func scripted(play policy) (answer func(modeltest.Prompt) modeltest.Reply, stop func()) {
	p := &player{}
	next, stop := iter.Pull(func(reply func(modeltest.Reply) bool) {
		defer func() {
			if failure := recover(); failure != nil && failure != any(errOver) {
				reply(modeltest.GiveUp(fmt.Sprint(failure)))
			}
		}()
		p.reply = reply
		play(p)
		p.look()
	})
	return func(prompt modeltest.Prompt) modeltest.Reply {
		_, task, _ := strings.Cut(prompt.User, "<task>\n")
		p.task, _, _ = strings.Cut(task, "\n</task>")
		p.lines = parse(prompt.Page())
		if reply, more := next(); more {
			return reply
		}
		return modeltest.GiveUp("The policy has ended.")
	}, stop
}

func (p *player) do(name string, params map[string]any) {
	p.queued = append(p.queued, modeltest.Do(name, params))
}

// look sends the actions so far, and reads the page that they lead to.
func (p *player) look() {
	for batch := range slices.Chunk(p.queued, mostActions) {
		if !p.reply(modeltest.Act(batch...)) {
			panic(errOver)
		}
	}
	p.queued = nil
}

// until looks again, as a model would, while the page has yet to show something.
func (p *player) until(shows func() bool) {
	p.look()
	for tries := 0; !shows() && tries < 3; tries++ {
		p.do("wait", map[string]any{"seconds": 1})
		p.look()
	}
}

func (p *player) click(lines ...line) {
	for _, l := range lines {
		p.do("click", map[string]any{"index": l.number})
	}
}

func (p *player) input(l line, text string) {
	p.do("input", map[string]any{"index": l.number, "text": text})
}

func (p *player) choose(l line, text string) {
	p.do("select_dropdown", map[string]any{"index": l.number, "text": text})
}

func (p *player) keys(keys string) { p.do("send_keys", map[string]any{"keys": keys}) }

func (p *player) hover(l line) { p.do("hover", map[string]any{"index": l.number}) }

func (p *player) scroll(l line, down bool) {
	p.do("scroll", map[string]any{"index": l.number, "down": down, "pages": 10})
}

func (p *player) drag(l, to line, at ...int) {
	p.do("drag", map[string]any{"index": l.number, "to_index": to.number, "at": at})
}

func (p *player) clickAt(l line, x, y int) {
	p.do("special_click", map[string]any{"index": l.number, "at": []int{x, y}})
}

// press clicks the control of this name.
func (p *player) press(name string) { p.click(p.named(name)) }

func (p *player) submit() {
	p.click(last(p.where(func(l line) bool { return l.kind == "button" && l.name == "Submit" })))
}

func (p *player) where(test func(line) bool) []line {
	return slices.DeleteFunc(slices.Clone(p.lines), func(l line) bool { return !test(l) })
}

func (p *player) all(kind string) []line { return p.where(func(l line) bool { return l.kind == kind }) }

func (p *player) called(name string) []line {
	return p.where(func(l line) bool { return l.number > 0 && l.name == name })
}

func (p *player) has(name string) bool { return len(p.called(name)) > 0 }

func (p *player) named(name string) line {
	if !p.has(name) {
		panic(fmt.Sprintf("nothing is called %q", name))
	}
	return p.called(name)[0]
}

// after returns the first control of this name below a line.
func (p *player) after(from line, name string) line {
	return p.where(func(l line) bool { return l.at > from.at && l.number > 0 && strings.HasPrefix(l.name, name) })[0]
}

// matching returns the lines whose words fit a pattern, other than the page's own copy of the task.
func (p *player) matching(pattern string) []line {
	fits := regexp.MustCompile(pattern)
	return p.where(func(l line) bool { return fits.MatchString(l.name) && l.name != p.task })
}

func (p *player) box() line { return p.all("textbox")[0] }

// asks returns what a pattern's groups capture in the task.
func (p *player) asks(pattern string) []string {
	m := regexp.MustCompile(pattern).FindStringSubmatch(p.task)
	if m == nil {
		panic(fmt.Sprintf("the task does not fit %s", pattern))
	}
	return m[1:]
}

func (p *player) says(words string) bool { return strings.Contains(p.task, words) }

// quoted returns the task's texts in quotation marks.
func (p *player) quoted() (texts []string) {
	for _, m := range regexp.MustCompile(`"([^"]*)"`).FindAllStringSubmatch(p.task, -1) {
		texts = append(texts, m[1])
	}
	return texts
}

func last[T any](items []T) T { return items[len(items)-1] }

// best returns the line with the lowest measure or, with most, the highest.
func best(lines []line, most bool, measure func(line) int) line {
	order := func(a, b line) int { return measure(a) - measure(b) }
	if most {
		return slices.MaxFunc(lines, order)
	}
	return slices.MinFunc(lines, order)
}
