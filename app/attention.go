package app

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"errand/core/problem"
	"errand/core/runner"
)

// summonedEvent asks the frontend to show the run with this ID.
const summonedEvent = "summoned"

const needsYou = title + " needs you"

// call is a run's need of the person: an open question, or, with no question, its having stopped for them.
type call struct{ run, question int64 }

func (c call) id() string { return fmt.Sprintf("errand-%d-%d", c.run, c.question) }

func (c call) title() string {
	if c.question == 0 {
		return title
	}
	return needsYou
}

func callOf(run *runner.Run) call {
	switch {
	case run.Question != nil:
		return call{run.ID, run.Question.ID}
	case run.Finished() && run.Problem != nil && run.Problem.Code == problem.NeedsYou:
		return call{run: run.ID}
	}
	return call{}
}

// attention tells a person who is looking elsewhere that a run needs them. Its words are fixed: the system
// keeps notifications and shows them on a locked screen, so they hold nothing from a page or a task.
type attention struct {
	inFront atomic.Bool
	changed chan struct{}

	mu      sync.Mutex
	current call
}

func newAttention() *attention { return &attention{changed: make(chan struct{}, 1)} }

// note takes in a run's latest state. It does not wait for the desktop, which may be slow to answer.
func (a *attention) note(run *runner.Run) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if next := callOf(run); next != (call{}) || a.current.run == run.ID {
		a.current = next
	}
	a.wake()
}

func (a *attention) setInFront(inFront bool) {
	a.inFront.Store(inFront)
	a.wake()
}

func (a *attention) wake() {
	select {
	case a.changed <- struct{}{}:
	default:
	}
}

func (a *attention) latest() call {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.current
}

// serve keeps the title and the notification in step with the runs until ctx ends. A desktop may have no
// notifications, or refuse them; the title and the window itself still say it, so those errors are dropped.
func (a *attention) serve(ctx context.Context) {
	canNotify := runtime.InitializeNotifications(ctx) == nil
	runtime.OnNotificationResponse(ctx, func(runtime.NotificationResult) {
		runtime.WindowUnminimise(ctx)
		if run := a.latest().run; run != 0 {
			runtime.EventsEmit(ctx, summonedEvent, run)
		}
	})
	var shown, notified call
	for {
		select {
		case <-ctx.Done():
			return
		case <-a.changed:
		}
		next := a.latest()
		isNew := next != shown
		if shown = next; isNew {
			runtime.WindowSetTitle(ctx, next.title())
		}
		if notified != (call{}) && notified != next {
			_ = runtime.RemoveDeliveredNotification(ctx, notified.id())
			notified = call{}
		}
		// A question that came just as the person turned away still counts.
		if canNotify && next != notified && !a.inFront.Load() && (isNew || next.question != 0) {
			notify(ctx, next)
			notified = next
		}
	}
}

func notify(ctx context.Context, c call) {
	body := "A run is waiting for your answer."
	if c.question == 0 {
		body = "A run has stopped at something that only you can do."
	}
	if allowed, _ := runtime.RequestNotificationAuthorization(ctx); allowed {
		_ = runtime.SendNotification(ctx, runtime.NotificationOptions{ID: c.id(), Title: needsYou, Body: body})
	}
}
