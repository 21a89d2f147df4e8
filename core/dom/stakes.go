package dom

import (
	"context"
	_ "embed"
	"regexp"

	"errand/core/cdp"
)

// ConfineScript runs in a page's own world, and takes away the ways to send that a gate cannot hold.
//
//go:embed confine.js
var ConfineScript string

// Stakes is what using an element would set off, as far as the page's markup tells.
type Stakes struct {
	Link       string `json:"link"`
	Submission *struct {
		Button string `json:"button"`
		Method string `json:"method"`
		Action string `json:"action"`
		Params string `json:"params"`
	} `json:"submission"`
	Fields []Entered `json:"fields"`
	// Beside names the buttons close to a field.
	Beside []string `json:"beside"`
	// Picture is what the picture on an element with no name shows, such as "delete".
	Picture string `json:"picture"`
}

// Entered is one field of a form.
type Entered struct {
	Label string `json:"label"`
	// Value is empty for a password.
	Value        string `json:"value"`
	Typed        bool   `json:"typed"`
	Secret       bool   `json:"secret"`
	Password     bool   `json:"password"`
	Autocomplete string `json:"autocomplete"`
}

// Stakes says what a click on the element, or Enter in it, would set off.
func (e *Element) Stakes(ctx context.Context, byEnter bool) (Stakes, error) {
	var stakes *Stakes
	if err := e.Document.Call(ctx, &stakes, "stakes", e.ID, byEnter); err != nil {
		return Stakes{}, err
	}
	if stakes == nil {
		return Stakes{}, cdp.ErrGone
	}
	return *stakes, nil
}

// Rewritten reports whether the element has gone, or it or its row now says something else.
func (e *Element) Rewritten(ctx context.Context) bool {
	rewritten := true
	return e.Document.Call(ctx, &rewritten, "isRewritten", e.ID) != nil || rewritten
}

var (
	challenge = regexp.MustCompile(`(?i)not a robot|(verify|confirm|prove) (that )?you(['’]re| are) (a )?human|are you (a )?(human|robot)|` +
		`(characters|letters|text) (you see|shown|below|above|in the (image|picture))|captcha`)
	// badge is how a check that asks nothing of people announces itself.
	badge = regexp.MustCompile(`(?i)(frame "\w*captcha":\s*)?(this \w+ is )?protected by\s+\w*captcha`)
)

// Challenged reports whether the tab shows a test that only a person may pass.
func Challenged(ctx context.Context, tab *cdp.Tab) (bool, error) {
	description, err := View(ctx, tab, Sight{})
	if err != nil {
		return false, unlessGone(err)
	}
	text, _ := description.Fit(0)
	return challenge.MatchString(badge.ReplaceAllString(text, "")), nil
}
