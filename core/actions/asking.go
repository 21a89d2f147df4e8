package actions

import (
	"context"
	"sync"
	"time"

	"errand/core/guard"
)

// waiting keeps track of the time that a run spends on the person, which no time limit counts.
type waiting struct {
	mu sync.Mutex
	// open counts the questions that are out, since began. idle is closed when the last has been answered.
	open         int
	began, ended time.Time
	idle         chan struct{}
	total        time.Duration
}

// ForPerson runs something that waits for the person.
func (e *Env) ForPerson(wait func()) {
	w := &e.waiting
	w.mu.Lock()
	if w.open++; w.open == 1 {
		w.began, w.idle = time.Now(), make(chan struct{})
	}
	w.mu.Unlock()
	defer func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		if w.open--; w.open == 0 {
			w.ended = time.Now()
			w.total += w.ended.Sub(w.began)
			close(w.idle)
		}
	}()
	wait()
}

func (e *Env) ask(ctx context.Context, q guard.Question) (answer guard.Answer) {
	e.ForPerson(func() { answer = e.Guard().Ask(ctx, q) })
	return answer
}

// state returns all the time spent waiting, and the last moment of it: now, while a question is open.
func (w *waiting) state() (total time.Duration, last time.Time) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.open > 0 {
		return w.total + time.Since(w.began), time.Now()
	}
	return w.total, w.ended
}

func (w *waiting) isOpen() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.open > 0
}

// settle waits until no question is open.
func (w *waiting) settle(ctx context.Context) error {
	w.mu.Lock()
	idle := w.idle
	w.mu.Unlock()
	if idle != nil {
		select {
		case <-idle:
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}

// Within returns a context that ends with cause after limit, not counting the time spent waiting for the person.
func (e *Env) Within(ctx context.Context, limit time.Duration, cause error) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	began := time.Now()
	before, _ := e.waiting.state()
	go func() {
		for left := limit; left > 0; {
			select {
			case <-ctx.Done():
				return
			case <-time.After(max(left, 10*time.Millisecond)):
			}
			waited, _ := e.waiting.state()
			left = limit - time.Since(began) + waited - before
		}
		cancel(cause)
	}()
	return ctx, func() { cancel(nil) }
}
