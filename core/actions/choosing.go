package actions

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"

	"errand/core/cdp"
	"errand/core/dom"
	"errand/core/problem"
	"errand/core/script"
)

// This file holds the actions that put a control into a state: lists and checkboxes.

type selectArgs struct {
	Text *string `json:"text,omitempty"`
	// Texts is for a list that allows several choices.
	Texts []string `json:"texts,omitempty"`
}

func (a selectArgs) choices() []string {
	if a.Text != nil {
		return []string{*a.Text}
	}
	return a.Texts
}

func quoteAll(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = dom.Quote(text)
	}
	if len(quoted) == 0 {
		return "nothing"
	}
	return dom.ListOf(quoted)
}

var selectDropdown = define(action[selectArgs]{
	Name:   script.SelectDropdown,
	Help:   "Choose an option of a select or combobox by its text. In a multiple one: A | B.",
	Hidden: []string{"texts"},
	Aims:   aimsAlways,
	Check: func(a selectArgs) error {
		if (a.Text == nil) == (a.Texts == nil) {
			return errors.New(`it needs either "text" or "texts"`)
		}
		return nil
	},
	Label: func(s script.Step, a selectArgs) string {
		return "Choose " + quoteAll(a.choices()) + " in " + dom.Name(s.Target)
	},
	Run: func(ctx context.Context, t *turn, a selectArgs) error {
		return t.use(ctx, func(el *dom.Element) error {
			if el.Kind == dom.KindCombobox && a.Text != nil {
				return t.openAndChoose(ctx, el, *a.Text)
			}
			if el.Kind != dom.KindSelect {
				return problem.New(CodeBadAction, dom.Name(t.step.Target)+" is not a plain list.", "Click it, then click the choice.")
			}
			return t.choose(ctx, el, a.choices())
		})
	},
})

// openAndChoose works a list that the page draws itself.
func (t *turn) openAndChoose(ctx context.Context, list *dom.Element, text string) error {
	if list.State != "open" {
		if err := t.press(ctx, list, nil, cdp.Click{}, dom.ToLook); err != nil {
			return err
		}
		t.unact()
	}
	option := &script.Target{Kind: dom.KindOption, Name: text, Frames: t.step.Target.Frames}
	return t.seek(ctx, option, func(el *dom.Element) error { return t.press(ctx, el, nil, cdp.Click{}, dom.ToLook) })
}

func selected(field dom.Field) (positions []int) {
	for i, option := range field.Options {
		if option.Selected {
			positions = append(positions, i)
		}
	}
	return positions
}

// positionsOf finds the options with these texts. They may still be on their way, so a miss is an obstacle.
func positionsOf(field dom.Field, texts []string) (positions []int, err error) {
	for _, text := range texts {
		found := field.OptionsNamed(text)
		if usable := slices.DeleteFunc(slices.Clone(found), func(i int) bool { return field.Options[i].Disabled }); len(usable) > 0 {
			found = usable
		}
		switch {
		case len(found) == 0:
			var labels []string
			for _, option := range field.Options {
				labels = append(labels, option.Label)
			}
			return nil, &dom.Obstacle{Reason: dom.Missing, Saw: "it has no choice " + dom.Quote(text) + ", only " + quoteAll(labels)}
		case slices.ContainsFunc(found, func(i int) bool { return field.Options[i].Value != field.Options[found[0]].Value }):
			return nil, &dom.Obstacle{Reason: dom.Ambiguous, Saw: "several choices called " + dom.Quote(text)}
		case field.Options[found[0]].Disabled:
			return nil, &dom.Obstacle{Reason: dom.Missing, Saw: "its choice " + dom.Quote(text) + " is switched off"}
		}
		positions = append(positions, found[0])
	}
	slices.Sort(positions)
	return positions, nil
}

