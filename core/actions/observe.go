package actions

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"errand/core/cdp"
	"errand/core/dom"
	"errand/core/guard"
	"errand/core/problem"
	"errand/core/script"
)

// Observation is what a model is shown of the browser, with secrets masked.
type Observation struct {
	URL, Title string
	// Text is one numbered control a line, amid the text around it. Indexes are those numbers.
	Text    string
	Indexes []int
	Tabs    []TabInfo
	// Notices tell of requests that were refused since the last step.
	Notices []string
	// Secrets are those given for the run, and those that the vault has for this page. They have no values.
	Secrets []guard.Secret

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

// Observe describes the current page for a model.
func (e *Env) Observe(ctx context.Context) (*Observation, error) {
	e.attend()
	if err := e.supervise(ctx); err != nil {
		return nil, err
	}
	e.leave()
	ctx, cancel := e.Within(ctx, e.patience(), errFrozen)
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
	// A page can come back from the browser's memory, or be left by a replay, with no request to judge.
	top := tab.Top()
	if err := e.mayVisit(ctx, tab.State().URL, "", nil); err != nil {
		return &Observation{Text: problem.From(err).What + " Go back, or open another address."}, ctx.Err()
	}
	e.arrive(tab)
	mask := e.Guard().Mask
	last := e.lastActed
	heard := last != nil && last.step.Action == script.Input && last.step.Target.Hints.Wiring == script.WiredItself
	description, err := dom.View(ctx, tab, dom.Sight{Heard: heard, Mask: mask, Withheld: e.withheld, Attributes: e.equipment.Attributes})
	if err != nil {
		return nil, err
	}
	if tab.Top() != top {
		return nil, cdp.ErrGone
	}
	o := &Observation{URL: description.URL, Title: description.Title, description: description, Notices: e.takeNotices()}
	o.Text, o.Indexes = description.Fit(0)
	o.Secrets = slices.DeleteFunc(e.Guard().Secrets(), func(s guard.Secret) bool {
		return s.Kept && !slices.ContainsFunc(tab.Documents(), func(doc *cdp.Document) bool { return s.Covers(doc.URL()) && !e.withheld(doc) })
	})
	for _, each := range e.group.Tabs() {
		info := TabInfo{ID: strconv.Itoa(each.Number), URL: mask(each.State().URL), Title: o.Title, Active: each == tab}
		if !e.isOpen(each.State().URL) {
			info.URL, info.Title = guard.SiteName(each.State().URL), ""
		} else if each != tab {
			title, _ := each.Title(ctx) // A tab that has just closed has none.
			info.Title = mask(title)
		}
		o.Tabs = append(o.Tabs, info)
	}
	return o, nil
}

// arrive masks what the vault holds for the sites that a tab shows.
func (e *Env) arrive(tab *cdp.Tab) {
	for _, doc := range tab.Documents() {
		e.Guard().Arrive(doc.URL())
	}
}
