package actions

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"errand/core/cdp"
	"errand/core/dom"
	"errand/core/script"
)

type uploadArgs struct {
	Path  string   `json:"path,omitempty"`
	Paths []string `json:"paths,omitempty"`
	// Drop says that the files are dropped on the target, and not chosen in a dialog.
	Drop bool `json:"drop,omitempty"`
}

func (a uploadArgs) files() []string {
	if a.Path == "" {
		return a.Paths
	}
	return append([]string{a.Path}, a.Paths...)
}

var uploadFile = define(action[uploadArgs]{
	Name: script.UploadFile,
	Aims: aimsAlways,
	Check: func(a uploadArgs) error {
		if len(a.files()) == 0 {
			return errors.New(`it needs a "path"`)
		}
		return nil
	},
	Label: func(s script.Step, a uploadArgs) string {
		var names []string
		for _, path := range a.files() {
			names = append(names, filepath.Base(path))
		}
		return "Attach " + quoteAll(names) + " at " + dom.Name(s.Target)
	},
	Run: func(ctx context.Context, t *turn, a uploadArgs) error {
		var paths []string
		for _, path := range a.files() {
			allowed, err := t.env.Guard().File(path, t.env.options.DownloadDir)
			if err != nil {
				return err
			}
			paths = append(paths, allowed)
		}
		return t.use(ctx, func(el *dom.Element) error {
			if a.Drop {
				return t.dropFiles(ctx, el, paths)
			}
			field, err := t.fileInput(ctx, el)
			if err != nil {
				return err
			}
			defer t.acted()
			return field.SetFiles(ctx, paths)
		})
	},
})

func (t *turn) dropFiles(ctx context.Context, el *dom.Element, paths []string) error {
	at, err := el.Aim(ctx, nil, dom.ToHover)
	if err != nil {
		return err
	}
	if err := t.begin(ctx, el.Document, el, dom.ToLook, false); err != nil {
		return err
	}
	defer t.acted()
	return t.Tab.DropFiles(ctx, at, paths)
}

// fileInput returns the element itself or, for a button, the input whose dialog it opens.
func (t *turn) fileInput(ctx context.Context, el *dom.Element) (cdp.Node, error) {
	if el.Kind == dom.KindFile {
		if el.Disabled {
			return cdp.Node{}, &dom.Obstacle{Reason: dom.Disabled}
		}
		if err := t.begin(ctx, el.Document, el, dom.ToLook, false); err != nil {
			return cdp.Node{}, err
		}
		return el.Node(ctx)
	}
	el.Document.CatchChoosers(true)
	defer el.Document.CatchChoosers(false)
	if err := t.press(ctx, el, nil, cdp.Click{}, dom.ToLook); err != nil {
		return cdp.Node{}, err
	}
	t.looked = false
	for pause := newPause(t.env.group); time.Since(t.Acted) < t.env.options.StepTimeout; {
		if opened := t.env.group.Since(t.Start).Choosers; len(opened) > 0 {
			return opened[0].Input, nil
		}
		if err := pause.wait(ctx); err != nil {
			return cdp.Node{}, err
		}
	}
	return cdp.Node{}, unconfirmed(dom.Name(t.step.Target) + " did not ask for a file.")
}
