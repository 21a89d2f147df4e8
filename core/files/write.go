package files

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
)

const (
	// MaxWritten is the size of the longest text that is written.
	MaxWritten = 10 << 20
	// sources is the hidden folder that holds the Markdown of each PDF and DOCX, so that it can be added to.
	sources = ".sources-1"
)

var textTypes = []string{"txt", "md", "json", "jsonl", "csv", "html", "xml"}

func isRendered(name string) bool { return Type(name) == "pdf" || Type(name) == "docx" }

// sourceOf goes by content, so a document that was edited elsewhere has no source, and its edits are not lost.
func sourceOf(document []byte) string {
	return fmt.Sprintf("%s/%x.md", sources, sha256.Sum256(document))
}

// Write makes or replaces a file, and returns its name. A PDF or DOCX is made from Markdown.
func (w *Workspace) Write(ctx context.Context, written, text string) (string, error) {
	return w.edit(ctx, written, false, func(string) (string, error) { return text, nil })
}

// Append adds to the end of a file that exists.
func (w *Workspace) Append(ctx context.Context, written, text string) (string, error) {
	return w.edit(ctx, written, true, func(old string) (string, error) {
		switch kind := Type(written); {
		case old == "":
		case kind == "csv" || kind == "jsonl":
			return strings.TrimRight(old, "\r\n") + "\n" + strings.TrimLeft(text, "\r\n"), nil
		case isRendered(written) && !continuesBlock(old, text):
			return old + "\n\n" + text, nil
		}
		return old + text, nil
	})
}

// continuesBlock reports whether Markdown adds rows to a table, which a blank line would end.
func continuesBlock(old, added string) bool {
	return strings.HasSuffix(old, "|\n") && strings.HasPrefix(added, "|")
}

// Replace changes every occurrence of a text, and says how many there were.
func (w *Workspace) Replace(ctx context.Context, written, sought, replacement string) (name string, count int, err error) {
	name, err = w.edit(ctx, written, true, func(old string) (string, error) {
		if count = strings.Count(old, sought); count == 0 || sought == "" {
			return "", refuse("Read the file, and copy the text exactly.", "The text to replace is not in %s.", Clean(written))
		}
		if len(old)+count*(len(replacement)-len(sought)) > MaxWritten {
			return "", tooLong(Clean(written))
		}
		return strings.ReplaceAll(old, sought, replacement), nil
	})
	return name, count, err
}

func tooLong(name string) error {
	return refuse("Split it into several files.", "%s would be longer than the limit of %s.", name, Size(MaxWritten))
}

func (w *Workspace) edit(ctx context.Context, written string, needsOld bool, change func(old string) (string, error)) (string, error) {
	name, err := w.name(written)
	if err != nil {
		return "", err
	}
	if !slices.Contains(textTypes, Type(name)) && !isRendered(name) {
		return "", refuse("End its name in .txt, .md, .json, .jsonl, .csv, .html, .xml, .pdf or .docx.", "%s is not a type of file that Errand writes.", name)
	}
	return name, w.within(func(root *os.Root) error {
		var old string
		if needsOld {
			if old, err = editable(root, name); err != nil {
				return err
			}
		}
		text, err := change(w.Mask(old)) // Masked first, or a replacement could test for a secret.
		if err != nil {
			return err
		}
		if len(text) > MaxWritten {
			return tooLong(name)
		}
		data, err := w.encode(ctx, name, old, text)
		if err != nil {
			return err
		}
		if !isRendered(name) {
			return store(root, name, data)
		}
		if err := root.MkdirAll(sources, 0o700); err != nil {
			return diskProblem(err)
		}
		if err := store(root, sourceOf(data), []byte(w.Mask(text))); err != nil {
			return err
		}
		return store(root, name, data)
	})
}

// editable returns the text that a file was made from.
func editable(root *os.Root, name string) (string, error) {
	data, err := load(root, name)
	if err != nil {
		return "", err
	}
	if !isRendered(name) {
		return decode(name, data)
	}
	source, err := root.ReadFile(sourceOf(data))
	if err != nil {
		return "", refuse("Write a new file.", "%s was not written from text, or has been edited since, so it cannot be changed.", name)
	}
	return string(source), nil
}

func (w *Workspace) encode(ctx context.Context, name, old, text string) ([]byte, error) {
	switch Type(name) {
	case "csv":
		return requote(name, old, text, w.Mask)
	case "docx":
		return toDOCX(w.Mask(text))
	case "pdf":
		return toPDF(ctx, w.Print, name, w.Mask(text))
	case "json":
		if err := json.Unmarshal([]byte(text), new(json.RawMessage)); err != nil && strings.TrimSpace(text) != "" {
			return nil, refuse("Write it whole, or use a .jsonl file to add one record at a time.", "%s would not be valid JSON: %v.", name, err)
		}
	case "jsonl":
		for i, line := range bytes.Split([]byte(text), []byte("\n")) {
			if len(bytes.TrimSpace(line)) > 0 && !json.Valid(line) {
				return nil, refuse("Put one whole JSON value on each line.", "Line %d of %s would not be valid JSON.", i+1, name)
			}
		}
	}
	return []byte(w.Mask(text)), nil
}
