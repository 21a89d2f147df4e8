package actions

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"errand/core/cdp"
	"errand/core/dom"
	"errand/core/files"
	"errand/core/guard"
	"errand/core/problem"
	"errand/core/script"
)

type uploadArgs struct {
	Path  *string  `json:"path,omitempty"`
	Paths []string `json:"paths,omitempty"`
	// Download names a file that the run itself fetches, so that a replay sends its own and not the last run's.
	Download string `json:"download,omitempty"`
	// Drop says that the files are dropped on the target, and not chosen in a dialog.
	Drop bool `json:"drop,omitempty"`
	// Nearby says that they go to the file field beside the target, which is not pressed.
	Nearby bool `json:"nearby,omitempty"`
}

func (a uploadArgs) files() (paths []string) {
	if a.Path != nil {
		paths = append(paths, *a.Path)
	}
	if a.Download != "" {
		paths = append(paths, a.Download)
	}
	return append(paths, a.Paths...)
}

var uploadFile = define(action[uploadArgs]{
	Name:   script.UploadFile,
	Help:   "Attach a listed file at a file field or its button.",
	Hidden: []string{"paths", "download", "drop", "nearby"},
	Aims:   aimsAlways,
	Check: func(a uploadArgs) error {
		if len(a.files()) == 0 {
			return errors.New(`it needs a "path"`)
		}
		return nil
	},
	Label: func(s script.Step, a uploadArgs) string {
		var names []string
		for _, path := range a.files() {
			if path == "" {
				return "Attach a file of your choice at " + dom.Name(s.Target)
			}
			names = append(names, filepath.Base(path))
		}
		return "Attach " + quoteAll(names) + " at " + dom.Name(s.Target)
	},
	Run: func(ctx context.Context, t *turn, a uploadArgs) error {
		if t.live {
			return t.offerFile(ctx, a)
		}
		var paths []string
		for _, path := range a.files() {
			if path == a.Download {
				fetched, found := t.env.download(path)
				if !found {
					return problem.New(CodeNotFound, "This run has downloaded no file called "+dom.Quote(path)+".", "Attach the file yourself, then continue.")
				}
				path = fetched
			}
			allowed, err := t.env.Guard().File(path, t.env.options.DownloadDir)
			if err != nil {
				return err
			}
			paths = append(paths, allowed)
		}
		return t.use(ctx, func(el *dom.Element) error { return t.attach(ctx, el, a, paths, nil) })
	},
})

// offerFile is a model's upload, which the person approves: a page has the file as soon as it is chosen.
func (t *turn) offerFile(ctx context.Context, a uploadArgs) error {
	if a.Path == nil || len(a.files()) > 1 {
		return problem.New(CodeBadAction, `Attach one file at a time, with "path".`, "")
	}
	file, err := t.env.locate(*a.Path)
	if err != nil {
		return err
	}
	info, err := os.Lstat(file.path)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return problem.New(files.CodeFile, file.name+" is empty, so it was not attached.", "")
	}
	return t.use(ctx, func(el *dom.Element) (err error) {
		if a.Nearby = false; el.Kind != dom.KindFile && !a.Drop {
			if _, a.Nearby, err = el.FileFieldNear(ctx); err != nil {
				return err
			}
		}
		t.step.Params["path"] = file.name
		g := &gesture{label: "Attach " + dom.Quote(file.name) + " at " + dom.Name(t.step.Target), element: el,
			details: []string{"File: " + file.path + " (" + files.Size(info.Size()) + ")"}}
		if t.cleared != (dom.Ref{Document: el.Document, ID: el.ID}) {
			if err := t.mayDo(ctx, guard.Send, g, guard.SiteName(el.Page.Origin)); err != nil {
				return err
			}
		}
		g.approved = guard.Send
		t.Step.Params = t.env.replayedAs(file, a)
		return t.attach(ctx, el, a, []string{file.path}, g)
	})
}

// replayedAs returns the parameters that an automation keeps of a model's upload. What the model wrote gets no path.
func (e *Env) replayedAs(file located, a uploadArgs) map[string]any {
	params := map[string]any{"path": script.Escape(file.path)}
	if file.from == fromDownloads || e.wasSaved(file) {
		params = map[string]any{"download": script.Escape(file.name)}
	} else if file.from == fromWorkspace {
		params["path"] = ""
	}
	for name, on := range map[string]bool{"drop": a.Drop, "nearby": a.Nearby} {
		if on {
			params[name] = true
		}
	}
	return params
}

// attach hands files to a page. g is the model's gesture, if it is one.
func (t *turn) attach(ctx context.Context, el *dom.Element, a uploadArgs, paths []string, g *gesture) error {
	touch := func() {
		if g != nil {
			t.env.touch(t.Tab, g)
		}
	}
	if a.Drop {
		touch()
		return t.dropFiles(ctx, el, paths)
	}
	field, err := t.fileInput(ctx, el, a.Nearby)
	if err != nil {
		return err
	}
	touch()
	defer t.acted()
	return field.SetFiles(ctx, paths)
}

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

// fileInput returns the element itself, the input beside it or, for a button, the input whose dialog it opens.
func (t *turn) fileInput(ctx context.Context, el *dom.Element, nearby bool) (cdp.Node, error) {
	if nearby {
		field, found, err := el.FileFieldNear(ctx)
		if err != nil || !found {
			return field, cmp.Or(err, error(&dom.Obstacle{Reason: dom.Missing, Saw: "there is no one file field beside it"}))
		}
		return field, t.begin(ctx, el.Document, el, dom.ToLook, false)
	}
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
