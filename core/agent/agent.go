// Package agent lets a model do a task: it shows the model the page, does the actions that the model
// chooses, and repeats until the model says that it is finished.
package agent

import (
	"context"
	"errors"

	"errand/core/actions"
	"errand/core/llm"
	"errand/core/replay"
)

const minPageChars = 500

// StatusFailed marks a step that went wrong and was handed back to the model.
const StatusFailed = "failed"

// Result is how a run ended.
type Result struct {
	// Success is the model's own word that the task is complete.
	Success bool
	// Answer is the model's last message, masked. A run that ends in an error may have one too.
	Answer string
	// Calls counts the requests to the model, and Usage their tokens.
	Calls int
	Usage llm.Usage
}

// StepReport tells of one action. Index counts from 0 through the whole run, initial actions included. A
// reply that could not be used is reported once, as failed, with no Action.
type StepReport struct {
	replay.StepReport
	// Thought is what the model meant to do, on the first action of each reply.
	Thought string
	// Page is what the model saw, on the first action of each reply.
	Page *actions.Observation
}

// Run does a task in env. The error is nil when the model finished, whether or not it claims success;
// otherwise it is a Problem, or ctx's error.
func Run(ctx context.Context, env *actions.Env, model llm.Model, task string, options Options) (Result, error) {
	return Result{}, errors.ErrUnsupported
}
