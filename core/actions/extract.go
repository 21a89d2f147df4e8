package actions

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"errand/core/dom"
	"errand/core/files"
	"errand/core/problem"
	"errand/core/script"
)

// This file holds the actions that have a model read a long text.

const (
	// longestExtracted is how much of a page one extract reads, and longestRelevant what read_long_content returns.
	longestExtracted = 100_000
	longestRelevant  = 50_000
)

type extractArgs struct {
	Query  string `json:"query"`
	Links  bool   `json:"extract_links,omitempty"`
	Images bool   `json:"extract_images,omitempty"`
	From   int    `json:"start_from_char,omitempty"`
	// Schema is an object, or its JSON as text.
	Schema    any      `json:"output_schema,omitempty"`
	Collected []string `json:"already_collected,omitempty"`
}

// schema is nil when none was given. One that refers to another address is refused, and nothing is fetched.
func (a extractArgs) schema() (*jsonschema.Resolved, error) {
	text, isText := a.Schema.(string)
	if a.Schema == nil || isText && text == "" {
		return nil, nil
	}
	data := []byte(text)
	if !isText {
		data, _ = json.Marshal(a.Schema) // It came from JSON.
	}
	var schema jsonschema.Schema
	if err := json.Unmarshal(data, &schema); err != nil {
		return nil, fmt.Errorf(`its "output_schema" is not a JSON Schema (%w)`, err)
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		return nil, fmt.Errorf(`its "output_schema" is not a whole JSON Schema (%w)`, err)
	}
	return resolved, nil
}

var extract = define(action[extractArgs]{
	Name:   script.Extract,
	Help:   "Have the whole page read to answer a query.",
	Finer:  []string{"output_schema"},
	Traits: traits{Needs: hasReader, NoReplay: needsModel},
	Check: func(a extractArgs) error {
		if strings.TrimSpace(a.Query) == "" || a.From < 0 {
			return errors.New(`it needs a "query", and its "start_from_char" cannot be negative`)
		}
		_, err := a.schema()
		return err
	},
	Label: func(_ script.Step, a extractArgs) string { return "Read the page for " + dom.Quote(a.Query) },
	Run: func(ctx context.Context, t *turn, a extractArgs) error {
		page, err := t.pageText(ctx, dom.Markup{Links: a.Links, Images: a.Images})
		if err != nil {
			return err
		}
		room := max(min(t.env.equipment.Reader.Capacity(), longestExtracted), leastRoom) - files.Length(a.Query+strings.Join(a.Collected, "\n"))
		text, summary, err := partOf("The page", page, a.From, max(room, leastRoom))
		if err != nil {
			return err
		}
		answer, err := t.askReader(ctx, a, text)
		if err != nil {
			return err
		}
		// What the model will not remember is kept where it can read it again.
		if w := t.env.workspace(); w != nil && files.Length(answer) > remembered {
			name, err := w.Save(nextExtraction(w), []byte(answer))
			if err != nil {
				return err
			}
			summary += " The whole answer is in " + name + "."
		}
		t.found(summary, answer)
		return nil
	},
})

func (t *turn) askReader(ctx context.Context, a extractArgs, text string) (answer string, err error) {
	request := Extraction{Query: a.Query, Text: text, Collected: a.Collected}
	schema, _ := a.schema() // Check has passed it.
	if schema != nil {
		request.Schema = schema.Schema()
	}
	err = t.slowly(func() error {
		answer, err = t.env.equipment.Reader.Extract(ctx, request)
		return err
	})
	if err == nil && schema != nil {
		var value any
		if err = json.Unmarshal([]byte(answer), &value); err == nil {
			err = schema.Validate(value)
		}
		if err != nil {
			err = problem.New(CodeBadAction, fmt.Sprintf("What was read does not fit the schema: %v.", err), "")
		}
	}
	return t.env.Guard().Mask(answer), err
}

func nextExtraction(w *files.Workspace) string {
	for n := 0; ; n++ {
		if name, taken := w.Find(fmt.Sprintf("extracted_content_%d.md", n)); !taken {
			return name
		}
	}
}

// partOf returns what fits of a text from a position on, and a sentence about the rest.
func partOf(what, text string, from, room int) (part, rest string, err error) {
	length := files.Length(text)
	if from > 0 && from >= length {
		return "", "", problem.New(CodeBadAction, fmt.Sprintf("%s has only %d characters.", what, length), "")
	}
	header := files.Head(headerAbove(text, len(files.Head(text, from))), room/4)
	part, next := files.Part(text, from, room-files.Length(header))
	if next > 0 {
		rest = fmt.Sprintf("Only characters %d to %d of %d were read. For the rest, repeat with start_from_char %d.", from, next, length, next)
	}
	return header + part, rest, nil
}

// headerAbove returns the heading row of the table that a position is in, without which its rows mean little.
func headerAbove(text string, at int) string {
	lines := strings.SplitAfter(text[:at], "\n")
	for i := len(lines) - 2; i > 0 && strings.HasPrefix(text[at:], "| ") && strings.HasPrefix(lines[i], "|"); i-- {
		if strings.HasPrefix(strings.ReplaceAll(lines[i], " ", ""), "|---") {
			return lines[i-1] + lines[i]
		}
	}
	return ""
}

type longContentArgs struct {
	Goal    string `json:"goal"`
	Source  string `json:"source,omitempty"`
	Context string `json:"context,omitempty"`
}

func (a longContentArgs) onPage() bool { return strings.EqualFold(cmp.Or(a.Source, "page"), "page") }

var readLongContent = define(action[longContentArgs]{
	Name:   script.ReadLongContent,
	Help:   "Read the parts that serve a goal, of a long page or of the file in source.",
	Finer:  []string{"context"},
	Traits: traits{Needs: hasReader, NoReplay: needsModel},
	Label: func(_ script.Step, a longContentArgs) string {
		if a.onPage() {
			return "Read the page for " + dom.Quote(a.Goal)
		}
		return "Read " + dom.Quote(baseOf(a.Source)) + " for " + dom.Quote(a.Goal)
	},
	Run: func(ctx context.Context, t *turn, a longContentArgs) (err error) {
		doc := files.Document{Pages: []string{""}}
		if a.onPage() {
			doc.Pages[0], err = t.pageText(ctx, dom.Markup{})
		} else {
			_, doc, err = t.readFile(ctx, a.Source)
		}
		if err != nil {
			return err
		}
		if doc.Picture != nil {
			return problem.New(CodeBadAction, "That is a picture.", "Use read_file.")
		}
		room := t.env.equipment.room(longestRelevant)
		if text := doc.Text(); files.Length(text) <= room {
			t.found("All of it was read.", text)
			return nil
		}
		var terms []string
		err = t.slowly(func() error {
			terms, err = t.env.equipment.Reader.SearchTerms(ctx, a.Goal, a.Context)
			return err
		})
		if err != nil {
			return err
		}
		chosen := doc.Matching(terms, room)
		t.found(fmt.Sprintf("Of %d parts, %d mention %s. Only %d are shown, the first included.", chosen.Of, chosen.Matching, quoteAll(terms), chosen.Shown), chosen.Text)
		return nil
	},
})
