package actions

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"errand/core/dom"
	"errand/core/files"
	"errand/core/script"
)

// This file holds the actions that write and read files.

const (
	// longestRead is how much of a file the model gets at once, and longestShown how much an answer quotes.
	longestRead  = 60_000
	longestShown = 100_000

	writesOldText = "it would write the same text every time, as if it were new"
)

type writeArgs struct {
	Name     string `json:"file_name"`
	Content  string `json:"content"`
	Append   bool   `json:"append,omitempty"`
	Trailing *bool  `json:"trailing_newline,omitempty"`
	Leading  bool   `json:"leading_newline,omitempty"`
}

var writeFile = define(action[writeArgs]{
	Name:   script.WriteFile,
	Help:   "Write a txt, md, json, jsonl, csv, html or xml file, or a pdf or docx from Markdown.",
	Finer:  []string{"trailing_newline", "leading_newline"},
	Traits: traits{Needs: hasWorkspace, NoReplay: writesOldText},
	Label: func(_ script.Step, a writeArgs) string {
		if a.Append {
			return "Add to " + dom.Quote(baseOf(a.Name))
		}
		return "Write " + dom.Quote(baseOf(a.Name))
	},
	Run: func(ctx context.Context, t *turn, a writeArgs) error {
		if a.Leading {
			a.Content = "\n" + a.Content
		}
		if (a.Trailing == nil || *a.Trailing) && !strings.HasSuffix(a.Content, "\n") {
			a.Content += "\n"
		}
		write := t.env.workspace().Write
		if a.Append {
			write = t.env.workspace().Append
		}
		return t.slowly(func() error {
			name, err := write(ctx, a.Name, a.Content)
			if err == nil {
				t.note("Saved as %s.", name)
			}
			return err
		})
	},
})

type replaceArgs struct {
	Name string `json:"file_name"`
	Old  string `json:"old_str"`
	New  string `json:"new_str"`
}

var replaceFile = define(action[replaceArgs]{
	Name:   script.ReplaceFile,
	Help:   "Replace a text throughout a file of yours.",
	Traits: traits{Needs: hasWorkspace, NoReplay: writesOldText},
	Label:  func(_ script.Step, a replaceArgs) string { return "Change " + dom.Quote(baseOf(a.Name)) },
	Run: func(ctx context.Context, t *turn, a replaceArgs) error {
		return t.slowly(func() error {
			name, count, err := t.env.workspace().Replace(ctx, a.Name, a.Old, a.New)
			if err == nil {
				t.note("Places changed in %s: %d.", name, count)
			}
			return err
		})
	},
})

type readArgs struct {
	Name string `json:"file_name"`
	From int    `json:"start_from_char,omitempty"`
}

var readFile = define(action[readArgs]{
	Name:   script.ReadFile,
	Help:   "Read a listed file or picture.",
	Traits: traits{Needs: hasWorkspace, NoReplay: informsModel},
	Check: func(a readArgs) error {
		if a.From < 0 {
			return errors.New(`its "start_from_char" cannot be negative`)
		}
		return nil
	},
	Label: func(_ script.Step, a readArgs) string { return "Read " + dom.Quote(baseOf(a.Name)) },
	Run: func(ctx context.Context, t *turn, a readArgs) error {
		file, doc, err := t.readFile(ctx, a.Name)
		if err != nil {
			return err
		}
		switch text, room := doc.Text(), t.env.equipment.room(longestRead); {
		case doc.Picture != nil:
			t.result.Pictures = [][]byte{doc.Picture}
		case strings.TrimSpace(text) == "":
			t.note("It is empty.")
		case doc.Paged && a.From == 0 && files.Length(text) > room:
			chosen := doc.Distinctive(room)
			t.found(fmt.Sprintf("Only %d of %d pages are shown: the first, and the most distinctive. Search it with read_long_content, or read it in order with start_from_char 1.",
				chosen.Shown, chosen.Of), chosen.Text)
		default:
			part, rest, err := partOf(file.name, text, a.From, room)
			if err != nil {
				return err
			}
			t.found(rest, part)
		}
		return nil
	},
})

// readFile returns a file that the model may use, masked.
func (t *turn) readFile(ctx context.Context, written string) (file located, doc files.Document, err error) {
	if file, err = t.env.locate(written); err != nil {
		return file, doc, err
	}
	err = t.slowly(func() error {
		if file.from == fromWorkspace {
			doc, err = t.env.workspace().Read(ctx, file.name)
		} else {
			doc, err = files.Read(ctx, file.path)
		}
		return err
	})
	return file, doc.Masked(t.env.Guard().Mask), err
}

// display attaches files to the answer, and returns what it quotes of them. One that is not there is an error, or the
// answer would promise a file that the person does not get.
func (t *turn) display(ctx context.Context, names []string) (string, error) {
	var paths []string
	var shown strings.Builder
	for _, name := range names {
		file, err := t.env.locate(name)
		if err != nil {
			return "", err
		}
		if slices.Contains(paths, file.path) {
			continue
		}
		if paths = append(paths, file.path); !t.env.equipment.ShowFiles || file.from != fromWorkspace || t.env.wasSaved(file) {
			continue
		}
		if _, doc, err := t.readFile(ctx, name); err == nil && doc.Text() != "" { // What cannot be quoted is still attached.
			fmt.Fprintf(&shown, "\n\n%s:\n%s", file.name, shorten(strings.TrimSpace(doc.Text()), longestShown))
		}
	}
	t.result.Attachments = paths
	return shown.String(), ctx.Err()
}
