package dom

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"errand/core/cdp"
	"errand/core/script"
)

// settledAfterMS is how long a page must have stopped changing before a match that is not exact may act.
const settledAfterMS = 250

// Reason is why a target cannot be used yet.
type Reason string

// The reasons that an Obstacle gives.
const (
	Loading   Reason = "loading"
	Missing   Reason = "missing"
	Ambiguous Reason = "ambiguous"
	WrongPage Reason = "wrong_page"
	SignIn    Reason = "sign_in"
	Gone      Reason = "gone"
	Hidden    Reason = "hidden"
	Disabled  Reason = "disabled"
	Covered   Reason = "covered"
	Moving    Reason = "moving"
)

// Obstacle is what stands between a step and its target. Looking again may clear it.
type Obstacle struct {
	Reason Reason
	// Saw is what was there instead, in plain words.
	Saw string
	// Settled says that the page has stopped changing.
	Settled bool
	// Element is the target itself, when it is there but hidden.
	Element *Element
}

func (o *Obstacle) Error() string { return string(o.Reason) + ": " + o.Saw }

// Match is a target found again.
type Match struct {
	Element
	// Exact is false when something about it has changed. Such a match may act only once Settled.
	Exact   bool
	Settled bool
}

// Search says what to look for.
type Search struct {
	Target *script.Target
	// Cookies says that the target is in a cookie notice. No other target ever is.
	Cookies bool
	// OtherValues says that variables differ from the recording, and so may addresses and headings.
	OtherValues bool
	// Linked is where a link of the site's own last led, with no redirect. That is the right page, whatever it is now called.
	Linked string
	// AfterClick says that the step before clicked something other than a field, so the page put the focus where it is.
	AfterClick bool
}

// Find looks once for a target in a tab. Its error is an *Obstacle unless the browser failed.
func Find(ctx context.Context, tab *cdp.Tab, search Search) (*Match, error) {
	docs, err := documentsFor(ctx, tab, search.Target)
	if err != nil {
		return nil, err
	}
	var match *Match
	if top := tab.Top(); len(docs) == 0 && top != nil {
		err = missingFrame(ctx, top, search.Target)
	} else {
		t := search.Target
		quick := slices.Contains(fields, t.Kind) && t.Name != "" && !t.Hints.Guessed
		if match, err = findIn(ctx, docs, search, quick); quick && (err != nil || !match.Exact) {
			match, err = findIn(ctx, docs, search, false)
		}
	}
	if o, ok := errors.AsType[*Obstacle](err); ok && o.Reason == Missing && o.Settled {
		if moved := findMoved(ctx, tab, search); moved != nil {
			return moved, nil
		}
	}
	if err == nil && match.Exact || err != nil && !errors.As(err, new(*Obstacle)) {
		return match, err
	}
	// Looking into closed shadow roots costs a walk of the page, so an exact match is not kept waiting for it.
	again := false
	for _, doc := range docs {
		opened, err := OpenRoots(ctx, doc)
		if unlessGone(err) != nil {
			return nil, err
		}
		again = again || opened
	}
	if again {
		return findIn(ctx, docs, search, false)
	}
	return match, err
}

// findMoved looks for a target that has moved from the page into a frame, or out of one. Any advert may have
// a button of the same name, so its field name or the text around it must have moved with it.
func findMoved(ctx context.Context, tab *cdp.Tab, search Search) *Match {
	t := *search.Target
	var docs []*cdp.Document
	for _, doc := range tab.Documents() {
		if _, visible, err := framesOf(ctx, doc, false); err == nil && visible && (doc.Parent == nil) != (len(t.Frames) == 0) {
			docs = append(docs, doc)
		}
	}
	if t.Page != nil {
		t.Page = &script.Page{Passwords: t.Page.Passwords}
	}
	search.Target = &t
	match, _ := findIn(ctx, docs, search, false)
	if match == nil || !match.Exact || t.Hints.Type == "password" {
		return nil
	}
	nearby := t.Hints.Nearby
	handWritten := t.Hints.Tag == ""
	if !handWritten && (t.Hints.Field == "" || t.Hints.Field != match.Hints.Field) && (len(nearby) == 0 || 2*match.sharesNearby(nearby) < len(nearby)) {
		return nil
	}
	match.Exact = false
	return match
}

