package runner

import (
	"context"
	"strings"
	"time"

	"errand/core/cdp"
	"errand/core/practice"
	"errand/core/problem"
	"errand/core/replay"
)

// demoPace slows the demo on a screen, where it would be over before anyone saw it.
const demoPace = 600 * time.Millisecond

// StartDemo queues a replay of the bundled automation on the practice shop. Unless Config names a browser it
// uses a guest, which works while the own profile is open elsewhere.
func (r *Runner) StartDemo() (Run, error) {
	j, err := r.newJob(BrowserUse{Browser: BrowserGuest}, nil)
	if err != nil {
		return Run{}, err
	}
	j.browser.headless = j.browser.headless || !cdp.HasDisplay()
	watched := j.browser.address == "" && !j.browser.headless

	var shop *practice.Shop
	j.prepare = func(context.Context) (err error) {
		if shop, err = practice.Start(); err == nil {
			j.cleanUp = shop.Close
		}
		return err
	}
	j.work = func(ctx context.Context) error {
		automation, err := shop.Automation()
		if err != nil {
			return err
		}
		err = j.replay(ctx, automation, nil, func(report replay.StepReport) {
			j.report(report)
			if watched && report.Status == StatusDone {
				select {
				case <-time.After(demoPace):
				case <-ctx.Done():
				}
			}
		})
		if err != nil {
			return err
		}
		orders := shop.Orders()
		if len(orders) == 0 {
			return problem.New(CodeUnfinished, "The practice shop received no order.", "Try the example again.")
		}
		received := strings.Join(each(orders, practice.Order.String), "; ")
		j.journal.update(func(run *Run) { run.Answer = "The shop's server received " + received + "." })
		return nil
	}
	return r.add(j, Run{Kind: KindDemo, Title: practice.Title})
}
