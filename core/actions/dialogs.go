package actions

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"

	"errand/core/cdp"
	"errand/core/dom"
	"errand/core/guard"
	"errand/core/problem"
	"errand/core/script"
)

const (
	dialogAlert   = "alert"
	dialogPrompt  = "prompt"
	dialogLeaving = "beforeunload"
)

// attend has Errand answer dialogs, which would otherwise freeze their page.
func (e *Env) attend() {
	if e.attending {
		return
	}
	e.attending = true
	handle := func(d cdp.Dialog) { e.answering.Go(func() { e.answer(d) }) }
	e.group.OnDialog(handle)
	for _, d := range e.group.Since(time.Time{}).Dialogs {
		if d.ClosedAt.IsZero() {
			d.Answer(false, "")
		}
	}
}

// Rest leaves dialogs to the person until the next step. What a model left running gets no more approvals.
func (e *Env) Rest() {
	e.attending, e.replaying = false, false
	e.group.OnDialog(nil)
	e.sentry.locked(func() {
		if e.sentry.cancel != nil {
			e.sentry.cancel()
		}
	})
}

func (e *Env) answer(d cdp.Dialog) {
	t := e.turn.Load()
	if t == nil {
		d.Answer(d.Type == dialogAlert, "")
		return
	}
	d.Answer(t.answer(d))
}

func (t *turn) answer(d cdp.Dialog) (accept bool, text string) {
	if t.want == nil {
		return t.answerFreely(d)
	}
	position, accept := t.recordedAnswer(d)
	if position < 0 {
		return accept, ""
	}
	text, _, err := t.env.reveal(t.question, t.Step.Effects.Dialogs[position].Text, dom.Origin(d.URL))
	if err != nil {
		t.setSurprise(err)
		return false, ""
	}
	return accept, text
}

// recordedAnswer returns which recorded dialog this is, or -1, and whether to accept it.
func (t *turn) recordedAnswer(d cdp.Dialog) (position int, accept bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for i := t.answered; i < len(t.want.Dialogs); i++ {
		if recorded := t.want.Dialogs[i]; sameDialog(recorded, d) {
			t.answered = i + 1
			return i, recorded.Accept
		} else if recorded.Type != dialogAlert && recorded.Type != dialogLeaving {
			break
		}
	}
	switch {
	case d.Type == dialogLeaving && t.leaves():
		return -1, true
	case d.Type == dialogLeaving:
		t.surprise = problem.New(CodeSiteRefused, "The page warned that leaving it would lose changes, so Errand stayed.", "Check the page, then continue.")
	case d.Type == dialogAlert && (dom.Message{Text: d.Message, Alert: true, Marked: true}).Confirms():
	case d.Type == dialogAlert:
		t.surprise = pageSays(d.Message)
	default:
		what := "The page asked " + quoteLong(d.Message) + ", which it did not ask before"
		if t.answered < len(t.want.Dialogs) {
			what = "The page asked " + quoteLong(d.Message) + " instead of " + quoteLong(t.want.Dialogs[t.answered].Message)
		}
		t.surprise = problem.New(CodeNotFound, what+", so Errand chose Cancel.", "Do this step yourself and continue, or record it again.")
	}
	return -1, d.Type == dialogAlert
}

// leaves reports whether leaving the page is the very point of the step.
func (t *turn) leaves() bool { return t.step.Target == nil && t.step.Action != script.SendKeys }

func sameDialog(recorded script.Dialog, d cdp.Dialog) bool {
	switch {
	case recorded.Type != d.Type:
		return false
	case d.Type == dialogLeaving, dom.SameWording(recorded.Message, d.Message):
		return true
	}
	// An alert asks nothing, and often names what was just made.
	return d.Type == dialogAlert && dom.Similar(recorded.Message, d.Message) && !(dom.Message{Text: d.Message, Alert: true, Marked: true}).IsError()
}

// answerFreely deals with a dialog that nobody has seen before. A page's question goes to the person.
func (t *turn) answerFreely(d cdp.Dialog) (accept bool, text string) {
	said := quoteLong(d.Message)
	switch d.Type {
	case dialogLeaving:
		return true, ""
	case dialogAlert:
		t.note("The page said %s.", said)
		if (dom.Message{Text: d.Message, Alert: true, Marked: true}).IsError() {
			t.setSurprise(pageSays(d.Message))
		}
		return true, ""
	case dialogPrompt:
		t.mu.Lock()
		answer := t.promptAnswer
		t.mu.Unlock()
		if answer != nil {
			return true, *answer
		}
		t.setSurprise(problem.New(CodeNotFound, "The page asked "+said+", and the step has no answer to it.", `Give the click an "answer".`))
		return false, ""
	}
	s := &t.env.sentry
	var last *gesture
	var approved guard.Kind
	s.locked(func() { last = cmp.Or(s.gesture, &gesture{}); approved = last.approved })
	kind := cmp.Or(guard.OfQuestion(d.Message), guard.Graver(guard.Confirm, approved))
	q := guard.Question{Kind: kind, Text: "The page asks " + said + " Answer OK?", Site: guard.SiteName(d.URL), Address: d.URL, Element: t.label(t.step)}
	if t.live && kind == approved && addsNothing(d.Message, last.label) || t.env.approve(t.question, q, nil, nil) {
		s.locked(func() { last.approved = guard.Graver(last.approved, kind) })
		t.note("The page asked %s and was answered OK.", said)
		return true, ""
	}
	refusal := problem.New(guard.CodeRefused, "The page asked "+said+" Nobody approved that, so Errand chose Cancel.", approveNext)
	s.locked(func() { s.unapproved[guard.Grant{Kind: q.Kind, Site: q.Site}] = refusal })
	t.setSurprise(refusal)
	return false, ""
}

// plainQuestion holds the words of a question that only asks whether one is sure.
var plainQuestion = strings.Fields("are you sure that do really want wish to this it the item entry record now please confirm yes ok continue proceed")

// addsNothing reports whether a page's question says no more than the step that the person has just approved.
func addsNothing(question, step string) bool {
	wordsOf := func(text string) []string {
		return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	}
	known := slices.Concat(plainQuestion, wordsOf(step))
	return !slices.ContainsFunc(wordsOf(question), func(word string) bool { return !slices.Contains(known, word) })
}

func (t *turn) setSurprise(err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.surprise = err
}

func (t *turn) takeSurprise() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	err := t.surprise
	t.surprise = nil
	return err
}

// unanswered returns the first recorded question that the page has not asked yet.
func (t *turn) unanswered() *script.Dialog {
	t.mu.Lock()
	defer t.mu.Unlock()
	for i := t.answered; t.want != nil && i < len(t.want.Dialogs); i++ {
		if t.want.Dialogs[i].Type != dialogLeaving {
			return &t.want.Dialogs[i]
		}
	}
	return nil
}

func dialogLabel(d script.Dialog) string {
	switch {
	case d.Type == dialogAlert || d.Type == dialogLeaving:
		return ""
	case !d.Accept:
		return ", and cancel " + dom.Quote(d.Message)
	case d.Type == dialogPrompt:
		return ", and answer " + dom.Quote(d.Text) + " to " + dom.Quote(d.Message)
	}
	return ", and confirm " + dom.Quote(d.Message)
}
