package dom

import (
	"context"
	"regexp"

	"errand/core/cdp"
)

// cookieAnswers are the ways out of a cookie notice, best first: decline where one can.
var cookieAnswers = []*regexp.Regexp{
	regexp.MustCompile(`\b(reject|decline|deny|refuse|disagree|ablehnen|refuser|rechazar|rifiuta|weigeren|no,? thanks|do not (accept|agree|consent))\b|without (accepting|agreeing)|sans accepter|\b(only|nur)\b.*\b(necessary|essential|required|notwendig\w*)|\b(necessary|essential|required)\b.*\b(only|cookies)\b`),
	regexp.MustCompile(`^(close|dismiss|schließen|fermer|cerrar|[x×✕✖])( |$)`),
	regexp.MustCompile(`^(ok|okay|got it|i understand|understood|continue|fine|that's (ok|fine))$`),
	regexp.MustCompile(`\b(accept|agree|allow|akzeptieren|zustimmen|accepter|aceptar|accetta|accepteren)\b`),
}

// costsMoney keeps Errand off "Reject and subscribe".
var costsMoney = regexp.MustCompile(`\b(subscribe|pay|buy|abonn\w*)\b|\p{Sc}`)

// CookieAnswer returns the best button of a cookie notice that the tab shows, or nil.
func CookieAnswer(ctx context.Context, tab *cdp.Tab) (*Element, error) {
	var buttons []Element
	for _, doc := range tab.Documents() {
		var found []Facts
		if err := doc.Call(ctx, &found, "cookieButtons"); unlessGone(err) != nil {
			return nil, err
		}
		for _, facts := range found {
			buttons = append(buttons, Element{Document: doc, Facts: facts})
		}
	}
	for _, answer := range cookieAnswers {
		for i, button := range buttons {
			if name := fold(button.Name); answer.MatchString(name) && !costsMoney.MatchString(name) {
				return &buttons[i], nil
			}
		}
	}
	return nil, nil
}
