package actions

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"errand/core/dom"
	"errand/core/guard"
	"errand/core/problem"
	"errand/core/script"
)

// This file holds the action by which a model turns to the person.

// What a model may want of the person, besides words.
const (
	wantSecret = "secret"
	wantHelp   = "help"
)

type askArgs struct {
	Question string `json:"question"`
	Want     string `json:"want,omitempty"`
}

var askUser = define(action[askArgs]{
	Name: script.AskUser,
	Help: `Ask only what the task and page cannot tell you. want is "secret" for a password or code, "help" to have them sign in or pass a CAPTCHA.`,
	Check: func(a askArgs) error {
		if a.Question == "" || !slices.Contains([]string{"", "text", wantSecret, wantHelp}, a.Want) {
			return errors.New(`it needs a "question", and its "want" can only be text, secret or help`)
		}
		return nil
	},
	Label: func(_ script.Step, a askArgs) string { return "Ask you " + dom.Quote(a.Question) },
	Run: func(ctx context.Context, t *turn, a askArgs) error {
		t.Dropped = true
		question, origin := quoteLong(t.env.Guard().Mask(a.Question)), dom.Origin(t.address)
		q := guard.Question{Kind: guard.Text, Text: "The model asks: " + question, Site: guard.SiteName(t.address), Address: t.address}
		switch {
		case !t.live:
			return problem.New(CodeBadAction, "Only a model can ask a question.", "")
		case a.Want == wantHelp:
			t.result.Help = "The model needs a hand: " + question
			return nil
		case a.Want == wantSecret && q.Site == "":
			return problem.New(CodeBadAction, "Open the site that wants the secret first.", "")
		case a.Want == wantSecret || asksSecret.MatchString(a.Question) && q.Site != "":
			q.Kind, q.Text = guard.Code, fmt.Sprintf("%s What you enter is hidden from it, and typed only on %s.", q.Text, q.Site)
		}
		answer := t.env.ask(ctx, q)
		switch {
		case answer.TakingOver:
			t.note("The browser was taken over instead.")
		case answer.Choice == guard.No:
			return problem.New(problem.NeedsYou, "The model asked "+question+", and got no answer.", "Put that in the task, or run it where you can answer.")
		case q.Kind == guard.Code:
			template := t.env.KeepSecret(guard.Secret{Value: answer.Text, Site: origin, OneTime: !namesPassword.MatchString(a.Question)})
			t.note("The answer is now the secret %s.", dom.Quote(script.Names(template)[0]))
		default:
			t.note("The answer was %s.", quoteLong(answer.Text))
		}
		return nil
	},
})

// Adopt makes what the person did while they had the browser a part of the run, which goes on in the tab that they
// last used. They chose the site that it shows.
func (e *Env) Adopt(entries []*Entry) {
	e.journal = append(e.journal, entries...)
	for _, entry := range entries {
		if !entry.Tab.State().Closed {
			e.tab.Store(entry.Tab)
		}
	}
	for _, event := range e.group.Since(entries[len(entries)-1].Start).Tabs {
		if event.Opened && !event.Tab.State().Closed && event.Tab.Opener == e.Tab() {
			e.tab.Store(event.Tab)
		}
	}
	if tab, err := e.currentTab(); err == nil {
		e.Guard().Name(tab.State().URL)
	}
	e.turn.Store(nil)
	e.lastActed, e.owed = nil, nil
	if slices.ContainsFunc(entries, func(entry *Entry) bool { return !entry.Dropped }) {
		e.StartAfresh()
	}
}
