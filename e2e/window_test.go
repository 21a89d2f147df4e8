//go:build e2e

package e2e

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
)

//go:embed controls.js
var controls string

// window is Errand's open window. Each method waits for what it needs, and fails the test without it.
type window struct {
	t *testing.T
	*display
	id        string
	process   *process
	inspector *inspector
}

// ask calls a function of controls.js.
func ask[T any](w *window, function, argument string) (result T, err error) {
	quoted, _ := json.Marshal(argument) // A string always encodes.
	err = w.inspector.evaluate(w.t.Context(), fmt.Sprintf("%s.%s(%s)", controls, function, quoted), &result)
	return result, err
}

func expect[T comparable](w *window, function, argument string, want T) {
	w.t.Helper()
	eventually(w.t, func() error {
		got, err := ask[T](w, function, argument)
		if err == nil && got != want {
			err = fmt.Errorf("%s(%q) is %v, not %v, in: %s", function, argument, got, want, w.text())
		}
		return err
	})
}

func (w *window) click(name string) {
	w.t.Helper()
	w.point(name)
	w.do("click", 1)
}

// point moves the pointer to a control and waits until the control, no longer moving, has felt it arrive.
func (w *window) point(name string) {
	w.t.Helper()
	type aim struct {
		X, Y    int
		Hovered bool
	}
	var last aim
	nudge := 0
	eventually(w.t, func() error {
		now, err := ask[aim](w, "aim", name)
		if err != nil {
			return err
		}
		if now.Hovered && now == last {
			return nil
		}
		// A pointer that is already there sends no event unless it moves.
		last, nudge = now, 1-nudge
		w.do("mousemove", "--window", w.id, now.X+nudge, now.Y)
		return fmt.Errorf("the pointer did not reach %q", name)
	})
}

func (w *window) fill(name, text string) {
	w.t.Helper()
	w.click(name)
	expect(w, "focused", name, true)
	w.press("ctrl+a")
	w.write(text)
	expect(w, "value", name, text)
}

func (w *window) text() string {
	w.t.Helper()
	shown, err := ask[string](w, "text", "")
	if err != nil {
		w.t.Fatal(err)
	}
	return shown
}

// see waits until the window shows all these texts at once.
func (w *window) see(texts ...string) {
	w.t.Helper()
	eventually(w.t, func() error {
		shown := w.text()
		for _, text := range texts {
			if !strings.Contains(shown, text) {
				return fmt.Errorf("the window does not show %q, only: %s", text, shown)
			}
		}
		return nil
	})
	w.takePicture()
}

// seeSteps waits until the window lists one step for each of these texts, in order, and no other.
func (w *window) seeSteps(texts ...string) {
	w.t.Helper()
	eventually(w.t, func() error {
		steps, err := ask[[]string](w, "steps", "")
		if err == nil && !slices.EqualFunc(steps, texts, strings.Contains) {
			err = fmt.Errorf("the steps are %q, not %q, in: %s", steps, texts, w.text())
		}
		return err
	})
}

func (w *window) seePicture(caption string) {
	w.t.Helper()
	expect(w, "pictured", caption, true)
}

// quit closes the window as a person would.
func (w *window) quit() {
	w.t.Helper()
	w.press("alt+F4")
	if !w.process.wait() {
		w.t.Fatal("Errand is still running after its window was closed")
	}
	if w.process.err != nil {
		w.t.Fatalf("Errand did not exit cleanly: %v", w.process.err)
	}
}
