package runner

import (
	"cmp"
	"context"
	"maps"
	"os"
	"strings"

	"errand/core/guard"
	"errand/core/replay"
	"errand/core/script"
)

// StartReplay queues a replay, which uses no model.
func (r *Runner) StartReplay(request ReplayRequest) (Run, error) {
	automation, files := request.Script, []string(nil)
	if automation == nil {
		saved, loaded, err := r.load(request.AutomationID)
		if err != nil {
			return Run{}, err
		}
		automation, files = loaded, saved.Files
	} else {
		request.AutomationID = 0
	}
	for _, v := range automation.Variables {
		if path := request.Values[v.Name]; v.File && request.PickedFiles && path != "" {
			files = append(files, path)
		}
	}
	j, err := r.newJob(request.Use, files)
	if err != nil {
		return Run{}, err
	}
	values, err := j.admit(automation, request.Values)
	if err != nil {
		return Run{}, err
	}
	j.stepTimeout = request.StepTimeout
	j.work = func(ctx context.Context) error { return j.replay(ctx, automation, values, j.report) }
	return r.add(j, Run{Kind: KindReplay, Title: cmp.Or(automation.Name, "Unnamed automation"), AutomationID: request.AutomationID})
}

// admit completes and checks an automation's values, and tells the guard its secrets before anything is stored.
func (j *job) admit(automation *script.Automation, given map[string]string) (map[string]string, error) {
	values := map[string]string{}
	maps.Copy(values, given)
	for _, v := range automation.Variables {
		if !v.Secret {
			continue
		}
		delete(values, v.Name)
		if value := cmp.Or(given[v.Name], secretFromEnvironment(v.Name)); value != "" {
			values[v.Name] = value
			j.guard.AddSecret(guard.Secret{Name: v.Name, Value: value, Site: v.Site})
		}
	}
	return values, replay.CheckValues(automation, values)
}

func secretFromEnvironment(name string) string { return os.Getenv(guard.SecretVariable(name)) }

func (j *job) replay(ctx context.Context, automation *script.Automation, values map[string]string, onStep func(replay.StepReport)) error {
	report, err := replay.Run(ctx, j.stage.env, automation, replay.Options{Values: values, From: j.from, OnStep: onStep})
	if err != nil && report.StoppedAt >= 0 && report.StoppedAt < j.journal.stepCount() {
		j.stoppedAt = report.StoppedAt
	}
	return err
}

// report notes a step. It is on the step's path, so it never waits.
func (j *job) report(report replay.StepReport) {
	// A query may hold a token.
	address := j.stage.env.Address()
	if query := strings.IndexAny(address, "?#"); query >= 0 {
		address = address[:query]
	}
	j.journal.updateStep(report.Index, func(step *Step) {
		step.Action, step.Label, step.Status, step.Note = report.Action, report.Label, report.Status, report.Note
		step.Address, step.ElapsedMS, step.Problem = address, report.Elapsed.Milliseconds(), nil
		if report.Problem != nil {
			step.Problem = ProblemOf(report.Problem)
		}
	})
	if report.Status != StatusRunning {
		j.camera.want()
	}
}
