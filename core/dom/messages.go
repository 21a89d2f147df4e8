package dom

import (
	"context"
	"regexp"
	"strings"

	"errand/core/cdp"
)

// Message is a notice, confirmation or error that a page showed.
type Message struct {
	Text    string `json:"text"`
	Marked  bool   `json:"marked"`
	Alert   bool   `json:"alert"`
	Flagged bool   `json:"flagged"`
	Colour  string `json:"colour"`
}

var (
	plainlyWrong = regexp.MustCompile(`^(error|fehler|erreur|errore|sorry|oops|invalid|unable to|could ?n[o']t|can ?not|can't|failed|access denied|something went wrong)\b|\b(failed|was (declined|rejected|refused)|could ?n[o']t be|(was|were) not (saved|sent)|try again)\b`)
	soundsWrong  = regexp.MustCompile(`\b(errors?|fail\w*|invalid|incorrect|wrong|denied|declined|rejected|refused|forbidden|unable|cannot|can't|couldn't|not|no longer|must|required|missing|expired|already|exceed\w*|too (many|long|short|large)|insufficient|unavailable|out of stock|sold out|locked|problem|please (correct|enter|fill|select|choose|check))\b`)
	soundsRight  = regexp.MustCompile(`\b(success\w*|saved|sent|done|thanks?|received|complete\w*|updated|created|added|deleted|removed|confirmed|accepted|placed|submitted|booked|finished|all set)\b`)
	noErrors     = regexp.MustCompile(`\b(no|0|without) (errors?|problems?|failed|failures?)\b`)
)

// IsError reports whether the message says that something went wrong.
func (m Message) IsError() bool {
	text := noErrors.ReplaceAllString(strict(m.Text), "")
	red := m.Colour == "red"
	switch {
	case !hasLetters(text), m.Colour == "green" && !plainlyWrong.MatchString(text):
		return false
	case plainlyWrong.MatchString(text):
		return true
	case soundsWrong.MatchString(text):
		return m.Marked && (m.Alert || m.Flagged || !soundsRight.MatchString(text) || notDone.MatchString(text)) || red
	}
	// In any language, a red sentence is bad news. A red price or word is only red.
	sentence := len(wordsOf(text)) >= 3 && !amountPattern.MatchString(text) || strings.HasSuffix(text, "。")
	return (m.Flagged || red && (m.Marked || sentence)) && !soundsRight.MatchString(text)
}

var notDone = regexp.MustCompile(`\b(not|already) (been )?\w+(ed|nt)\b`)

// Confirms reports whether the message says that something worked.
func (m Message) Confirms() bool {
	return !m.IsError() && (m.Colour == "green" || soundsRight.MatchString(strict(m.Text)))
}

var (
	happyAddress = regexp.MustCompile(`(?i)/[\w-]*(confirmed|confirmation|success|thanks?|thank-you|complete|receipt)\b`)
	unhappy      = regexp.MustCompile(`\b(sorry|closed|until|waiting|almost|before|verify|review|confirm your|one more)\b`)
)

// Confirms reports whether the page as a whole says that something worked.
func (p PageFacts) Confirms() bool {
	text := strict(p.Heading + ". " + p.Lede)
	if soundsWrong.MatchString(strict(p.Heading)) || plainlyWrong.MatchString(text) || notDone.MatchString(text) || unhappy.MatchString(text) {
		return false
	}
	return soundsRight.MatchString(text) || happyAddress.MatchString(Place(p.URL))
}

// Intent is what an action means for the fields that were filled before it.
type Intent string

// The intents of Begin.
const (
	ToFill   Intent = "fill"
	ToSubmit Intent = "submit"
	ToLook   Intent = "other"
)

// Beginning is how a document stood as an action began.
type Beginning struct {
	// Emptied names the just-filled fields that have lost their value.
	Emptied []string `json:"emptied"`
	// Messages appeared since the action before. Standing are all that the page marks as messages.
	Messages []Message `json:"messages"`
	Standing []string  `json:"standing"`
}

// Begin tells the page script that an action on an element (or, with id 0, on none) is about to happen.
// With press, a mouse press that would hit anything else is swallowed.
func Begin(ctx context.Context, doc *cdp.Document, id int, intent Intent, press bool) (b Beginning, err error) {
	err = doc.Call(ctx, &b, "begin", id, intent, press)
	return b, err
}

// The fates of a guarded press.
const (
	PressHit    = "hit"
	PressMissed = "missed" // the page saw none of it
	// PressInterrupted reached the page, but the click that it would have become did not.
	PressInterrupted = "interrupted"
)

// Aftermath is how a document stands after an action.
type Aftermath struct {
	Page    PageFacts `json:"page"`
	Press   string    `json:"press"`
	Changed bool      `json:"changed"`
	// Messages appeared since the last look. Standing are all that the page marks as messages, old or new.
	Messages []Message `json:"messages"`
	Standing []string  `json:"standing"`
}

// After lets the page finish what the action queued, and looks at it. That costs a frame.
func After(ctx context.Context, doc *cdp.Document) (a Aftermath, err error) {
	err = doc.Call(ctx, &a, "aftermath", true)
	return a, err
}

// Glance is After without the wait, for an action that no script of the page can have heard.
func Glance(ctx context.Context, doc *cdp.Document) (a Aftermath, err error) {
	err = doc.Call(ctx, &a, "aftermath", false)
	return a, err
}
