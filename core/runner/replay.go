package runner

import (
	"cmp"
	"context"
	"maps"
	"os"
	"strconv"
	"strings"

	"errand/core/actions"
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
	j, err := r.newJobWithVault(request.Use, files)
	if err != nil {
		return Run{}, err
	}
	values, err := r.admit(j, automation, request.Values)
	if err != nil {
		return Run{}, err
	}
	saved, err := r.TaskOptions()
	scripts, _ := strconv.ParseBool(saved["allow_scripts"]) // Unset, it is off.
	scripts = scripts || request.AllowScripts
	if err = cmp.Or(err, actions.CheckScripts(automation, scripts)); err != nil {
		return Run{}, err
	}
	j.stepTimeout = request.StepTimeout
	j.work = func(ctx context.Context) error {
		if err := j.stage.env.Equip(actions.Equipment{Scripts: scripts}); err != nil {
			return err
		}
		return j.replay(ctx, automation, values, j.report)
	}
	return r.add(j, Run{Kind: KindReplay, Title: cmp.Or(automation.Name, "Unnamed automation"), AutomationID: request.AutomationID})
}

// admit completes and checks an automation's values, and tells the guard its secrets before anything is stored.
// What the vault holds stays with the guard, bound to the site that it was kept for.
func (r *Runner) admit(j *job, automation *script.Automation, given map[string]string) (map[string]string, error) {
	values, available := map[string]string{}, map[string]string{}
	maps.Copy(values, given)
	locked := false
	for _, v := range automation.Variables {
		if !v.Secret {
			continue
		}
		delete(values, v.Name)
		if value := cmp.Or(given[v.Name], secretFromEnvironment(v.Name)); value != "" {
			values[v.Name] = value
			j.guard.AddSecret(guard.Secret{Name: v.Name, Label: v.Label, Value: value, Site: v.Site, OneTime: v.OneTime})
		} else if kept := r.kept(v); kept && j.hasValue(v) {
			available[v.Name] = "kept"
		} else {
			locked = locked || kept
		}
	}
	maps.Copy(available, values)
	err := replay.CheckValues(automation, available)
	if err != nil && locked {
		err = j.lockedVault
	}
	return values, err
}

// hasValue reports whether the vault gave a secret's value. One spoilt entry does not lock the others.
func (j *job) hasValue(v script.Variable) bool {
	address, _ := guard.Address(v.Site) // With no site there is nothing to ask.
	_, err := j.guard.Reveal(v.Name, address)
	return j.lockedVault == nil || err == nil
}

func secretFromEnvironment(name string) string { return os.Getenv(guard.SecretVariable(name)) }

func (j *job) replay(ctx context.Context, automation *script.Automation, values map[string]string, onStep func(replay.StepReport)) error {
	report, err := replay.Run(ctx, j.stage.env, automation, replay.Options{Values: values, From: j.from, OnStep: onStep, Person: j})
	if err != nil && report.StoppedAt >= 0 {
		j.stoppedAt = report.StoppedAt
	}
	return err
}

// report notes a step, after those that the person did. It is on the step's path, so it never waits.
func (j *job) report(report replay.StepReport) {
	// A query may hold a token.
	address := j.stage.env.Address()
	if query := strings.IndexAny(address, "?#"); query >= 0 {
		address = address[:query]
	}
	if !j.begun {
		j.position = j.journal.stepCount()
	}
	j.begun = report.Status == StatusRunning
	j.journal.update(func(run *Run) { run.Unlisted = j.guard.Unlisted() })
	j.journal.updateStep(j.position, func(step *Step) {
		step.Action, step.Label, step.Status, step.Note = report.Action, report.Label, report.Status, report.Note
		step.Address, step.ElapsedMS, step.Problem = address, report.Elapsed.Milliseconds(), nil
		if report.Problem != nil {
			step.Problem = ProblemOf(report.Problem)
		}
	})
	if report.Status != StatusRunning && j.agent == nil { // An agent takes its own pictures.
		j.camera.want()
	}
}
