package cdp

import "github.com/chromedp/cdproto"

// gate holds a group's requests until they have been judged.
type gate struct{}

// enable must be called for each session of the group before its scripts run.
func (*gate) enable(session) []*reply { return nil }

// handle applies a Fetch event.
func (*gate) handle(*Tab, session, *cdproto.Message) {}
