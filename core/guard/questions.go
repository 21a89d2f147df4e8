package guard

import (
	"context"
	"slices"
)

// Kind is what a question is about. The kinds that can be granted are stored, so their names are fixed.
type Kind string

// The kinds of approval.
const (
	Visit   Kind = "visit"   // opening a site that the task did not name
	Pay     Kind = "pay"     // paying or ordering
	Send    Kind = "send"    // sending or publishing
	Delete  Kind = "delete"  // deleting or cancelling
	Change  Kind = "change"  // anything else that changes something on a site
	Expose  Kind = "expose"  // using a secret in a way that the task does not explain
	Confirm Kind = "confirm" // a page's own question, of no other kind
	Script  Kind = "script"  // running a script in a page, which the details show
	Cloud   Kind = "cloud"   // sending signed-in pages to a model's provider, which is the question's site
)

// The kinds of question that want more than yes or no.
const (
	Text Kind = "text" // words for the model
	Code Kind = "code" // a password or one-time code, which becomes a secret
	Help Kind = "help" // taking the browser over
)

// IsApproval reports whether yes or no is the whole answer.
func (k Kind) IsApproval() bool { return k != Text && k != Code && k != Help }

// Lasts reports whether a yes may stand for the rest of the run, or always.
func (k Kind) Lasts() bool { return k.IsApproval() && k != Confirm && k != Expose && k != Script }

// Question is something that only a person may decide or supply.
type Question struct {
	Kind Kind
	// Text is a whole question in plain words. It may quote the page or the model.
	Text string
	// Site is what a lasting yes would cover, as SiteName writes it.
	Site string
	// Address is the page, or the address that is about to be opened.
	Address string
	// Element names what is about to be used, and Details are the lines that say with what.
	Element string
	Details []string
	// Picture is a JPEG of the page with the element outlined, or nil.
	Picture []byte
}

// Choice is how far a yes reaches. Its zero value is no.
type Choice string

// The answers to an approval. For any other question, all but No mean that it was answered.
const (
	No      Choice = ""
	Once    Choice = "once"
	ThisRun Choice = "run"
	Always  Choice = "always"
)

// Answer is what the person said.
type Answer struct {
	Choice Choice
	Text   string
	// TakingOver says that the person gave no answer because they are taking the browser over.
	TakingOver bool
}

// Grant is a lasting yes.
type Grant struct {
	Kind Kind
	Site string
}

// Granted reports whether a lasting yes, or the owner's yes to everything, makes a question needless.
func (g *Guard) Granted(kind Kind, site string) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return kind.IsApproval() && g.options.ApproveAll || slices.Contains(g.grants, Grant{kind, site})
}

// Approve reports whether something may be done, asking the person unless that is already granted.
func (g *Guard) Approve(ctx context.Context, q Question) bool { return g.Ask(ctx, q).Choice != No }

// Ask puts a question to the person, after any that is still open.
func (g *Guard) Ask(ctx context.Context, q Question) Answer {
	select {
	case g.asking <- struct{}{}:
		defer func() { <-g.asking }()
	case <-ctx.Done():
		return Answer{}
	}
	if g.Granted(q.Kind, q.Site) {
		return Answer{Choice: ThisRun}
	}
	if g.options.Ask == nil {
		return Answer{}
	}
	grant := Grant{q.Kind, q.Site}
	q.Text, q.Address, q.Element, q.Details = g.Mask(q.Text), g.Mask(q.Address), g.Mask(q.Element), slices.Clone(q.Details)
	for i, line := range q.Details {
		q.Details[i] = g.Mask(line)
	}
	answer := g.options.Ask(ctx, q)
	if ctx.Err() != nil {
		return Answer{}
	}
	if q.Kind.Lasts() && (answer.Choice == ThisRun || answer.Choice == Always) {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.grants = append(g.grants, grant)
	}
	return answer
}
