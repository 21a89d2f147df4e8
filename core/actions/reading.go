package actions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"errand/core/cdp"
	"errand/core/dom"
	"errand/core/files"
	"errand/core/problem"
	"errand/core/script"
)

// This file holds the actions that look through a page without a model's help.

const (
	// longestFinding bounds what one of them returns, and longestText what it quotes of one element.
	longestFinding = 20_000
	longestText    = 300
	// remembered is how much of a reading stays with the model after its next step.
	remembered = 1000
)

// snapshot reads the whole page as a model may see it.
func (t *turn) snapshot(ctx context.Context) (*dom.Snapshot, error) {
	e, g := t.env, t.env.Guard()
	censor := dom.Censor{Mask: g.Mask, Withheld: func(doc *cdp.Document) bool { return t.live && e.withheld(doc) }}
	censor.Spans = func(text string) (spans [][2]int) {
		for _, span := range g.Spans(text) {
			spans = append(spans, [2]int{span.From, span.To})
		}
		return spans
	}
	for pause := newPause(e.group); ; {
		top := t.Tab.Top()
		if err := t.mayRead(ctx); err != nil {
			return nil, err
		}
		e.arrive(t.Tab)
		s, err := dom.Snap(ctx, t.Tab, censor)
		if !errors.Is(err, cdp.ErrGone) && (err != nil || t.Tab.Top() == top) || t.Tab.State().Closed {
			return s, err
		}
		if err := pause.wait(ctx); err != nil {
			return nil, err
		}
	}
}

// mayRead refuses a page that the model may not see, which a tab can come to show with no request to judge.
func (t *turn) mayRead(ctx context.Context) error {
	if !t.live {
		return nil
	}
	return t.env.mayVisit(ctx, t.Tab.State().URL, "", nil)
}

// pageText returns the page as Markdown. It is masked again, as tidying its spaces may have completed a secret.
func (t *turn) pageText(ctx context.Context, markup dom.Markup) (string, error) {
	s, err := t.snapshot(ctx)
	if err != nil {
		return "", err
	}
	return t.env.Guard().Mask(s.Markdown(markup)), nil
}

// shorten cuts a text that has been masked.
func shorten(text string, size int) string {
	if head := files.Head(text, size); len(head) < len(text) {
		return head + "…"
	}
	return text
}

// found gives the model a text for its next step, and the beginning of it for good.
func (t *turn) found(summary, text string) {
	t.result.Content = t.env.Guard().Mask(text)
	t.note("%s", strings.TrimSpace(summary+"\n"+shorten(t.result.Content, remembered)))
}

// list gives the model as many of count things as it asked for and has room for.
func (t *turn) list(what string, count, most int, line func(i int) string) {
	var lines []string
	for room := t.env.equipment.room(longestFinding); len(lines) < min(count, most); {
		next := shorten(t.env.Guard().Mask(line(len(lines))), t.env.equipment.room(longestFinding)-1)
		if room -= files.Length(next) + 1; room < 0 && len(lines) > 0 {
			break
		}
		lines = append(lines, next)
	}
	summary := fmt.Sprintf("%s: %d.", what, count)
	if len(lines) < count {
		summary += fmt.Sprintf(" The first %d are shown.", len(lines))
	}
	t.found(summary, strings.Join(lines, "\n"))
}

func selectIn(s *dom.Snapshot, selector string) ([]dom.Selected, error) {
	found, err := s.Select(selector)
	if err != nil {
		return nil, problem.New(CodeBadAction, fmt.Sprintf("%s is not a CSS selector that can be used: %v.", dom.Quote(selector), err), "")
	}
	return found, nil
}

type searchPageArgs struct {
	Pattern       string `json:"pattern"`
	Regex         bool   `json:"regex,omitempty"`
	CaseSensitive bool   `json:"case_sensitive,omitempty"`
	Context       *int   `json:"context_chars,omitempty"`
	Scope         string `json:"css_scope,omitempty"`
	Most          int    `json:"max_results,omitempty"`
}

func (a searchPageArgs) compile() (*regexp.Regexp, error) {
	pattern, flags := a.Pattern, "(?im)"
	if !a.Regex {
		// What reads as one phrase may stand in two cells.
		pattern = strings.Join(strings.Fields(regexp.QuoteMeta(pattern)), `[\s|]+`)
	}
	if a.CaseSensitive {
		flags = "(?m)"
	}
	if pattern == "" || a.Most < 0 {
		return nil, errors.New(`it needs a "pattern", and its "max_results" cannot be negative`)
	}
	return regexp.Compile(flags + pattern)
}

