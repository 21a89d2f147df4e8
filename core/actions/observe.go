package actions

import (
	"context"
	"errors"
	"strconv"

	"errand/core/cdp"
	"errand/core/dom"
)

// Observation is what a model is shown of the browser, with secrets masked.
type Observation struct {
	URL, Title string
	// Text is one numbered control a line, amid the text around it. Indexes are those numbers.
	Text    string
	Indexes []int
	Tabs    []TabInfo

	description *dom.Description
}

// TabInfo is one of the run's tabs.
type TabInfo struct {
	ID, URL, Title string
	Active         bool
}

// Fit returns Text cut down to maxChars by dropping what is furthest from the viewport, and its numbers.
func (o *Observation) Fit(maxChars int) (text string, indexes []int) {
	if o.description == nil || len(o.Text) <= maxChars {
		return o.Text, o.Indexes
	}
	return o.description.Fit(max(maxChars, 1))
}

// Observe describes the current page.
func (e *Env) Observe(ctx context.Context) (*Observation, error) {
	e.attend()
	ctx, cancel := context.WithTimeoutCause(ctx, e.patience(), errFrozen)
	defer cancel()
	for pause := newPause(e.group); ; {
		o, err := e.observe(ctx)
		if errors.Is(err, cdp.ErrGone) {
			if err = pause.wait(ctx); err == nil {
				continue
			}
		}
		return o, explain(ctx, err)
	}
}

func (e *Env) observe(ctx context.Context) (*Observation, error) {
	tab, err := e.currentTab()
	if err != nil {
		return nil, err
	}
	mask := e.Guard().Mask
	description, err := dom.View(ctx, tab, mask)
	if err != nil {
		return nil, err
	}
	o := &Observation{URL: description.URL, Title: description.Title, description: description}
	o.Text, o.Indexes = description.Fit(0)
	for _, each := range e.group.Tabs() {
		info := TabInfo{ID: strconv.Itoa(each.Number), URL: mask(each.State().URL), Title: o.Title, Active: each == tab}
		if each != tab {
			title, _ := each.Title(ctx) // A tab that has just closed has none.
			info.Title = mask(title)
		}
		o.Tabs = append(o.Tabs, info)
	}
	return o, nil
}

// Picture returns a JPEG of the current tab, or nil when the page spells out a secret.
func (e *Env) Picture(ctx context.Context) ([]byte, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, pictureLimit, errFrozen)
	defer cancel()
	tab := e.Tab()
	// The page is read on both sides of the picture, since steps go on meanwhile.
	if shown, err := e.showsSecret(ctx, tab); shown || err != nil {
		return nil, explain(ctx, err)
	}
	picture, err := tab.Picture(ctx)
	if err != nil {
		return nil, explain(ctx, err)
	}
	if shown, err := e.showsSecret(ctx, tab); shown || err != nil {
		return nil, explain(ctx, err)
	}
	return picture, nil
}

func (e *Env) showsSecret(ctx context.Context, tab *cdp.Tab) (bool, error) {
	if len(e.Guard().Secrets()) == 0 {
		return false, nil
	}
	text, err := dom.Legible(ctx, tab)
	return e.Guard().Mask(text) != text, err
}
