//go:build e2e

package e2e

import (
	"errors"
	"testing"

	"errand/internal/modeltest"
)

// startTask picks the model on Home, types the task and presses Enter.
func (w *window) startTask(task string) {
	w.t.Helper()
	w.click("Choose a model")
	w.click(modeltest.Name)
	w.see("Model: " + modeltest.Name)
	w.fill("What should I do?", task)
	w.press("Return")
}

func TestATaskIsSavedAndReplaysWithNoModel(t *testing.T) {
	shop := newShop(t)
	watched := make(chan struct{})
	c := newComputer(t, func(p modeltest.Prompt) modeltest.Reply {
		if p.Shows("Thank you") {
			select {
			case <-watched:
			case <-t.Context().Done():
			}
		}
		return orderGear(p)
	})
	task := "Order a gear at " + shop.URL

	w := c.open()
	w.startTask(task)
	w.click("Allow once")
	// The model has not said "done" yet, so these steps are seen live.
	w.seeSteps("127.0.0.1", "Ada", "Place order")
	w.see("Thinking…")
	w.seePicture("The latest picture")
	close(watched)
	w.see("The gear is ordered. <b>Not bold.</b>")
	shop.requireOrders("name=Ada")
	w.quit()
	c.requireBrowserGone()

	c.model.SwitchOff()
	requests := len(c.model.Requests())
	w = c.open()
	w.click("History")
	w.click(task)
	w.see("The gear is ordered.", "Place order")
	w.click("4")
	w.seePicture("The page at step 4")
	w.click("Save as automation")
	w.see("Saved.")

	w.click("Automations")
	w.click("Run")
	w.see("Finished 3 steps.", "No model used")
	shop.requireOrders("name=Ada", "name=Ada")
	if got := len(c.model.Requests()) - requests; got != 0 {
		t.Errorf("saving and replaying sent the model %d requests", got)
	}

	w.click("Open automation")
	w.fill("Your name", "Grace")
	w.press("Return")
	w.see("Finished 3 steps.")
	shop.requireOrders("name=Ada", "name=Ada", "name=Grace")

	w.click("Open automation")
	w.click("Rename")
	w.fill("Name", "Weekly gear")
	w.press("Return")
	expect(w, "dialogs", "", 0)
	w.click("Delete")
	w.see("Delete this automation?", "“Weekly gear”")
	w.click("Delete")
	w.see("No automations yet")
}

func TestStopEndsATaskWhoseModelNeverAnswers(t *testing.T) {
	shop := newShop(t)
	c := newComputer(t, modeltest.Always(modeltest.Reply{Hang: true}))

	w := c.open()
	w.startTask("Order a gear at " + shop.URL)
	eventually(t, func() error {
		if c.model.Calls() == 0 {
			return errors.New("the model has not been asked")
		}
		return nil
	})
	w.click("Pause")
	w.see("Errand will wait once this step has ended.")
	w.click("Stop")
	w.see("You stopped this run.")
	shop.requireOrders()
	w.click("Edit and try again")
	expect(w, "value", "What should I do?", "Order a gear at "+shop.URL)

	w.click("History")
	w.click("Delete")
	w.see("Delete this run?")
	w.click("Delete")
	w.see("Nothing has run yet")
}

func TestTheExampleNeedsNoModel(t *testing.T) {
	c := newComputer(t, nil)
	c.model.SwitchOff()

	w := c.open()
	w.click("Try an example")
	w.see("Finished", "received order", "No model used")
	w.seePicture("The latest picture")
	if got := len(c.model.Requests()); got != 0 {
		t.Errorf("the example sent the model %d requests", got)
	}
}
