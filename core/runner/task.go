package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"errand/core/agent"
	"errand/core/guard"
	"errand/core/llm"
	"errand/core/problem"
	"errand/core/script"
)

const maxTaskLength = 20_000

// StartTask queues a task for a model. A follow-up to a task whose page is still open goes on in that same run.
func (r *Runner) StartTask(request TaskRequest) (Run, error) {
	task := strings.TrimSpace(request.Task)
	if utf8.RuneCountInString(task) > maxTaskLength {
		return Run{}, badInput(fmt.Sprintf("The task is longer than the limit of %d characters.", maxTaskLength), "Shorten it.")
	}
	if run, held, err := r.followUp(request, task); held {
		return run, err
	}
	terms := r.termsOf(request)
	earlier, err := r.inherit(&request)
	if err != nil {
		return Run{}, err
	}
	request.earlier = earlier
	j, err := r.newJobWithVault(request.Use, nil)
	if err != nil {
		return Run{}, err
	}
	options, err := r.taskOptions(j, request)
	if err != nil {
		return Run{}, err
	}
	title := task
	if s := options.State; task == "" && (s == nil || s.Succeeded) {
		return Run{}, errEmptyTask
	} else if task == "" {
		title = s.Tasks[len(s.Tasks)-1]
	}
	choice, err := r.chooseModel(options.model)
	if err != nil {
		return Run{}, err
	}

	var model llm.Model
	j.keepAlive, j.terms = options.keepAlive, terms
	j.prepare = func(ctx context.Context) (err error) {
		model, err = r.connectModels(ctx, j, choice, options)
		return err
	}
	j.work = func(ctx context.Context) (err error) {
		if j.agent == nil {
			if options.State == nil {
				options.Workspace = cmp.Or(options.Workspace, filepath.Join(r.config.DataDir, "files", fmt.Sprint(j.id)))
			}
			j.journal.change(func(s *state) { s.setup = r.setupOf(j, request) })
			if j.agent, err = agent.New(j.stage.env, model, task, options.Options); err != nil {
				return err
			}
		}
		err = j.runAgent(ctx, task != "")
		if options.historyPath != "" {
			err = cmp.Or(err, j.agent.History().Save(options.historyPath))
		}
		return err
	}
	return r.add(j, Run{Kind: KindTask, Title: title, Model: choice.Provider + ":" + choice.Name})
}

var errEmptyTask = badInput("The task is empty.", "Say in a sentence what Errand should do.")

// connectModels returns the task's model, and puts its helpers in the options.
func (r *Runner) connectModels(ctx context.Context, j *job, choice ModelChoice, o *taskOptions) (llm.Model, error) {
	connect := func(choice ModelChoice) (llm.Model, error) {
		config, err := r.modelConfig(ctx, choice)
		if err != nil {
			return nil, err
		}
		model, err := llm.New(config)
		if err == nil && r.config.AskAboutCloud && !j.browser.guest() {
			model = &consented{Model: model, job: j}
		}
		return model, err
	}
	for into, spec := range map[*llm.Model]string{&o.ExtractionModel: o.extraction, &o.JudgeModel: o.judge, &o.CompactionModel: o.compaction, &o.FallbackModel: o.fallback} {
		if spec == "" {
			continue
		}
		choice, err := r.chooseModel(spec)
		if err == nil {
			*into, err = connect(choice)
		}
		if err != nil {
			return nil, err
		}
	}
	return connect(choice)
}

// consented is a model that is sent no signed-in page on another computer without the person's leave. An agent
// describes each model before it first uses it.
type consented struct {
	llm.Model
	job *job
}

func (c *consented) Describe(ctx context.Context) (llm.Info, error) {
	info, err := c.Model.Describe(ctx)
	if err != nil || info.Remote == "" {
		return info, err
	}
	c.job.stage.env.ForPerson(func() {
		if !c.job.guard.Approve(ctx, guard.Question{Kind: guard.Cloud, Site: info.Remote,
			Text: fmt.Sprintf("This model runs at %s. It will be sent the text and pictures of pages where you are signed in. Go ahead?", info.Remote)}) {
			err = problem.New(problem.NeedsYou, "Nothing was sent to "+info.Remote+".", "Choose a model on this computer, or the guest browser.")
		}
	})
	return info, err
}

// runAgent works on the agent's task, and notes how that went. whole is false for a task that was resumed, whose
// steps are only its second half.
func (j *job) runAgent(ctx context.Context, whole bool) error {
	result, err := j.agent.Run(ctx)
	j.noteWork()
	j.journal.update(func(run *Run) {
		run.Answer, run.Work.Files = result.Answer, result.Files
		if v := result.Verdict; v != nil && v.Verdict && result.Success {
			run.Work.Confirmation = cmp.Or(v.Reasoning, "The check agreed.")
		}
	})
	if err != nil {
		return err
	}
	if !result.Success {
		return problem.New(CodeUnfinished, "The model says that it could not finish the task.",
			"Read its answer, then put the task another way or try a stronger model.")
	}
	j.draftTask(whole)
	if v := result.Verdict; v != nil && !v.Verdict {
		return problem.New(CodeNotConfirmed, strings.TrimSpace("Not confirmed: the model says that it has finished, but the check disagrees. "+v.FailureReason),
			"Look at the site before you rely on the answer.").Because(errors.New(v.Reasoning))
	}
	return nil
}

// draftTask keeps the task's steps for saving, unless a replay of them would only seem to do it.
func (j *job) draftTask(whole bool) {
	var names []string
	j.journal.update(func(run *Run) {
		names = []string{run.Title}
		for _, step := range run.Steps {
			if step.Action == ActionFollowUp {
				names = append(names, step.Label)
			}
			whole = whole && (step.Status != StatusDone || step.Action != script.WriteFile && step.Action != script.ReplaceFile)
		}
	})
	draft := j.stage.env.Automation(nameFrom(j.guard.Mask(strings.Join(names, ", then "))))
	if draft != nil {
		j.offerPasswords(draft)
	}
	if !whole {
		draft = nil
	}
	j.journal.setDraft(draft)
}

// noteWork keeps what the agent would need to go on, and what it has used.
func (j *job) noteWork() {
	saved, used := j.agent.State(), j.agent.Usage()
	downloads := j.stage.env.ModelDownloads()
	j.journal.change(func(s *state) {
		s.setup.Downloads = downloads
		s.agent, s.run.Work.Calls, s.run.Work.Tokens, s.run.Work.Cost = saved, used.Calls, used.Input+used.Output, used.Cost
		s.run.Work.Plan = each(saved.Plan, func(item agent.PlanItem) PlanItem { return PlanItem(item) })
	})
}

// reportAction notes one of a model's actions. The first of each reply brings the thought and the page.
func (j *job) reportAction(report agent.StepReport) {
	j.report(report.StepReport)
	if report.Thought != "" {
		j.journal.updateStep(j.position, func(step *Step) { step.Thought = report.Thought })
	}
	if report.Page != nil {
		j.journal.addPage(j.position, report.Page.Text)
	}
	if report.Picture != nil && report.Status != StatusRunning {
		j.journal.addPicture(j.position, report.Picture)
	}
	if j.agent != nil {
		j.noteWork()
	}
	// Should Errand die during one of these, whoever resumes the task must know that it may have happened.
	if report.Status == StatusRunning && report.Action != script.Input && report.Action != script.Scroll {
		j.journal.flush()
	}
}
