package actions

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"image/jpeg"
	"image/png"
	"maps"
	"os"
	"slices"
	"strings"

	"errand/core/cdp"
	"errand/core/dom"
	"errand/core/files"
	"errand/core/guard"
	"errand/core/problem"
	"errand/core/script"
)

// This file holds the actions that make a picture or a PDF of the page.

// named gives a name one of some types, the first unless it has one already.
func named(name string, types ...string) string {
	if slices.Contains(types, files.Type(name)) {
		return name
	}
	return name + "." + types[0]
}

// keep saves a capture: a model's in its workspace, and a replay's among its downloads. One that the model may not
// see goes to the downloads' folder unlisted.
func (t *turn) keep(written string, data []byte, private bool) error {
	w := t.env.workspace()
	if w == nil || !t.live || private {
		w = &files.Workspace{Dir: t.env.options.DownloadDir, Mask: t.env.Guard().Mask, Bare: true}
	}
	name, err := w.Save(written, data)
	if err != nil {
		return err
	}
	if w.Bare && !private {
		t.env.group.AddDownload(w.Path(name))
	}
	t.result.Attachments, t.Step.Effects = []string{w.Path(name)}, &script.Effects{}
	t.Step.Params = maps.Clone(t.Step.Params)
	if t.note("Saved as %s.", name); private {
		t.note("It shows another site too, so it is only for the user.")
	} else if t.live && t.Step.Text("file_name") != "" {
		t.Step.Params["file_name"], t.env.captures[name] = name, sha256.Sum256(data)
	}
	return nil
}

// wasSaved reports whether a file is a capture of this run's under a name of its own, which a replay makes afresh.
func (e *Env) wasSaved(file located) bool {
	digest, saved := e.captures[file.name]
	if !saved || file.from != fromWorkspace {
		return false
	}
	data, err := os.ReadFile(file.path)
	return err == nil && sha256.Sum256(data) == digest
}

type screenshotArgs struct {
	Name string `json:"file_name,omitempty"`
}

var screenshot = define(action[screenshotArgs]{
	Name:   script.Screenshot,
	Help:   "See a picture of the page, or save it.",
	Traits: traits{Needs: func(e Equipment) bool { return e.Screenshots }},
	Label: func(_ script.Step, a screenshotArgs) string {
		if a.Name == "" {
			return "Look at the page"
		}
		return "Save a picture of the page as " + dom.Quote(baseOf(a.Name))
	},
	Run: func(ctx context.Context, t *turn, a screenshotArgs) error {
		take := t.env.Picture
		if t.live {
			take = t.env.ModelPicture
		}
		if err := t.mayRead(ctx); err != nil {
			return err
		}
		picture, err := take(ctx)
		switch {
		case err != nil:
			return err
		case picture == nil:
			return problem.New(CodeNotFound, "Something private on the page kept moving, so no picture was taken.", "Wait a moment, then try again.")
		case a.Name == "":
			t.Dropped, t.result.Pictures = true, [][]byte{picture}
			return nil
		}
		name := named(a.Name, "png", "jpg", "jpeg")
		if files.Type(name) == "png" {
			if picture, err = asPNG(picture); err != nil {
				return err
			}
		}
		return t.keep(name, picture, false)
	},
})

func asPNG(picture []byte) ([]byte, error) {
	decoded, err := jpeg.Decode(bytes.NewReader(picture))
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = png.Encode(&out, decoded)
	return out.Bytes(), err
}

// papers are in inches.
var papers = map[string][2]float64{"letter": {8.5, 11}, "legal": {8.5, 14}, "tabloid": {11, 17}, "a3": {11.69, 16.54}, "a4": {8.27, 11.69}, "a5": {5.83, 8.27}}

type pdfArgs struct {
	Name       string  `json:"file_name,omitempty"`
	Background *bool   `json:"print_background,omitempty"`
	Landscape  bool    `json:"landscape,omitempty"`
	Scale      float64 `json:"scale,omitempty"`
	Format     string  `json:"paper_format,omitempty"`
	Captions   *bool   `json:"display_header_footer,omitempty"`
	Header     string  `json:"header_template,omitempty"`
	Footer     string  `json:"footer_template,omitempty"`
}

func (a pdfArgs) paper() cdp.Paper {
	size := papers[strings.ToLower(cmp.Or(a.Format, "Letter"))]
	return cdp.Paper{
		Width: size[0], Height: size[1], Scale: cmp.Or(a.Scale, 1), Landscape: a.Landscape, Header: a.Header, Footer: a.Footer,
		Background: a.Background == nil || *a.Background, Captions: a.Captions == nil || *a.Captions,
	}
}

var errPrintsSecret = problem.New(guard.CodeRefused, "The page shows a password or another secret, so it was not saved as a PDF.",
	"Save a picture of it, where secrets are painted over.")

var saveAsPDF = define(action[pdfArgs]{
	Name:   script.SaveAsPDF,
	Help:   "Save the page as a PDF.",
	Finer:  []string{"print_background", "scale", "display_header_footer", "header_template", "footer_template"},
	Traits: traits{Needs: hasWorkspace},
	Check: func(a pdfArgs) error {
		if paper := a.paper(); paper.Width == 0 || paper.Scale < 0.1 || paper.Scale > 2 {
			return errors.New(`its "paper_format" must be Letter, Legal, Tabloid, A3, A4 or A5, and its "scale" from 0.1 to 2`)
		}
		return nil
	},
	Label: func(script.Step, pdfArgs) string { return "Save the page as a PDF" },
	Run: func(ctx context.Context, t *turn, a pdfArgs) error {
		var pdf []byte
		var title string
		private := false
		// The page is judged on both sides of the print, since it goes on meanwhile.
		judge := func() error {
			s, err := t.snapshot(ctx)
			if err != nil {
				return err
			}
			if address := t.Tab.State().URL; s.ShowsSecret || t.env.Guard().Mask(address) != address {
				return errPrintsSecret
			}
			title, private = s.Title, private || t.live && slices.ContainsFunc(t.Tab.Documents(), t.env.withheld)
			return nil
		}
		if err := judge(); err != nil {
			return err
		}
		err := t.slowly(func() (err error) {
			if pdf, err = t.Tab.PDF(ctx, a.paper()); err == nil {
				err = t.env.checkPrint(ctx, pdf)
			}
			return err
		})
		if err != nil {
			return err
		}
		if err := judge(); err != nil {
			return err
		}
		title = files.Clean(strings.NewReplacer("/", " ", `\`, " ").Replace(files.Head(title, 60)) + ".pdf")
		return t.keep(named(cmp.Or(a.Name, title, "page"), "pdf"), pdf, private)
	},
})

// checkPrint reads a PDF for secrets, since a page can print what it does not show.
func (e *Env) checkPrint(ctx context.Context, pdf []byte) error {
	if e.Guard().Masking() == 0 {
		return nil
	}
	doc, err := files.Parse(ctx, "the page.pdf", pdf)
	if err != nil && !errors.Is(err, files.ErrNoText) {
		return err
	}
	if len(e.Guard().Spans(strings.Join(doc.Pages, "\n"))) > 0 {
		return errPrintsSecret
	}
	return nil
}
