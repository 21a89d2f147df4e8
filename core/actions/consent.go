package actions

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"errand/core/cdp"
	"errand/core/dom"
	"errand/core/guard"
	"errand/core/problem"
	"errand/core/script"
)

// This file asks the person before a model's action, where the page already shows what it would do.

// mostDetails is how many of a form's values a question shows.
const mostDetails = 12

// mayPress returns nil when the model may click an element or, byEnter, press Enter in it.
func (t *turn) mayPress(ctx context.Context, el *dom.Element, byEnter bool) error {
	if !t.live || t.cleared == (dom.Ref{Document: el.Document, ID: el.ID}) && !byEnter {
		return nil
	}
	if el.Kind == dom.KindTextbox && !byEnter {
		t.cleared = dom.Ref{Document: el.Document, ID: el.ID}
		t.env.touch(t.Tab, t.gestureOn(el))
		return nil
	}
	stakes, err := el.Stakes(ctx, byEnter)
	if err != nil {
		return err
	}
	g := t.gestureOn(el)
	g.details = detailsOf(stakes.Fields)
	destination := stakes.Link
	if stakes.Submission != nil {
		destination = stakes.Submission.Action
	}
	if scheme, _, _ := strings.Cut(destination, ":"); !slices.Contains([]string{"", "http", "https", "blob", "javascript", "about"}, scheme) {
		return problem.New(guard.CodeRefused, fmt.Sprintf("That leads to a %.20s: address, which is not a web page.", scheme), "")
	}
	if err := t.env.mayVisit(ctx, destination, g.label, el); err != nil {
		return err
	}
	kind := consequenceOf(el, stakes, byEnter)
	signingIn := t.signsIn(el, stakes)
	t.env.sentry.locked(func() { t.env.sentry.signingIn = signingIn })
	if routine := el.Cookies || signingIn; routine && (kind == "" || kind == guard.Change && guard.OfLabel(el.Name) == "") {
		g.approved = guard.Change
	} else if err := t.mayDo(ctx, kind, g, cmp.Or(guard.SiteName(destination), guard.SiteName(el.Page.Origin))); err != nil {
		return err
	} else if kind != "" {
		// The person agreed to what they were shown, and the page has had time to change since.
		if now, err := el.Stakes(ctx, byEnter); err != nil || !reflect.DeepEqual(now, stakes) || el.Rewritten(ctx) {
			return cmp.Or(unlessGone(err), error(problem.New(CodeNotFound, "The page changed while the question was open, so Errand did not go on.", "")))
		}
	}
	t.cleared = dom.Ref{Document: el.Document, ID: el.ID}
	t.env.touch(t.Tab, g)
	return nil
}

// gestureOn names the element too when it is not the step's own, as after a Tab.
func (t *turn) gestureOn(el *dom.Element) *gesture {
	g := &gesture{label: t.label(t.step), element: el}
	if el != nil && t.step.Action == script.SendKeys && (t.step.Target == nil || el.Name != t.step.Target.Name) {
		g.label += ", ending on " + dom.Quote(el.Name)
	}
	return g
}

func (t *turn) mayDo(ctx context.Context, kind guard.Kind, g *gesture, site string) error {
	if kind == "" {
		return nil
	}
	q := guard.Question{Kind: kind, Site: site, Address: t.address, Element: g.label, Details: g.details,
		Text: fmt.Sprintf("%s? That may %s on %s.", g.label, doing[kind], site)}
	if !t.env.approve(ctx, q, t.Tab, g.element) {
		return t.env.unapproved(guard.Grant{Kind: kind, Site: site}, g.label)
	}
	g.approved = kind
	return nil
}

