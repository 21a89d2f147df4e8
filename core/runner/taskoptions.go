package runner

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"errand/core/actions"
	"errand/core/agent"
	"errand/core/guard"
	"errand/core/script"
)

// settingOption begins the names of the settings that hold an option for every task.
const settingOption = "option."

// savable are the options that Settings can hold. None of them can hold a secret or a path.
var savable = []string{
	"use_judge", "use_vision", "flash_mode", "enable_planning", "demo_mode", "allow_scripts", "max_steps", "max_cost", "llm_timeout",
	"extend_system_message", "fallback_llm", "judge_llm", "page_extraction_llm",
}

// taskOptions are the agent's options, and those that need more than an agent has.
type taskOptions struct {
	agent.Options
	// These name models, as PROVIDER:NAME.
	model, extraction, judge, compaction, fallback string
	allow, block                                   []string
	keepAlive                                      bool
	historyPath                                    string
}

func (r *Runner) setters(o *taskOptions) map[string]agent.Setter {
	model := func(into *string) agent.Setter {
		return func(value string) string {
			if _, err := r.chooseModel(value); err != nil || value == "" {
				return "Name a model as PROVIDER:NAME."
			}
			*into = value
			return ""
		}
	}
	setters := o.Setters()
	maps.Copy(setters, map[string]agent.Setter{
		"llm": model(&o.model), "page_extraction_llm": model(&o.extraction), "judge_llm": model(&o.judge),
		"compaction_llm": model(&o.compaction), "fallback_llm": model(&o.fallback),
		"allowed_domains": agent.List(&o.allow),
		"prohibited_domains": func(value string) string {
			var more []string
			advice := agent.List(&more)(value)
			o.block = append(o.block, more...)
			return advice
		},
		"keep_alive": agent.Flag(&o.keepAlive), "save_history_path": agent.Text(&o.historyPath),
	})
	return setters
}

// TaskOptions returns the options that Settings holds for every task, by name.
func (r *Runner) TaskOptions() (map[string]string, error) {
	stored, err := r.store.Settings()
	options := map[string]string{}
	for _, name := range savable {
		if value := stored[settingOption+name]; value != "" {
			options[name] = value
		}
	}
	return options, err
}

// SaveTaskOptions changes the options that it names. An empty value brings the default back.
func (r *Runner) SaveTaskOptions(options map[string]string) error {
	settings := map[string]string{}
	for name, value := range options {
		if !slices.Contains(savable, name) || len(value) > maxTaskLength {
			return badInput(fmt.Sprintf("The option %.40q cannot be kept in Settings, or its value is too long.", name), "Give it with a task instead.")
		}
		if value != "" {
			if err := agent.Apply(r.setters(&taskOptions{}), name, value); err != nil {
				return err
			}
		}
		settings[settingOption+name] = value
	}
	return r.announce(EventSettings, r.store.SetSettings(settings))
}

// taskOptions reads a request's options over those in Settings, and tells the job's guard what they bring.
func (r *Runner) taskOptions(j *job, request TaskRequest) (*taskOptions, error) {
	o := &taskOptions{Options: agent.DefaultOptions(), model: request.Model}
	o.OnStep, o.Person, o.AvailableFiles = j.reportAction, j, slices.Clone(request.Files)
	saved, err := r.TaskOptions()
	if err != nil {
		return nil, err
	}
	var written []string
	for name, value := range saved {
		written = append(written, name+"="+value)
	}
	o.State = request.earlier
	setters := r.setters(o)
	for _, option := range append(written, request.Options...) {
		name, value, found := strings.Cut(option, "=")
		if !found {
			return nil, badInput(fmt.Sprintf("The option “%.40s” has no value.", option), "Write it as NAME=VALUE.")
		}
		if err := agent.Apply(setters, name, value); err != nil {
			return nil, err
		}
	}
	if err := j.guard.Narrow(o.allow, o.block); err != nil {
		return nil, err
	}
	if o.Initial = request.Initial; o.Initial != nil {
		o.Values, err = r.admit(j, request.Initial, request.Values)
		if err = cmp.Or(err, actions.CheckScripts(o.Initial, o.AllowScripts)); err != nil {
			return nil, err
		}
	} else if len(request.Values) > 0 {
		return nil, badInput("--var gives a value to an automation, but this task opens with none.", "Add --initial-actions, or leave it out.")
	}
	for _, written := range request.Secrets {
		if err := r.addSecret(j, written); err != nil {
			return nil, err
		}
	}
	return o, agent.Admit(j.guard, request.Task, o.Options)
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
