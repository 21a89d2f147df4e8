package runner

import (
	"context"
	"net/url"
	"slices"
	"sync/atomic"

	"errand/core/guard"
	"errand/core/problem"
	"errand/core/record"
	"errand/core/script"
)

// StartRecording queues a recording. It goes on until Stop, or until its tabs or the browser are closed.
func (r *Runner) StartRecording(request RecordRequest) (run Run, err error) {
	name := "Recording"
	if request.URL != "" {
		if request.URL, err = webAddress(request.URL); err != nil {
			return Run{}, err
		}
		if start, err := url.Parse(request.URL); err == nil && start.Host != "" {
			name += " on " + start.Host
		}
	}
	if request.Name != "" {
		if name, err = checkName(request.Name); err != nil {
			return Run{}, err
		}
	}
	j, err := r.newJobWithVault(request.Use, nil)
	if err != nil {
		return Run{}, err
	}
	j.work = func(ctx context.Context) error { return j.record(ctx, request.URL, name) }
	return r.add(j, Run{Kind: KindRecording, Title: name})
}

func (j *job) record(ctx context.Context, address, name string) error {
	var latest atomic.Pointer[[]string]
	changed := make(chan struct{}, 1)
	recorder, err := record.Start(ctx, j.stage.env, record.Options{URL: address, OnChange: func(labels []string) {
		latest.Store(&labels)
		select {
		case changed <- struct{}{}:
		default:
		}
	}})
	if err != nil {
		return err
	}
	_ = j.stage.env.Tab().Raise(ctx) // They can find the tab themselves.
	j.recorder.Store(recorder)
	j.journal.update(func(run *Run) { run.Listening = true })
	j.journal.flush()

	for open := true; open; {
		select {
		case <-changed:
			// In this order, a step that the person has seen is already safe.
			labels := *latest.Load()
			j.journal.setDraft(recorder.Snapshot(name))
			j.noteLabels(0, labels, "")
		case <-recorder.Ended():
			open = false
		case <-ctx.Done():
			open = false
		}
	}
	j.recorder.Store(nil)
	automation := recorder.Stop(name)
	j.journal.setDraft(automation)
	if automation == nil {
		j.noteLabels(0, nil, "")
		return problem.New(CodeUnfinished, "Nothing was recorded.", "Start again, and do the task in the tab that Errand opens.")
	}
	j.offerPasswords(automation)
	j.noteLabels(0, labelsOf(automation), "")
	for i, step := range automation.Steps {
		j.journal.updateStep(i, func(noted *Step) { noted.Action = step.Action })
	}
	return nil
}

// noteLabels makes what the person has done the run's steps from first on.
func (j *job) noteLabels(first int, labels []string, action string) {
	j.journal.update(func(run *Run) {
		run.Steps = slices.Clone(run.Steps[:first])
		for i, label := range labels {
			run.Steps = append(run.Steps, Step{Index: first + i, Action: action, Label: label, Status: StatusDone})
		}
	})
}

// offerPasswords notes the passwords in an automation of this run that the vault could keep.
func (j *job) offerPasswords(automation *script.Automation) {
	passwords := j.stage.env.Passwords(automation)
	if len(passwords) == 0 {
		return
	}
	j.passwords.Store(&passwords)
	j.journal.update(func(run *Run) {
		run.Passwords = each(passwords, func(s guard.Secret) TypedPassword { return TypedPassword{s.Name, s.Label, s.Site} })
	})
}

// Undo takes the last step out of a recording. It does not undo it on the page.
func (r *Runner) Undo(id int64) error { return r.control(id, (*record.Recorder).Undo, func(*Run) {}) }

func (r *Runner) control(id int64, do func(*record.Recorder), note func(*Run)) error {
	if j := r.job(id); j != nil {
		if recorder := j.recorder.Load(); recorder != nil {
			do(recorder)
			j.journal.update(note)
			j.journal.flush()
			return nil
		}
	}
	return problem.New(CodeTooLate, "Errand is not recording that now.", "Start a new recording.")
}
