package actions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"errand/core/cdp"
	"errand/core/dom"
	"errand/core/files"
	"errand/core/guard"
	"errand/core/problem"
	"errand/core/script"
)

const (
	// longestScript is what a person can still be expected to look through.
	longestScript = 10_000
	longestValue  = 20_000
)

var errScriptHangs = unconfirmed("The script did not finish in time.")

type evaluateArgs struct {
	Code string `json:"code"`
}

var evaluate = define(action[evaluateArgs]{
	Name:   script.Evaluate,
	Help:   "Run JavaScript in the page, as a last resort. Gives its last expression.",
	Traits: traits{Needs: func(e Equipment) bool { return e.Scripts }, EndsBatch: true},
	Check: func(a evaluateArgs) error {
		if strings.TrimSpace(a.Code) == "" || files.Length(a.Code) > longestScript {
			return fmt.Errorf(`it needs "code" of at most %d characters`, longestScript)
		}
		return nil
	},
	Label: func(_ script.Step, a evaluateArgs) string { return "Run the script " + dom.Quote(a.Code) },
	Run: func(ctx context.Context, t *turn, a evaluateArgs) error {
		doc, err := t.mayRun(ctx, a.Code)
		if err != nil {
			return err
		}
		if err := t.begin(ctx, doc, nil, dom.ToLook, false); err != nil {
			return err
		}
		if t.live { // A yes to the script is no yes to what it sends.
			t.env.touch(t.Tab, &gesture{label: "Run a script"})
		}
		limit := t.env.options.StepTimeout
		running, cancel := t.env.Within(ctx, limit, errScriptHangs)
		defer cancel()
		value, err := doc.Evaluate(running, a.Code)
		t.acted()
		mask := t.env.Guard().Mask
		switch thrown, threw := errors.AsType[cdp.Thrown](err); {
		case threw:
			return problem.New(CodeBadAction, "The script failed: "+shorten(mask(string(thrown)), longestText), "")
		case err != nil && running.Err() != nil:
			doc.Interrupt()
			return explain(running, err)
		case errors.Is(err, cdp.ErrGone):
			t.note("The page changed before the script gave a value.")
			return nil
		case err == nil:
			t.found("It gave:", shorten(mask(value), t.env.equipment.room(longestValue)))
		}
		return err
	},
})

// mayRun asks about a script, and returns the document that the person agreed to.
func (t *turn) mayRun(ctx context.Context, code string) (*cdp.Document, error) {
	if !t.env.equipment.Scripts {
		return nil, problem.New(guard.CodeRefused, "Scripts are switched off.", "")
	}
	page, err := t.snapshot(ctx)
	if err != nil {
		return nil, err
	}
	// A script could spell the value in a way that no mask knows.
	if page.Filled {
		return nil, problem.New(guard.CodeRefused, "A field on this page holds a password or code, so no script may run here.", "")
	}
	doc, address := t.Tab.Top(), t.Tab.State().URL
	site := cmp.Or(guard.SiteName(address), "a blank page")
	q := guard.Question{Kind: guard.Script, Site: guard.SiteName(address), Address: address, Details: strings.Split(code, "\n"),
		Text: fmt.Sprintf("Run this script on %s? It can read and do there whatever you can.", site)}
	if !t.env.approve(ctx, q, nil, nil) {
		return nil, problem.New(guard.CodeRefused, "The script was not approved.", approveNext)
	}
	if doc == nil || !doc.Live() {
		return nil, cdp.ErrGone
	}
	return doc, nil
}