func missingFrame(ctx context.Context, top *cdp.Document, t *script.Target) error {
	page, err := ReadPage(ctx, top)
	if unlessGone(err) != nil {
		return err
	}
	if page.Passwords > 0 && t.Page != nil && t.Page.Passwords == 0 {
		return &Obstacle{Reason: SignIn, Saw: Quote(page.Heading), Settled: page.settled()}
	}
	return &Obstacle{Reason: Missing, Saw: "the part of the page that held it is not there", Settled: page.settled()}
}

func (p PageFacts) settled() bool {
	return p.Ready == "complete" && p.QuietMS >= settledAfterMS || p.QuietMS >= 8*settledAfterMS
}

// findIn looks in some documents. A quick look leaves out what could at best be a near match.
func findIn(ctx context.Context, docs []*cdp.Document, search Search, quick bool) (*Match, error) {
	t := search.Target
	q, known := queryFor(t), knownWords(t)
	q.Quick = quick
	var shown, hidden []candidate
	var elsewhere *Obstacle
	settled, overflow, read := true, false, false
	for _, doc := range docs {
		var sighting Sighting
		if err := doc.Call(ctx, &sighting, "search", q); unlessGone(err) != nil {
			return nil, err
		} else if err != nil || sighting.Page.Ready == "loading" || doc.Leaving() {
			return nil, &Obstacle{Reason: Loading}
		}
		settled, overflow = settled && sighting.Page.settled(), overflow || sighting.Overflow
		wrong, whole := wrongPage(search, sighting.Page)
		if elsewhere = cmp.Or(wrong, elsewhere); whole {
			continue
		}
		read = true
		for _, facts := range sighting.Candidates {
			if wrong != nil && facts.WithPassword {
				continue
			}
			if c := judge(search, Element{Document: doc, Page: sighting.Page, Facts: facts}, known); facts.Hidden {
				hidden = append(hidden, c)
			} else {
				shown = append(shown, c)
			}
		}
	}
	chosen, tied := choose(t, shown)
	if chosen != nil && belongsToAnother(t, chosen, shown) {
		chosen = nil
	}
	concealed, _ := choose(t, hidden)
	switch {
	// What is exactly the target but hidden outranks a look-alike that shows.
	case chosen != nil && (!overflow || t.Nth > 0 && t.Of == 0) && (concealed == nil || concealed.grade >= chosen.grade || chosen.grade != near):
		return &Match{Element: chosen.Element, Exact: chosen.grade == exact, Settled: settled}, nil
	case len(tied) > 0 || chosen != nil && overflow:
		return nil, &Obstacle{Reason: Ambiguous, Saw: sawTied(t, tied), Settled: settled}
	case concealed != nil && concealed.grade != near:
		return nil, &Obstacle{Reason: Hidden, Settled: settled, Element: &concealed.Element}
	case elsewhere != nil && (!read || elsewhere.Reason == SignIn):
		elsewhere.Settled = settled
		return nil, elsewhere
	case !read:
		return nil, &Obstacle{Reason: Loading}
	}
	return nil, &Obstacle{Reason: Missing, Saw: sawInstead(t, shown), Settled: settled}
}

// wrongPage tells when a document is not the one that held the target. A sign-in box on the right page
// rules out only its own fields; whole says that all of the page is another.
func wrongPage(search Search, now PageFacts) (wrong *Obstacle, whole bool) {
	was := search.Target.Page
	if was == nil || search.Cookies {
		return nil, false
	}
	moved := strings.HasPrefix(was.URL, "http") && !SamePlace(was.URL, now.URL)
	retitled := !Similar(was.Heading, now.Heading)
	section := func(address string) string { return strings.Join(strings.SplitN(Route(address)+"/", "/", 3)[:2], "/") }
	switch {
	case now.Passwords > 0 && was.Passwords == 0:
		return &Obstacle{Reason: SignIn, Saw: Quote(now.Heading)}, moved && retitled
	case moved && retitled && !SamePlace(search.Linked, now.URL) && !(search.OtherValues && section(was.URL) == section(now.URL)):
		return &Obstacle{Reason: WrongPage, Saw: Quote(now.Heading)}, true
	}
	return nil, false
}