// consequenceOf returns what the page shows that using an element would do, or "".
func consequenceOf(el *dom.Element, stakes dom.Stakes, byEnter bool) (kind guard.Kind) {
	names := slices.Concat([]string{el.Name, el.Shown}, el.Aliases)
	// A long text is a headline or a row, whatever word it begins with.
	names = slices.DeleteFunc(names, func(name string) bool { return len(strings.Fields(name)) > 5 && el.Kind != dom.KindButton })
	switch {
	case el.Kind == dom.KindTextbox && byEnter && stakes.Submission == nil:
		if kind = guard.OfLabel(stakes.Beside...); kind == guard.Delete || kind == guard.Change {
			kind = ""
		}
		if kind == "" && composes.MatchString(strings.Join(names, " ")) {
			kind = guard.Send
		}
	case el.Kind == dom.KindTextbox, el.Kind == dom.KindSelect, el.Checked != nil, el.Kind == "tab":
	case strings.HasPrefix(stakes.Link, "http") && el.Does != "":
		// A link called Pay or Send leads to the page that does it.
		if kind = guard.OfLabel(names...); kind == guard.Pay || kind == guard.Send {
			kind = ""
		}
		kind = guard.Graver(kind, guard.OfRequest(http.MethodGet, stakes.Link, ""))
	default:
		if kind = guard.OfLabel(names...); kind == "" && el.Name == "" && binIcon.MatchString(el.Hints.Icon) {
			kind = guard.Delete
		}
		if kind == "" && binIcon.MatchString(stakes.Picture) {
			kind = guard.Delete
		}
		kind = cmp.Or(kind, guard.OfLabel(stakes.Picture))
		if kind == "" && el.Dialog != nil && agrees.MatchString(el.Name) {
			kind = guard.OfQuestion(el.Dialog.Title + " " + el.Dialog.Question)
		}
	}
	if form := stakes.Submission; form != nil {
		kind = guard.Graver(guard.Graver(kind, guard.OfLabel(form.Button)), guard.OfRequest(form.Method, form.Action, form.Params))
	}
	return kind
}

var (
	composes = regexp.MustCompile(`(?i)\b(message|comment|reply|chat)\b`)
	binIcon  = regexp.MustCompile(`(?i)trash|delete|\bbin\b`)
	agrees   = regexp.MustCompile(`(?i)^\W*(yes|ok|okay|confirm|continue|proceed|i understand|ja|oui|sí)\b`)
)

// signsIn reports whether a form holds no more than a sign-in needs, on a page that says it is one.
func (t *turn) signsIn(el *dom.Element, stakes dom.Stakes) bool {
	typed := slices.DeleteFunc(slices.Clone(stakes.Fields), func(f dom.Entered) bool { return !f.Typed })
	if len(typed) == 0 || len(typed) > 3 || slices.ContainsFunc(typed, func(f dom.Entered) bool { return f.Autocomplete == "new-password" }) {
		return false
	}
	passwords := len(slices.DeleteFunc(slices.Clone(typed), func(f dom.Entered) bool { return !f.Password }))
	said := []string{el.Name, el.Hints.Heading, el.Page.Heading}
	if form := stakes.Submission; form != nil {
		said = append(said, form.Button)
	}
	if script.SaysSignIn(said...) {
		return passwords == 1 || passwords == 0 && len(typed) == 1 && script.NamesAccount(typed[0].Label)
	}
	var secondStage bool
	t.env.sentry.locked(func() {
		secondStage = t.env.sentry.signingIn && passwords == 1 && guard.OfQuestion(strings.Join(said, " ")) == ""
	})
	p := t.previous
	return secondStage || len(typed) == 1 && p != nil && p.typedCode && p.Document == el.Document
}

func detailsOf(fields []dom.Entered) (lines []string) {
	for _, f := range fields {
		if f.Value != "" && len(lines) < mostDetails {
			lines = append(lines, cmp.Or(strings.TrimRight(f.Label, ":* "), "A field")+": "+f.Value)
		}
	}
	return lines
}

// mayStrike returns nil when the model may press a key where the focus is. el is nil when that is on no control.
func (t *turn) mayStrike(ctx context.Context, chord cdp.Chord, el *dom.Element) error {
	editing := el != nil && el.Kind == dom.KindTextbox
	g := t.gestureOn(el)
	if chord.UsesClipboard() {
		return problem.New(guard.CodeRefused, "The clipboard is the person's own, so it cannot be used.", "")
	}
	if el != nil && t.env.withheld(el.Document) {
		return problem.New(guard.CodeRefused, "The focus is in a frame of another site.", "")
	}
	if editing && !slices.Contains([]string{"Enter", "Tab", "Escape"}, chord.Key()) {
		// What is left of a secret would no longer be recognised.
		if field, err := el.Read(ctx); err != nil || t.env.Guard().Mask(field.Value) != field.Value {
			return cmp.Or(err, error(problem.New(guard.CodeRefused, "That field holds a secret, which can be replaced but not edited.", "")))
		}
	}
	switch key := chord.Key(); {
	case el != nil && key == "Enter" && (chord.Held() != cdp.Shift || el.Hints.Tag == "input" || !editing):
		return t.mayPress(ctx, el, true)
	case el != nil && key == " " && !editing:
		t.cleared = dom.Ref{}
		return t.mayPress(ctx, el, false)
	case (key == "Delete" || key == "Backspace") && !editing:
		if err := t.mayDo(ctx, guard.Delete, g, guard.SiteName(t.address)); err != nil {
			return err
		}
	}
	t.env.touch(t.Tab, g)
	return nil
}
