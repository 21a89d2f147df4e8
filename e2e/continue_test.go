//go:build e2e

package e2e

import (
	"testing"

	"errand/internal/modeltest"
)

func TestAStoppedReplayContinues(t *testing.T) {
	shop := newShop(t)
	c := newComputer(t, modeltest.InOrder(
		orderGear,
		func(p modeltest.Prompt) modeltest.Reply { return modeltest.Act(p.Click("Receipt")) },
		orderGear,
	))
	w := c.open()
	w.startTask("Order a gear at " + shop.URL)
	w.click("Allow once")
	w.click("Save as automation")
	w.see("Saved.", "receipt.txt")
	shop.asleep.Store(true)

	replayUntilItStops := func() {
		w.click("Open automation")
		w.click("Run")
		w.see("Stopped at step 3", "Place order", "Could not finish")
		w.seePicture("The page at step 3")
	}

	replayUntilItStops()
	shop.requireOrders("name=Ada")
	c.clickInShop("The till is asleep.")
	w.click("Try this step again")
	w.see("Finished 4 steps.", "receipt")
	shop.requireOrders("name=Ada", "name=Ada")

	replayUntilItStops()
	c.clickInShop("The till is asleep.")
	c.clickInShop("Place order")
	shop.requireOrders("name=Ada", "name=Ada", "name=Ada")
	w.click("I did this step, continue")
	w.see("Finished 4 steps.", "receipt")
	shop.requireOrders("name=Ada", "name=Ada", "name=Ada")
	if got := shop.receipts.Load(); got != 3 {
		t.Errorf("the shop sent %d receipts, not one for each of the 3 runs", got)
	}
}
