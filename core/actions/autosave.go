package actions

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	"errand/core/cdp"
	"errand/core/dom"
	"errand/core/script"
)

// This file sees to it that a page which saves by itself, a little after a step, has saved before a run is done.

// saveWithinMS is the longest recorded delay of a request that counts as the page saving by itself.
const saveWithinMS = 2500

// debt is a save that followed a step when the step was made.
type debt struct {
	since time.Time
	saves []script.Request
}

// noteOwed keeps the newest step's debt. Older ones may never be paid, as a page merges saves that come close together.
func (w *watch) noteOwed() {
	target := w.step.Target
	if w.want == nil || target == nil || target.Page == nil || w.step.Part != "" || w.final {
		return
	}
	saves := slices.DeleteFunc(slices.Clone(w.want.Requests), func(r script.Request) bool {
		return !isWrite(r.Method) || r.Refused || r.AfterMS > saveWithinMS || !dom.SameSite(r.URL, target.Page.URL)
	})
	switch {
	case len(saves) == 0:
	case w.want.Navigates != "" || slices.ContainsFunc(saves, func(r script.Request) bool { return r.AfterMS == 0 }):
		w.env.owed = nil
	default:
		w.env.owed = &debt{since: w.Start, saves: saves}
	}
}

// paidBy reports whether a request is the owed save. Other values, or a new release, may send it to an
// address that no step recorded.
func (d *debt) paidBy(r cdp.Request, recorded map[string]bool) bool {
	key := signature(r.Method, r.URL)
	return slices.ContainsFunc(d.saves, func(save script.Request) bool {
		tidiesUp := save.Method == http.MethodDelete && len(d.saves) > 1
		return !tidiesUp && (signature(save.Method, save.URL) == key || !recorded[key] && isWork(r) && r.Method != http.MethodDelete)
	})
}

func (w *watch) savePending() *pending {
	since, owed, timeout := w.Start, w.env.owed, w.env.options.StepTimeout
	if owed != nil {
		since = owed.since
	}
	writes := slices.DeleteFunc(w.env.group.Since(since).Requests, func(r cdp.Request) bool { return !isWrite(r.Method) || isNoise(r) })
	if owed != nil {
		paid := slices.DeleteFunc(slices.Clone(writes), func(r cdp.Request) bool { return !owed.paidBy(r, w.env.recorded) || !answered(r) })
		if len(paid) == 0 {
			return &pending{unconfirmed("The page did not save by itself, as it did before."), timeout}
		}
		if last := paid[len(paid)-1]; refused(last) {
			return &pending{refusal(last), 0}
		}
	}
	// Closing the tab would cut off a save that is still on its way.
	if slices.ContainsFunc(writes, func(r cdp.Request) bool { return !answered(r) && time.Since(r.At) < readLimit && !repeats(r, writes) }) && w.idle < timeout {
		return &pending{limit: w.env.patience()}
	}
	return nil
}

// awaitSave holds back a step that leaves the page, which would lose a save that is still owed.
func (t *turn) awaitSave(ctx context.Context) error {
	leaves := t.want != nil && (t.want.Navigates != "" && !(&watch{turn: t}).wantsWrite() || t.step.Action == script.CloseTab)
	if !leaves {
		return nil
	}
	defer func() { t.Start = time.Now() }()
	return t.env.settleDebt(ctx)
}

func (e *Env) settleDebt(ctx context.Context) error {
	if e.owed == nil || e.lastActed == nil {
		return nil
	}
	defer func() { e.owed = nil }()
	for pause := newPause(e.group); ; {
		w := e.lastActed.watch(false)
		waiting := w.savePending()
		if waiting == nil {
			return nil
		}
		if w.idle > waiting.limit {
			return waiting.what
		}
		if err := pause.wait(ctx); err != nil {
			return err
		}
	}
}

// awaitUnknownSave gives a page that heard a model's last edit the time to save it, before the model finishes or leaves.
func (t *turn) awaitUnknownSave(ctx context.Context) error {
	edit := t.env.lastActed
	leaves := slices.Contains([]string{script.Done, script.Navigate, script.GoBack, script.CloseTab}, t.step.Action) && t.step.Params["success"] != false
	if !t.live || !leaves || edit == nil || !edit.live || !isFill(edit.step) || edit.step.Target.Hints.Wiring == script.WiredNowhere {
		return nil
	}
	for pause := newPause(t.env.group); ; {
		if err := t.env.waiting.settle(ctx); err != nil {
			return err
		}
		saves := slices.DeleteFunc(t.env.group.Since(edit.Start).Requests, func(r cdp.Request) bool { return !isWork(r) || !dom.SameSite(r.URL, r.PageURL) })
		if n := len(saves); n > 0 && answered(saves[n-1]) && refused(saves[n-1]) {
			return cmp.Or(t.takeSurprise(), t.env.Unapproved(), error(refusal(saves[n-1])))
		} else if n > 0 && answered(saves[n-1]) && saves[n-1].At.After(edit.Acted) || (n == 0 || answered(saves[n-1])) && time.Since(edit.Acted) > saveWithinMS*time.Millisecond {
			return nil
		}
		if err := pause.wait(ctx); err != nil {
			return err
		}
	}
}