var searchPage = define(action[searchPageArgs]{
	Name:   script.SearchPage,
	Help:   "Find words anywhere on the page, with the text around them.",
	Finer:  []string{"case_sensitive", "context_chars", "css_scope", "max_results"},
	Traits: traits{NoReplay: informsModel},
	Check: func(a searchPageArgs) error {
		_, err := a.compile()
		return err
	},
	Label: func(_ script.Step, a searchPageArgs) string {
		return "Look for " + dom.Quote(a.Pattern) + " on the page"
	},
	Run: func(ctx context.Context, t *turn, a searchPageArgs) error {
		text, err := t.textWithin(ctx, a.Scope)
		if err != nil {
			return err
		}
		pattern, _ := a.compile() // Check has passed it.
		matches := slices.DeleteFunc(pattern.FindAllStringIndex(text, -1), func(m []int) bool { return m[0] == m[1] })
		around := min(max(*cmp.Or(a.Context, new(150)), 0), longestFinding)
		t.list("Matches", len(matches), cmp.Or(a.Most, 25), func(i int) string {
			from, to := matches[i][0], matches[i][1]
			before := []rune(strings.ToValidUTF8(text[max(0, from-4*around):from], ""))
			quoted := string(before[max(0, len(before)-around):]) + text[from:to] + files.Head(text[to:], around)
			return fmt.Sprintf("%d. %s", i+1, strings.ReplaceAll(quoted, "\n", " / "))
		})
		return nil
	},
})

// textWithin returns the text of the elements that match a selector or, with none, of the page.
func (t *turn) textWithin(ctx context.Context, selector string) (string, error) {
	if selector == "" {
		return t.pageText(ctx, dom.Markup{})
	}
	s, err := t.snapshot(ctx)
	if err != nil {
		return "", err
	}
	scopes, err := selectIn(s, selector)
	if err == nil && len(scopes) == 0 {
		err = problem.New(CodeNotFound, "Nothing on the page matches "+dom.Quote(selector)+".", "")
	}
	var texts []string
	for i, outer := 0, -1; i < len(scopes); i++ {
		if !scopes[i].Hidden() && (outer < 0 || !scopes[outer].Holds(scopes[i])) {
			texts, outer = append(texts, scopes[i].Text()), i
		}
	}
	return t.env.Guard().Mask(strings.Join(texts, "\n")), err
}

type findElementsArgs struct {
	Selector   string   `json:"selector"`
	Attributes []string `json:"attributes,omitempty"`
	Most       int      `json:"max_results,omitempty"`
	Text       *bool    `json:"include_text,omitempty"`
}

var findElements = define(action[findElementsArgs]{
	Name:   script.FindElements,
	Help:   "List and count what matches a CSS selector.",
	Finer:  []string{"max_results", "include_text"},
	Traits: traits{NoReplay: informsModel},
	Label:  func(_ script.Step, a findElementsArgs) string { return "List the page's " + dom.Quote(a.Selector) },
	Run: func(ctx context.Context, t *turn, a findElementsArgs) error {
		s, err := t.snapshot(ctx)
		if err != nil {
			return err
		}
		found, err := selectIn(s, a.Selector)
		if err != nil {
			return err
		}
		t.list("Elements", len(found), cmp.Or(max(a.Most, 0), 50), func(i int) string {
			parts := []string{"-", found[i].Tag()}
			if found[i].Hidden() {
				parts = append(parts, "(hidden)")
			}
			if a.Text == nil || *a.Text {
				parts = append(parts, strconv.Quote(shorten(t.env.Guard().Mask(found[i].Text()), longestText)))
			}
			for _, name := range a.Attributes {
				if value, has := found[i].Attribute(name); has {
					parts = append(parts, name+"="+strconv.Quote(value))
				}
			}
			return strings.Join(parts, " ")
		})
		return nil
	},
})

type textArgs struct {
	Text string `json:"text"`
}

var findText = define(action[textArgs]{
	Name:  script.FindText,
	Help:  "Scroll to a text.",
	Label: func(_ script.Step, a textArgs) string { return "Scroll to " + dom.Quote(a.Text) },
	Run: func(ctx context.Context, t *turn, a textArgs) error {
		t.Dropped = t.live // A replay does its own scrolling, and the text may be of that day.
		t.Step.Effects = &script.Effects{}
		for deadline := time.Now().Add(t.env.options.StepTimeout); ; {
			s, err := t.snapshot(ctx)
			if err != nil {
				return err
			}
			places, err := s.ScrollTo(ctx, a.Text)
			if places > 1 {
				t.note("It is in %d places, and this is the first.", places)
			}
			if places > 0 || unlessGone(err) != nil {
				return err
			}
			if t.live || time.Now().After(deadline) {
				return problem.New(CodeNotFound, "The page does not say "+dom.Quote(a.Text)+".", "")
			}
			if err := (&pause{group: t.env.group, length: time.Second}).wait(ctx); err != nil {
				return err
			}
		}
	},
})

var dropdownOptions = define(action[none]{
	Name:   script.DropdownOptions,
	Help:   "List all options of a select or combobox.",
	Aims:   aimsAlways,
	Traits: traits{NoReplay: informsModel},
	Label:  func(s script.Step, _ none) string { return "Read the choices of " + dom.Name(s.Target) },
	Run: func(ctx context.Context, t *turn, _ none) error {
		return t.use(ctx, func(el *dom.Element) error {
			options, err := el.Choices(ctx)
			if err != nil {
				return err
			}
			if len(options) == 0 {
				return problem.New(CodeNotFound, dom.Name(t.step.Target)+" has no options yet.", "Click it or type in it, and they may appear.")
			}
			t.list("Options", len(options), len(options), func(i int) string {
				line := "- " + strings.Join(strings.Fields(options[i].Label), " ")
				if options[i].Selected {
					line += " (selected)"
				}
				if options[i].Disabled {
					line += " (disabled)"
				}
				return line
			})
			return nil
		})
	},
})
