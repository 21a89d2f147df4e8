package agent

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"errand/core/problem"
	"errand/core/replay"
	"errand/core/script"
)

// Options tune a run. Start from DefaultOptions.
type Options struct {
	// MaxSteps is how often the model is asked. On the last step it can only finish.
	MaxSteps int
	// MaxActionsPerStep is how many actions of one reply are done; the rest are dropped.
	MaxActionsPerStep int
	// MaxFailures is how many steps in a row may achieve nothing.
	MaxFailures int
	// FinalResponseAfterFailure lets the model say how far it got once MaxFailures is reached.
	FinalResponseAfterFailure bool
	// UseVision sends a picture of the page with each step, to a model that can see.
	UseVision bool
	// UseThinking asks the model to reason before it acts.
	UseThinking bool
	// FlashMode asks only for memory and actions.
	FlashMode bool
	// DirectlyOpenURL opens the task's address, if it has exactly one, without asking the model.
	DirectlyOpenURL bool
	// LLMTimeout bounds one reply. 0 chooses by where the model runs.
	LLMTimeout time.Duration
	// StepTimeout bounds looking, asking and acting together. 0 is 90 seconds more than the reply's limit.
	StepTimeout time.Duration
	// ExtendSystemMessage is added to the instructions; OverrideSystemMessage replaces them.
	ExtendSystemMessage, OverrideSystemMessage string
	// MaxClickableElementsLength caps the page description, in characters.
	MaxClickableElementsLength int

	// Initial is replayed, whole, before the model is asked, with Values for its variables.
	Initial *script.Automation
	Values  map[string]string
	// OnStep hears of each action twice, on Run's goroutine: as "running", then with its outcome.
	OnStep func(StepReport)
	// Person may pause the run or take it over, and the model may call them. When nil, nobody comes.
	Person replay.Person
}

// DefaultOptions returns the options of a run that sets none.
func DefaultOptions() Options {
	return Options{
		MaxSteps:                   100,
		MaxActionsPerStep:          5,
		MaxFailures:                5,
		FinalResponseAfterFailure:  true,
		UseVision:                  true,
		UseThinking:                true,
		DirectlyOpenURL:            true,
		MaxClickableElementsLength: 40000,
	}
}

// Set applies one --option NAME=VALUE. After an error the options are unchanged.
func (o *Options) Set(name, value string) error {
	setters := map[string]setter{
		"max_steps":                     number(&o.MaxSteps, 1),
		"max_actions_per_step":          number(&o.MaxActionsPerStep, 1),
		"max_failures":                  number(&o.MaxFailures, 1),
		"max_clickable_elements_length": number(&o.MaxClickableElementsLength, minPageChars),
		"final_response_after_failure":  flag(&o.FinalResponseAfterFailure),
		"use_vision":                    flag(&o.UseVision),
		"use_thinking":                  flag(&o.UseThinking),
		"flash_mode":                    flag(&o.FlashMode),
		"directly_open_url":             flag(&o.DirectlyOpenURL),
		"llm_timeout":                   duration(&o.LLMTimeout),
		"step_timeout":                  duration(&o.StepTimeout),
		"extend_system_message":         text(&o.ExtendSystemMessage),
		"override_system_message":       text(&o.OverrideSystemMessage),
		"use_judge":                     noJudge,
	}
	set, known := setters[name]
	if !known {
		return problem.New(problem.BadInput, fmt.Sprintf("There is no option called %q.", name),
			"The options are "+strings.Join(slices.Sorted(maps.Keys(setters)), ", ")+".")
	}
	if advice := set(value); advice != "" {
		return problem.New(problem.BadInput, fmt.Sprintf("The option %s cannot be %q.", name, value), advice)
	}
	return nil
}

// A setter stores a value and returns "", or returns what to write instead.
type setter func(value string) (advice string)

func number(into *int, least int) setter {
	return func(value string) string {
		n, err := strconv.Atoi(value)
		if err != nil || n < least {
			return fmt.Sprintf("Give a whole number of at least %d.", least)
		}
		*into = n
		return ""
	}
}

func flag(into *bool) setter {
	return func(value string) string {
		on, err := strconv.ParseBool(value)
		if err != nil {
			return "Give true or false."
		}
		*into = on
		return ""
	}
}

func duration(into *time.Duration) setter {
	return func(value string) string {
		if _, err := strconv.ParseFloat(value, 64); err == nil {
			value += "s"
		}
		d, err := time.ParseDuration(value)
		if err != nil || d <= 0 || d > 24*time.Hour {
			return "Give a number of seconds, or a time such as 2m, of up to a day."
		}
		*into = d
		return ""
	}
}

func text(into *string) setter {
	return func(value string) string {
		*into = value
		return ""
	}
}

func noJudge(value string) string {
	var on bool
	if advice := flag(&on)(value); advice != "" || !on {
		return advice
	}
	return "A judge is not available in this version of Errand. Leave the option out, or give false."
}
