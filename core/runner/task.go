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
	options, err := r.taskOptions(j, request)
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
		if err == nil && r.config.AskAboutCloud && !j.browser.guest() {
			err = j.askAboutCloud(ctx, model)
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
		if draft := j.stage.env.Automation(nameFrom(j.guard.Mask(task))); draft != nil {
			j.journal.setDraft(draft)
			j.offerPasswords(draft)
		}
		return nil
	}
	return r.add(j, Run{Kind: KindTask, Title: task, Model: choice.Provider + ":" + choice.Name})
}

func (r *Runner) taskOptions(j *job, request TaskRequest) (options agent.Options, err error) {
	options = agent.DefaultOptions()
	options.OnStep, options.Person = j.reportAction, j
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
		if options.Values, err = r.admit(j, request.Initial, request.Values); err != nil {
			return options, err
		}
	} else if len(request.Values) > 0 {
		return options, badInput("--var gives a value to an automation, but this task opens with none.", "Add --initial-actions, or leave it out.")
	}
	for _, written := range request.Secrets {
		if err := r.addSecret(j, written); err != nil {
			return options, err
		}
	}
	return options, nil
}

// addSecret reads NAME@SITE. Its errors never quote it, in case the value was written there by mistake.
func (r *Runner) addSecret(j *job, written string) error {
	name, site, _ := strings.Cut(written, "@")
	names := script.Names(script.Placeholder(name))
	if parsed, err := guard.ParseSite(site); err != nil || strings.HasSuffix(parsed.String(), "*") || len(names) != 1 || names[0] != name {
		return badInput("--secret takes a name and a site, like password@shop.example.",
			"The value goes in the vault or the environment, as ERRAND_SECRET_PASSWORD does for that one.")
	}
	switch value := secretFromEnvironment(name); {
	case value != "":
		j.guard.AddSecret(guard.Secret{Name: name, Value: value, Site: site})
		return nil
	case r.kept(script.Variable{Name: name, Site: site, Secret: true}):
		address, _ := guard.Address(site) // A pattern names no one site.
		j.guard.Name(address)
		if j.hasValue(script.Variable{Name: name, Site: site}) {
			return nil
		}
		return j.lockedVault
	}
	return badInput(fmt.Sprintf("The secret “%s” has no value.", name), "Keep it in the vault, or set "+guard.SecretVariable(name)+".")
}

// askAboutCloud asks before the pages of a signed-in browser are sent to another computer.
func (j *job) askAboutCloud(ctx context.Context, model llm.Model) error {
	info, err := model.Describe(ctx)
	if err != nil || info.Remote == "" {
		return err
	}
	if !j.guard.Approve(ctx, guard.Question{Kind: guard.Cloud, Site: info.Remote,
		Text: fmt.Sprintf("This model runs at %s. It will be sent the text and pictures of pages where you are signed in. Go ahead?", info.Remote)}) {
		return problem.New(guard.CodeRefused, "Nothing was sent to "+info.Remote+".", "Choose a model on this computer, or the guest browser.")
	}
	return nil
}

// reportAction notes one of a model's actions. The first of each reply brings the thought and the page.
func (j *job) reportAction(report agent.StepReport) {
	j.report(report.StepReport)
	if report.Thought != "" {
		j.journal.updateStep(j.position, func(step *Step) { step.Thought = report.Thought })
	}
	if report.Page != nil {
		j.journal.addPage(j.position, report.Page.Text)
		if report.Status != StatusRunning {
			j.camera.need(j.position)
		}
	}
}
