package runner

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"errand/core/agent"
)

// This file lets a task go on from an earlier one.

// setup is how a task was started. It is stored beside the agent's state, so that a follow-up has the same limits.
type setup struct {
	Use     BrowserUse `json:"use"`
	Model   string     `json:"model"`
	Options []string   `json:"options"`
	Secrets []string   `json:"secrets"`
	Files   []string   `json:"files"`
	// Downloads are those that its model could use.
	Downloads []string `json:"downloads"`
	// Sensitive says that it had sensitive_data, which is not stored.
	Sensitive bool `json:"sensitive"`
}

// resumable is the stored form.
type resumable struct {
	State json.RawMessage `json:"state"`
	Setup setup           `json:"setup"`
}

func optionName(option string) string {
	name, _, _ := strings.Cut(option, "=")
	return name
}

func (r *Runner) setupOf(j *job, request TaskRequest) setup {
	s := setup{Model: request.Model, Secrets: request.Secrets, Files: slices.Concat(request.Files, r.config.AllowFiles)}
	if j.browser.address == "" {
		s.Use = BrowserUse{Browser: j.browser.kind, Profile: j.browser.profile.Name}
	}
	for name, sites := range map[string][]string{"allowed_domains": r.config.AllowSites, "prohibited_domains": r.config.BlockSites} {
		if list, _ := json.Marshal(sites); len(sites) > 0 { // Texts always encode.
			s.Options = append(s.Options, name+"="+string(list))
		}
	}
	for _, option := range request.Options {
		switch optionName(option) {
		case "sensitive_data":
			s.Sensitive = true
		case "injected_agent_state", "task_id", "save_history_path", "ground_truth", "available_file_paths":
		default:
			s.Options = append(s.Options, option)
		}
	}
	return s
}

// inherit returns the state of the run that a request follows up, if any, and fills in what the request leaves unsaid.
func (r *Runner) inherit(request *TaskRequest) (*agent.State, error) {
	request.Options = slices.DeleteFunc(slices.Clone(request.Options), func(option string) bool {
		id, err := strconv.ParseInt(strings.TrimPrefix(option, "injected_agent_state="), 10, 64)
		if err == nil && optionName(option) != option {
			request.After = id
		}
		return err == nil && optionName(option) != option
	})
	if request.After == 0 {
		return nil, nil
	}
	run, err := r.Run(request.After)
	if err != nil {
		return nil, err
	} else if !run.CanFollowUp {
		return nil, badInput(fmt.Sprintf("Run %d is not a task that has taken a step and ended.", run.ID), "Start a new task.")
	}
	data, err := r.store.State(run.ID)
	if err != nil {
		return nil, err
	}
	var earlier resumable
	_ = json.Unmarshal(data, &earlier) // ParseState refuses what is left of it.
	s := earlier.Setup
	if s.Sensitive && !slices.ContainsFunc(request.Options, func(option string) bool { return optionName(option) == "sensitive_data" }) {
		return nil, badInput(fmt.Sprintf("Run %d had sensitive_data, which is not stored. Without it, a page could show it to the model.", run.ID), "Give it again.")
	}
	if request.Use == (BrowserUse{}) && r.config.use() == (BrowserUse{}) {
		request.Use = s.Use
	}
	gone := func(path string) bool { _, err := os.Stat(path); return err != nil }
	request.Model, request.Files = cmp.Or(request.Model, s.Model), slices.Concat(slices.DeleteFunc(slices.Concat(s.Files, s.Downloads), gone), request.Files)
	request.Options, request.Secrets = slices.Concat(s.Options, request.Options), slices.Concat(s.Secrets, request.Secrets)
	return agent.ParseState(earlier.State)
}

// terms are what a follow-up must share with its task to go on in the same agent.
type terms struct {
	request  TaskRequest
	saved    map[string]string
	settings ModelChoice
}

func (r *Runner) termsOf(request TaskRequest) terms {
	saved, _ := r.TaskOptions() // Starting a task reports what cannot be read.
	settings, _ := r.Settings()
	return terms{TaskRequest{Use: request.Use, Model: request.Model, Options: request.Options, Secrets: request.Secrets}, saved, settings.Model}
}

func (t terms) admit(other terms) bool {
	asked := other.request
	return reflect.DeepEqual(t.saved, other.saved) && t.settings == other.settings &&
		cmp.Or(asked.Use, t.request.Use) == t.request.Use && cmp.Or(asked.Model, t.request.Model) == t.request.Model &&
		!slices.ContainsFunc(slices.Concat(asked.Options, asked.Secrets), func(each string) bool {
			return !slices.Contains(t.request.Options, each) && !slices.Contains(t.request.Secrets, each)
		})
}

// followUp gives a task that holds its page more to do or, with no task, lets it go on. It reports false when the
// page is gone or something else has changed, so that a new run is needed.
func (r *Runner) followUp(request TaskRequest, task string) (Run, bool, error) {
	var err error
	asked := r.termsOf(request)
	run, held := r.wake(request.After, func(j *job) bool {
		if j.agent == nil || request.Initial != nil || !j.terms.admit(asked) {
			return false
		}
		if task == "" && j.agent.State().Succeeded {
			err = errEmptyTask
		} else if err = r.store.DetachRun(j.id); err == nil && task != "" {
			err = j.agent.AddTask(task)
		}
		if err != nil {
			return false
		}
		j.guard.AllowFiles(request.Files)
		j.journal.change(func(s *state) {
			if last := len(s.run.Steps) - 1; last >= 0 && s.run.Answer != "" {
				s.run.Steps[last].Note = s.run.Answer
			}
			s.run.Answer, s.run.Work.Confirmation, s.run.Work.Files = "", "", nil
			s.setup.Files = slices.Concat(s.setup.Files, request.Files)
			if task != "" {
				s.run.Steps = append(s.run.Steps, Step{Index: len(s.run.Steps), Action: ActionFollowUp, Label: task, Status: StatusDone})
			}
		})
		return true
	})
	return run, held || err != nil, err
}
