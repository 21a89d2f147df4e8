package replay

import (
	"context"
	"time"

	"errand/core/actions"
	"errand/core/problem"
	"errand/core/script"
)

// mostTurns bounds the pages or months that are turned beyond those recorded.
const mostTurns = 36

// turnPage does a paging step unless what it leads to is already there. The last of a run of them goes on
// turning until that turns up, or there is nothing left to turn.
func turnPage(ctx context.Context, env *actions.Env, steps []script.Step, i int) (actions.Result, error) {
	goal := i + 1
	for goal < len(steps) && steps[goal].Part == script.PartPaging {
		goal++
	}
	if goal == len(steps) || steps[goal].Target == nil || steps[i].Target == nil {
		return env.Do(ctx, steps[i])
	}
	result := actions.Result{Skipped: true, Note: "There was no need to turn further."}
	for turns := 0; turns == 0 || goal == i+1 && turns <= mostTurns; turns++ {
		if there, err := settle(ctx, env, steps[goal]); there || err != nil {
			return result, err
		}
		if turns > 0 {
			if more, _, err := env.Present(ctx, steps[i]); !more || err != nil {
				return result, err
			}
		}
		turned, err := env.Do(ctx, steps[i])
		if turns > 0 && (problem.Is(err, actions.CodeNotFound) || problem.Is(err, actions.CodeUnconfirmed)) {
			break // The next step says what is missing.
		}
		if result = turned; err != nil {
			return result, err
		}
	}
	return result, nil
}

// settle reports whether a step's target is on the page, once that is certain.
func settle(ctx context.Context, env *actions.Env, step script.Step) (bool, error) {
	for deadline := time.Now().Add(env.StepTimeout() / 4); ; {
		present, settled, err := env.Present(ctx, step)
		if present || settled || err != nil || time.Now().After(deadline) {
			return present, err
		}
		if err := breathe(ctx); err != nil {
			return false, err
		}
	}
}

func breathe(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(30 * time.Millisecond):
		return nil
	}
}
