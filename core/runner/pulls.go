package runner

import (
	"context"
	"slices"
	"sync"
	"time"

	"errand/core/llm"
	"errand/core/problem"
)

// pullNewsGap spaces out the events of a download, of which Ollama sends many a second.
const pullNewsGap = 200 * time.Millisecond

// Pull is the download of an Ollama model. It goes on beside runs, and is not stored.
type Pull struct {
	ID   int64  `json:"id"`
	Name string `json:"name"`
	// Status is running, done, cancelled, or stopped with a Problem.
	Status string `json:"status"`
	// Stage is preparing, downloading or checking.
	Stage string `json:"stage"`
	// Completed and Total are bytes, over all of the model's files. Total is 0 at first, and may grow.
	Completed int64    `json:"completed"`
	Total     int64    `json:"total"`
	Problem   *Problem `json:"problem,omitempty"`
}

type pulls struct {
	mu      sync.Mutex
	all     []*pull
	lastID  int64
	closed  bool
	workers sync.WaitGroup
}

type pull struct {
	Pull   // guarded by pulls.mu
	choice ModelChoice
	cancel context.CancelFunc
	ended  chan struct{}
}

// StartPull has Ollama download a model, or returns the download of it that is already going on.
func (r *Runner) StartPull(choice ModelChoice) (Pull, error) {
	choice, err := choice.checked()
	if err == nil {
		err = llm.CheckPull(choice.config())
	}
	if err != nil {
		return Pull{}, err
	}
	same := func(p *pull) bool { return p.choice.spec() == choice.spec() && p.choice.BaseURL == choice.BaseURL }

	r.pulls.mu.Lock()
	defer r.pulls.mu.Unlock()
	if r.pulls.closed {
		return Pull{}, problem.New(CodeTooLate, "Errand is closing.", "Open it again.")
	}
	if i := slices.IndexFunc(r.pulls.all, same); i >= 0 && r.pulls.all[i].Status == StatusRunning {
		return r.pulls.all[i].Pull, nil
	}
	r.pulls.lastID++
	ctx, cancel := context.WithCancel(context.Background())
	p := &pull{
		Pull:   Pull{ID: r.pulls.lastID, Name: choice.Name, Status: StatusRunning, Stage: llm.StagePreparing},
		choice: choice, cancel: cancel, ended: make(chan struct{}),
	}
	r.pulls.all = append(slices.DeleteFunc(r.pulls.all, same), p)
	r.pulls.workers.Go(func() { r.download(ctx, p) })
	return p.Pull, nil
}

func (r *Runner) download(ctx context.Context, p *pull) {
	defer close(p.ended)
	defer p.cancel()
	r.tell(Event{Type: EventPulls})
	var told time.Time
	err := llm.Pull(ctx, p.choice.config(), func(progress llm.Progress) {
		r.pulls.mu.Lock()
		news := progress.Stage != p.Stage || time.Since(told) >= pullNewsGap
		p.Stage, p.Completed, p.Total = progress.Stage, progress.Completed, progress.Total
		r.pulls.mu.Unlock()
		if news {
			told = time.Now()
			r.tell(Event{Type: EventPulls})
		}
	})

	r.pulls.mu.Lock()
	switch {
	case err == nil:
		p.Status, p.Completed = StatusDone, p.Total
	case ctx.Err() != nil:
		p.Status = StatusCancelled
	default:
		p.Status, p.Problem = StatusStopped, ProblemOf(err)
	}
	r.pulls.mu.Unlock()
	r.tell(Event{Type: EventPulls})
	if err == nil {
		r.tell(Event{Type: EventModels})
	}
}

// Pulls returns each model's latest download since Errand started, oldest first.
func (r *Runner) Pulls() []Pull {
	r.pulls.mu.Lock()
	defer r.pulls.mu.Unlock()
	return each(r.pulls.all, func(p *pull) Pull { return p.Pull })
}

// CancelPull stops a download, and returns at once. Ollama resumes it when the model is pulled again.
func (r *Runner) CancelPull(id int64) error {
	p, err := r.pulls.find(id)
	if err == nil {
		p.cancel()
	}
	return err
}

// WaitForPull returns a download once it has ended.
func (r *Runner) WaitForPull(ctx context.Context, id int64) (Pull, error) {
	p, err := r.pulls.find(id)
	if err != nil {
		return Pull{}, err
	}
	select {
	case <-p.ended:
		return p.Pull, nil
	case <-ctx.Done():
		return Pull{}, ctx.Err()
	}
}

func (ps *pulls) find(id int64) (*pull, error) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	if i := slices.IndexFunc(ps.all, func(p *pull) bool { return p.ID == id }); i >= 0 {
		return ps.all[i], nil
	}
	return nil, problem.New(CodeNotFound, "That download is no longer there.", "Start it again.")
}

func (ps *pulls) close() {
	ps.mu.Lock()
	ps.closed = true
	for _, p := range ps.all {
		p.cancel()
	}
	ps.mu.Unlock()
	ps.workers.Wait()
}
