package runner

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"errand/core/agent"
	"errand/core/guard"
	"errand/core/llm"
	"errand/core/problem"
	"errand/core/script"
)

const maxTaskLength = 20_000

// StartTask queues a task for a model.
func (r *Runner) StartTask(request TaskRequest) (Run, error) {
	task := strings.TrimSpace(request.Task)
	if task == "" {
		return Run{}, badInput("The task is empty.", "Say in a sentence what Errand should do.")
	}
	if utf8.RuneCountInString(task) > maxTaskLength {
		return Run{}, badInput(fmt.Sprintf("The task is longer than the limit of %d characters.", maxTaskLength), "Shorten it.")
	}
	j, err := r.newJob(request.Use, nil)
	if err != nil {
		return Run{}, err
	}
	options, err := j.taskOptions(request)
	if err != nil {
		return Run{}, err
	}
	choice, err := r.chooseModel(request.Model)
	if err != nil {
		return Run{}, err
	}

	var model llm.Model
	j.prepare = func(ctx context.Context) error {
		config, err := r.modelConfig(ctx, choice)
		if err == nil {
			model, err = llm.New(config)
		}
		return err
	}
	j.work = func(ctx context.Context) error {
		result, err := agent.Run(ctx, j.stage.env, model, task, options)
		j.journal.update(func(run *Run) { run.Answer = result.Answer })
		if err != nil {
			return err
		}
		if !result.Success {
			return problem.New(CodeUnfinished, "The model says that it could not finish the task.",
				"Read its answer, then put the task another way or try a stronger model.")
		}
		j.journal.setDraft(j.stage.env.Automation(nameFrom(j.guard.Mask(task))))
		return nil
	}
	return r.add(j, Run{Kind: KindTask, Title: task, Model: choice.Provider + ":" + choice.Name})
}

func (j *job) taskOptions(request TaskRequest) (options agent.Options, err error) {
	options = agent.DefaultOptions()
	options.OnStep = j.reportAction
	for _, option := range request.Options {
		name, value, found := strings.Cut(option, "=")
		if !found {
			return options, badInput(fmt.Sprintf("The option “%s” has no value.", option), "Write it as NAME=VALUE.")
		}
		if err := options.Set(name, value); err != nil {
			return options, err
		}
	}
	if options.Initial = request.Initial; options.Initial != nil {
		if options.Values, err = j.admit(request.Initial, request.Values); err != nil {
			return options, err
		}
	} else if len(request.Values) > 0 {
		return options, badInput("--var gives a value to an automation, but this task opens with none.", "Add --initial-actions, or leave it out.")
	}
	for _, written := range request.Secrets {
		secret, err := parseSecret(written)
		if err != nil {
			return options, err
		}
		j.guard.AddSecret(secret)
	}
	return options, nil
}

// parseSecret reads NAME@SITE. Its errors never quote it, in case the value was written there by mistake.
func parseSecret(written string) (guard.Secret, error) {
	name, site, _ := strings.Cut(written, "@")
	names := script.Names(script.Placeholder(name))
	if _, err := guard.Address(site); err != nil || len(names) != 1 || names[0] != name {
		return guard.Secret{}, badInput("--secret takes a name and a site, like password@shop.example.",
			"The value goes in the environment, as ERRAND_SECRET_PASSWORD does for that one.")
	}
	value := secretFromEnvironment(name)
	if value == "" {
		return guard.Secret{}, badInput(fmt.Sprintf("The secret “%s” has no value.", name), "Set "+guard.SecretVariable(name)+".")
	}
	return guard.Secret{Name: name, Value: value, Site: site}, nil
}

// reportAction notes one of a model's actions. The first of each reply brings the thought and the page.
func (j *job) reportAction(report agent.StepReport) {
	j.report(report.StepReport)
	if report.Thought != "" {
		j.journal.updateStep(report.Index, func(step *Step) { step.Thought = report.Thought })
	}
	if report.Page != nil {
		j.journal.addPage(report.Index, report.Page.Text)
		if report.Status != StatusRunning {
			j.camera.need(report.Index)
		}
	}
}
