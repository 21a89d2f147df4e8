// Package problem holds the error that Errand shows to people: what went wrong, and what to do next.
package problem

import "errors"

// Codes that more than one package raises or branches on. Others are declared where they are raised.
const (
	BadInput      = "bad_input" // the command line exits with 2
	BrowserClosed = "browser_closed"
	NeedsYou      = "needs_you"
	Unexpected    = "unexpected"
)

// Problem is an error that anyone can read.
type Problem struct {
	Code string `json:"code"` // stable; the window picks a button from it
	What string `json:"what"`
	Next string `json:"next"`
	Err  error  `json:"-"` // shown only under Details
}

// New returns a Problem made of two plain sentences.
func New(code, what, next string) *Problem {
	return &Problem{Code: code, What: what, Next: next}
}

// Because returns a copy of p that carries its technical cause.
func (p *Problem) Because(err error) *Problem {
	withCause := *p
	withCause.Err = err
	return &withCause
}

func (p *Problem) Error() string {
	if p.Next == "" {
		return p.What
	}
	return p.What + " " + p.Next
}

func (p *Problem) Unwrap() error { return p.Err }

// From returns the Problem inside err, or a general one that wraps it.
func From(err error) *Problem {
	if p, ok := errors.AsType[*Problem](err); ok {
		return p
	}
	return New(Unexpected, "Something went wrong that Errand did not expect.", "Try again.").Because(err)
}

// Is reports whether err is a Problem with this code.
func Is(err error, code string) bool {
	p, ok := errors.AsType[*Problem](err)
	return ok && p.Code == code
}
