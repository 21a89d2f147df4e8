//go:build e2e

package e2e

import (
	"testing"

	"errand/internal/modeltest"
)

func TestAModelIsDownloadedAndTried(t *testing.T) {
	c := newComputer(t, modeltest.Always(modeltest.Done("I placed the order.")))
	rest := make(chan struct{})
	c.model.SetLibrary(map[string]modeltest.Download{
		"boaster": {Traits: modeltest.Traits{Vision: true}, Files: []int64{4e9}, Hold: rest},
	})

	w := c.open()
	w.click("Settings")
	w.see("Ollama is running", "Reads text only")
	w.fill("Another model", "boaster")
	w.press("Return")
	w.see("Downloading boaster", "of 4.0 GB")
	w.click("Cancel downloading boaster")
	w.see("You cancelled the download of boaster.", "with 1 model.")
	close(rest)
	w.click("Carry on downloading")
	w.see("boaster is downloaded.", "Can be shown pictures")

	w.click("Use boaster")
	w.see("In use")
	w.click("Try this model")
	w.see("boaster did not pass its trial.", "the shop received no order", "It said that it had succeeded.")
}
