package runner

import (
	"context"
	"fmt"

	"errand/core/cdp"
	"errand/core/llm"
	"errand/core/problem"
)

// Doctor checks the data folder, the browser and a model: PROVIDER:NAME, or "" for the one in Settings.
func (r *Runner) Doctor(ctx context.Context, model string) []Check {
	browser, err := r.tryBrowser(ctx)
	return []Check{checked("data", r.config.DataDir, r.store.Check()), checked("browser", browser, err), r.tryModel(ctx, model)}
}

func checked(name, detail string, err error) Check {
	if err != nil {
		return Check{Name: name, Status: CheckFailed, Detail: detail, Problem: ProblemOf(err)}
	}
	return Check{Name: name, Status: CheckOK, Detail: detail}
}

// tryBrowser opens a tab and describes it. A launched browser is an unseen guest, which disturbs nothing,
// and the person's Chrome is not made to ask them.
func (r *Runner) tryBrowser(ctx context.Context) (detail string, err error) {
	choice, err := r.chooseBrowser(BrowserUse{})
	if err != nil {
		return "", err
	}
	chosen := choice.String()
	launched := choice.kind == BrowserOwn || choice.kind == BrowserGuest
	if launched {
		if choice.path, err = cdp.Find(choice.path); err != nil {
			return "", err
		}
		choice.kind, choice.headless = BrowserGuest, true
	} else if choice.kind == BrowserMine && r.browsers.mine.state().State != MineConnected {
		found, err := cdp.FindSwitch(ctx)
		if err != nil {
			return chosen, err
		}
		return fmt.Sprintf("Your %s is switched on, and will ask you to allow Errand", found.Name), nil
	}
	stage, err := r.openOutsideRun(ctx, choice)
	if err != nil {
		return choice.path, err
	}
	defer stage.close()
	detail = stage.name
	if launched {
		detail = fmt.Sprintf("%s: %s (%s)", chosen, choice.path, stage.browser.Version())
		if !cdp.HasDisplay() {
			detail += "; there is no screen, so runs need --headless"
		}
	}
	_, err = stage.env.Observe(ctx)
	return detail, err
}

func (r *Runner) tryModel(ctx context.Context, spec string) Check {
	choice, err := r.chooseModel(spec)
	if problem.Is(err, llm.CodeNoModel) {
		return Check{Name: "model", Status: CheckSkipped, Detail: "None is chosen. Recording and replay need none."}
	}
	if err != nil {
		return checked("model", "", err)
	}
	return checked("model", choice.Provider+":"+choice.Name, r.CheckModel(ctx, choice))
}

// The outcomes of a Check.
const (
	CheckOK      = "ok"
	CheckSkipped = "skipped" // nothing is set up, and nothing needs to be
	CheckFailed  = "failed"
)

// Check is one line of Doctor's report.
type Check struct {
	// Name is data, browser or model.
	Name    string   `json:"name"`
	Status  string   `json:"status"`
	Detail  string   `json:"detail"`
	Problem *Problem `json:"problem,omitempty"`
}
