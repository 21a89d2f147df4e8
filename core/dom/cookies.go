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

// notNow turns down an offer. Plain Close is not among them: it could wave away a warning.
var notNow = regexp.MustCompile(`^(no,? thanks?( you)?|not now|(maybe|remind me) later|skip (the )?tour)$`)

// NoticeAnswer returns the best button of a cookie notice that the tab shows or, with offers, the one that
// turns an offer down. It is nil when there is none.
func NoticeAnswer(ctx context.Context, tab *cdp.Tab, offers bool) (*Element, error) {
	var buttons []Element
	for _, doc := range tab.Documents() {
		var found []Facts
		if err := callAny(ctx, doc, &found, "noticeButtons"); err != nil {
			return nil, err
		}
		for _, facts := range found {
			buttons = append(buttons, Element{Document: doc, Facts: facts})
		}
	}
	for _, answer := range cookieAnswers {
		for i, button := range buttons {
			if name := fold(button.Name); button.Cookies && answer.MatchString(name) && !costsMoney.MatchString(name) {
				return &buttons[i], nil
			}
		}
	}
	for i, button := range buttons {
		if offers && notNow.MatchString(fold(button.Name)) {
			return &buttons[i], nil
		}
	}
	return nil, nil
}
