package actions

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"errand/core/cdp"
	"errand/core/dom"
	"errand/core/problem"
	"errand/core/script"
)

// The codes of a step that stopped.
const (
	// CodeNotFound says that nothing was done: the target could not be found or reached.
	CodeNotFound = "not_found"
	// CodeSiteRefused says that the site answered the step with an error.
	CodeSiteRefused = "site_refused"
	// CodeUnconfirmed says that the step may or may not have taken effect.
	CodeUnconfirmed = "unconfirmed"
	// CodeSignIn says that the site wants a sign-in.
	CodeSignIn = "sign_in"
	// CodeCaptcha says that the site wants proof of a person.
	CodeCaptcha = "captcha"
)

const checkFirst = "Errand did not repeat the step. Check on the site whether it went through before you go on."

var (
	errFrozen    = problem.New("page_frozen", "The page has stopped responding.", checkFirst)
	errTabClosed = problem.New(problem.BrowserClosed, "The tab that Errand was working in was closed.", cdp.ErrClosed.Next)
	errCrashed   = problem.New(problem.BrowserClosed, "The browser tab crashed.", "Start again.")
)

func signInProblem(heading string) *problem.Problem {
	return problem.New(CodeSignIn, "The site is asking for a sign-in ("+heading+"), where it did not before.", "Sign in there, then continue from this step.")
}

// obstacleProblem says what was sought and what was found instead.
func obstacleProblem(target *script.Target, o *dom.Obstacle) *problem.Problem {
	sought := dom.Describe(target)
	what, next := "", "Do this step yourself and then continue, or record it again."
	switch o.Reason {
	case dom.SignIn:
		return signInProblem(o.Saw)
	case dom.Loading:
		what, next = "The page did not finish loading, so Errand could not look for "+sought+".", "Check the connection, then continue."
	case dom.WrongPage:
		what = fmt.Sprintf("Errand looked for %s on the page %s, but the browser is on %s.", sought, dom.Quote(target.Page.Heading), o.Saw)
	case dom.Ambiguous:
		what = fmt.Sprintf("Errand looked for %s and found %s, so it chose none.", sought, o.Saw)
	case dom.Hidden:
		what = fmt.Sprintf("Errand found %s, but it is hidden.", sought)
	case dom.Disabled:
		what, next = fmt.Sprintf("Errand found %s, but the page has it switched off.", sought), "See what the page still needs, then continue."
	case dom.Covered:
		what, next = fmt.Sprintf("Errand found %s, but something is covering it", sought), "Close that, then continue."
		if o.Saw != "" {
			what += ": " + dom.Quote(o.Saw)
		}
		what += "."
	case dom.Moving, dom.Gone:
		what = fmt.Sprintf("Errand found %s, but it kept moving or changing.", sought)
	case dom.Missing:
		what = fmt.Sprintf("Errand looked for %s, but %s.", sought, o.Saw)
	}
	return problem.New(CodeNotFound, what, next)
}

func pageSays(message string) *problem.Problem {
	return problem.New(CodeSiteRefused, "The page says: "+quoteLong(message), "Correct what it objects to, then continue or run again.")
}

func quoteLong(text string) string { return "“" + strings.Join(strings.Fields(text), " ") + "”" }

func refusal(r cdp.Request) *problem.Problem {
	if r.Failure != "" {
		return unreachable(r.URL, r.Failure)
	}
	what := fmt.Sprintf("The site refused the step: it answered %d (%s).", r.Status, cmp.Or(http.StatusText(r.Status), "an error"))
	if r.Status >= http.StatusInternalServerError && r.Method != http.MethodGet {
		return problem.New(CodeUnconfirmed, what, checkFirst)
	}
	return problem.New(CodeSiteRefused, what, "Look at the page to see why, then continue or run again.")
}

func unreachable(address, failure string) *problem.Problem {
	_, host, _ := strings.Cut(dom.Origin(address), "//")
	return problem.New("unreachable", "The browser could not reach "+host+".",
		"Check the address and the connection, then try again.").Because(fmt.Errorf("%s: %s", dom.Place(address), failure))
}

func unconfirmed(what string) *problem.Problem { return problem.New(CodeUnconfirmed, what, checkFirst) }
