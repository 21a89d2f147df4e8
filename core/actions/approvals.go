package actions

import (
	"context"
	"fmt"
	"strings"

	"errand/core/cdp"
	"errand/core/dom"
	"errand/core/guard"
	"errand/core/problem"
)

// This file asks for an approval, and remembers what was refused.

var doing = map[guard.Kind]string{
	guard.Pay: "pay or order something", guard.Send: "send or publish something", guard.Delete: "delete or cancel something",
	guard.Change: "change something", guard.Confirm: "agree to something",
}

// approve asks for approval unless it has been given or declined before. The question gets a picture of tab, if any.
func (e *Env) approve(ctx context.Context, q guard.Question, tab *cdp.Tab, el *dom.Element) (approved bool) {
	s, key := &e.sentry, strings.Join(append([]string{string(q.Kind), q.Site, q.Text}, q.Details...), "\n")
	var declined bool
	s.locked(func() { declined = s.declined[key] })
	if approved = e.Guard().Granted(q.Kind, q.Site); !approved && !declined {
		e.ForPerson(func() {
			if tab != nil {
				q.Picture, _ = e.picture(ctx, tab, nil, el) // The words are enough to decide on.
			}
			approved = e.Guard().Approve(ctx, q)
		})
	}
	s.locked(func() {
		if s.declined[key] = !approved && ctx.Err() == nil; approved {
			delete(s.unapproved, guard.Grant{Kind: q.Kind, Site: q.Site})
		}
	})
	return approved
}

// unapproved notes that something was refused, and returns why.
func (e *Env) unapproved(what guard.Grant, step string) error {
	text := fmt.Sprintf("Errand did not let the page %s on %s, because that was not approved.", doing[what.Kind], what.Site)
	if step != "" {
		text = step + ": " + text
	}
	refusal := problem.New(guard.CodeRefused, text, approveNext)
	e.sentry.locked(func() { e.sentry.unapproved[what] = refusal })
	return refusal
}

const approveNext = "If you do want that, run it again and approve it."

// Unapproved returns the refusal of something that a model was kept from doing, unless it has been allowed the like
// since. While there is one, the model's word that it succeeded is not to be taken.
func (e *Env) Unapproved() (refusal error) {
	e.sentry.locked(func() {
		for _, other := range e.sentry.unapproved {
			if refusal == nil || other.Error() < refusal.Error() {
				refusal = other
			}
		}
	})
	return refusal
}

// Refusal is one thing that a model was kept from doing.
type Refusal struct {
	Kind guard.Kind `json:"kind"`
	Site string     `json:"site"`
	What string     `json:"what"`
}

// Refusals lists all that Unapproved stands for.
func (e *Env) Refusals() (refusals []Refusal) {
	e.sentry.locked(func() {
		for what, err := range e.sentry.unapproved {
			refusals = append(refusals, Refusal{what.Kind, what.Site, problem.From(err).What})
		}
	})
	return refusals
}

// RestoreRefusals takes up a task again: what was refused still counts, and may be asked about once more.
func (e *Env) RestoreRefusals(refusals []Refusal) {
	e.StartAfresh()
	e.sentry.locked(func() {
		for _, r := range refusals {
			e.sentry.unapproved[guard.Grant{Kind: r.Kind, Site: r.Site}] = problem.New(guard.CodeRefused, r.What, approveNext)
		}
	})
}

// StartAfresh forgets what was refused, since the person has set another task or done a part themselves.
func (e *Env) StartAfresh() {
	e.sentry.locked(func() {
		e.sentry.gesture, e.sentry.unapproved, e.sentry.declined = nil, map[guard.Grant]error{}, map[string]bool{}
	})
}
