package cdp

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"
)

const (
	// glanceEvery is how often Errand notes which tabs the person has in front.
	glanceEvery = 200 * time.Millisecond
	// popUpLimit is how long a pop-up may take to come forward.
	popUpLimit = 2 * time.Second
)

// keepDrawing makes a tab in the background as quick as one in front: Chrome draws what is being filmed.
func (s session) keepDrawing() {
	send(s, page.StartScreencast, page.StartScreencastParams{Format: "jpeg", Quality: new(int64(1)), MaxWidth: 64, MaxHeight: 64, EveryNthFrame: 60})
}

func (s session) acknowledgeFrame(frame *page.ScreencastFrameAckParams) {
	send(s, page.ScreencastFrameAck, *frame)
}

// frontKeeper gives the person their tab back when a pop-up of the group's takes its place, which Chrome
// offers no way to prevent.
type frontKeeper struct {
	group  *Group
	popUps chan struct{}
	cancel context.CancelFunc
	ended  chan struct{}
}

func (g *Group) keepFront() {
	if !g.browser.quiet {
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	g.front = &frontKeeper{group: g, popUps: make(chan struct{}, 1), cancel: cancel, ended: make(chan struct{})}
	go g.front.run(ctx)
}

func (k *frontKeeper) stop() {
	if k != nil {
		k.cancel()
		<-k.ended
	}
}

// poppedUp is called before the pop-up comes forward. While Errand listens, it is the person who opened it.
func (g *Group) poppedUp() {
	if g.front != nil && g.onSignal == nil {
		select {
		case g.front.popUps <- struct{}{}:
		default:
		}
	}
}

func (k *frontKeeper) run(ctx context.Context) {
	defer close(k.ended)
	var theirs []target.ID
	for tick := time.Tick(glanceEvery); ; {
		now, err := k.inFront(ctx)
		if err == nil && len(k.popUps) == 0 {
			theirs = now
		}
		select {
		case <-k.popUps:
			k.giveBack(ctx, theirs)
		case <-tick:
		case <-k.group.Done():
			return
		case <-ctx.Done():
			return
		}
	}
}

// inFront lists the front tab of each window. A Chrome too old to say gives none.
func (k *frontKeeper) inFront(ctx context.Context) (ids []target.ID, err error) {
	tabs, err := k.group.browser.targets(ctx, "tab")
	for _, tab := range tabs {
		var strip struct {
			Active bool `json:"tabActive"`
		}
		if json.Unmarshal(tab.EmbedderData, &strip) == nil && strip.Active {
			ids = append(ids, tab.TargetID)
		}
	}
	return ids, err
}

// giveBack is not cut short by the run's end: closing a pop-up that is in front would show the wrong neighbour.
func (k *frontKeeper) giveBack(ctx context.Context, theirs []target.ID) {
	tabs := k.group.Tabs()
	if len(theirs) == 0 || len(tabs) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), popUpLimit)
	defer cancel()
	for isNew := func(id target.ID) bool { return !slices.Contains(theirs, id) }; ; time.Sleep(5 * time.Millisecond) {
		now, err := k.inFront(ctx)
		if err != nil {
			return
		}
		if slices.ContainsFunc(now, isNew) {
			break
		}
	}
	s := k.group.browser.session
	window := func(id target.ID) browser.WindowID {
		found, _ := send(s, browser.GetWindowForTarget, browser.GetWindowForTargetParams{TargetID: id}).get(ctx) // A closed tab has none.
		return found.WindowID
	}
	ours := window(tabs[0].target)
	if i := slices.IndexFunc(theirs, func(id target.ID) bool { return window(id) == ours }); i >= 0 {
		_ = send(s, target.ActivateTarget, target.ActivateTargetParams{TargetID: theirs[i]}).wait(ctx) // They may have closed it.
	}
}

// targets asks the browser, not the pages, so a sleeping tab neither wakes nor holds it up.
func (b *Browser) targets(ctx context.Context, kind string) ([]*target.Info, error) {
	result, err := send(b.session, target.GetTargets, target.GetTargetsParams{Filter: target.Filter{{Type: kind}}}).get(ctx)
	return result.TargetInfos, err
}