func (t *turn) choose(ctx context.Context, el *dom.Element, texts []string) error {
	if _, err := el.Aim(ctx, nil, dom.ToPress); err != nil {
		return err
	}
	field, err := el.Read(ctx)
	if err != nil {
		return err
	}
	if t.live && field.Multiple && len(texts) == 1 && field.OptionsNamed(texts[0]) == nil {
		texts = t.chooseSeveral(texts[0])
	}
	if !field.Multiple && len(texts) != 1 {
		return problem.New(CodeNotFound, dom.Name(t.step.Target)+" takes exactly one choice.", "Choose it yourself, then continue.")
	}
	positions, err := positionsOf(field, texts)
	if err != nil {
		return err
	}
	if slices.Equal(selected(field), positions) {
		t.note("It was already chosen.")
		return errNotNeeded
	}
	if err := t.begin(ctx, el.Document, el, dom.ToFill, false); err != nil {
		return err
	}
	t.acted()
	defer t.acted()
	t.holds = func(ctx context.Context) error {
		field, err := el.Read(ctx)
		// A list may hand the choice on to another, and no longer have it.
		if now, missing := positionsOf(field, texts); err != nil || field.Gone || missing != nil || slices.Equal(selected(field), now) ||
			t.want != nil && t.want.Value != nil && *t.want.Value == field.Value {
			return err
		}
		return problem.New(CodeSiteRefused, dom.Name(t.step.Target)+" went back to "+dom.Quote(field.Value)+".", "Check that the choice is allowed.")
	}
	// One real key gives the page a real change event. On macOS that key opens a menu instead.
	if !field.Multiple && runtime.GOOS != "darwin" {
		if field, err = el.Poise(ctx, positions[0]); err == nil && field.Focused {
			poised := selected(field)
			if err = t.key(ctx, "ArrowDown"); err == nil && !el.Document.Leaving() {
				field, err = el.Read(ctx)
			}
			if err != nil || el.Document.Leaving() || !slices.Equal(selected(field), poised) {
				return unlessGone(err)
			}
		}
	}
	_, err = el.Choose(ctx, positions)
	return unlessGone(err)
}

// chooseSeveral reads a model's choices, which it writes as the description lists them, and stores them one by one.
func (t *turn) chooseSeveral(text string) (texts []string) {
	var stored []any
	for each := range strings.SplitSeq(text, "|") {
		each = strings.TrimSpace(each)
		texts, stored = append(texts, each), append(stored, script.Escape(each))
	}
	t.Step.Params = map[string]any{"texts": stored}
	return texts
}

// unlessGone passes over a page that left because of the action itself.
func unlessGone(err error) error {
	if errors.Is(err, cdp.ErrGone) {
		return nil
	}
	return err
}

type checkArgs struct {
	Checked bool `json:"checked"`
}

var setChecked = define(action[checkArgs]{
	Name: script.SetChecked,
	Aims: aimsAlways,
	Label: func(s script.Step, a checkArgs) string {
		switch {
		case s.Target != nil && s.Target.Kind == dom.KindRadio:
			return "Choose " + dom.Name(s.Target)
		case a.Checked:
			return "Tick " + dom.Name(s.Target)
		}
		return "Untick " + dom.Name(s.Target)
	},
	Run: func(ctx context.Context, t *turn, a checkArgs) error {
		return t.use(ctx, func(el *dom.Element) error { return t.check(ctx, el, a.Checked) })
	},
})

func (t *turn) check(ctx context.Context, el *dom.Element, checked bool) error {
	if el.Checked == nil {
		return problem.New(CodeBadAction, dom.Name(t.step.Target)+" cannot be ticked.", "")
	}
	if *el.Checked == checked {
		t.note("It was already so.")
		return errNotNeeded
	}
	t.holds = func(ctx context.Context) error {
		if field, err := el.Read(ctx); err != nil || field.Gone || field.Checked == nil || *field.Checked == checked {
			return err
		}
		return problem.New(CodeSiteRefused, dom.Name(t.step.Target)+" did not change when it was clicked.", "See what the page still needs, then continue.")
	}
	return t.press(ctx, el, nil, cdp.Click{}, dom.ToFill)
}
