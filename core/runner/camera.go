package runner

import (
	"context"
	"time"

	"errand/core/actions"
)

const (
	// picturePause keeps pictures to a few a second, since Chrome draws them with time that steps could use.
	picturePause = 400 * time.Millisecond
	pictureLimit = 5 * time.Second
	// hurriedLimit is for a run that was told to stop, whose page may be frozen.
	hurriedLimit = 700 * time.Millisecond
)

// camera takes a run's pictures beside its steps, one at a time. A picture that fails is only missing.
type camera struct {
	env     *actions.Env
	journal *journal
	wanted  chan struct{}
	waiting chan struct{}
	cancel  context.CancelFunc
	closed  chan struct{}
}

func startCamera(ctx context.Context, env *actions.Env, journal *journal) *camera {
	c := &camera{env: env, journal: journal, wanted: make(chan struct{}, 1), waiting: make(chan struct{}), closed: make(chan struct{})}
	ctx, c.cancel = context.WithCancel(ctx)
	go func() {
		defer close(c.closed)
		var due <-chan time.Time
		for {
			select {
			case <-ctx.Done():
				return
			case <-c.wanted:
				if due == nil {
					due = time.After(picturePause)
				}
			case <-c.waiting:
				due = nil
			case <-due:
				due = nil
				c.take(ctx, c.journal.lastFinishedStep(), pictureLimit)
			}
		}
	}()
	return c
}

// want asks for a picture soon, and never waits. Requests that come close together share one.
func (c *camera) want() {
	select {
	case c.wanted <- struct{}{}:
	default:
	}
}

// wait returns when no picture is being taken or is due.
func (c *camera) wait() {
	select {
	case <-c.wanted:
	default:
	}
	select {
	case c.waiting <- struct{}{}:
	case <-c.closed:
	}
}

// finish takes the picture of how the run ended.
func (c *camera) finish(hurried bool) {
	c.cancel()
	<-c.closed
	limit := pictureLimit
	if hurried {
		limit = hurriedLimit
	}
	c.take(context.Background(), c.journal.stepCount()-1, limit)
}

func (c *camera) take(ctx context.Context, step int, limit time.Duration) {
	if step < 0 {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	if jpeg, err := c.env.Picture(ctx); err == nil && jpeg != nil {
		c.journal.addPicture(step, jpeg)
	}
}
