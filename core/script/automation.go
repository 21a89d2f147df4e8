// Package script is an automation as plain data: steps, targets, effects and variables.
package script

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// Version is the file format that this release writes, and the newest that it reads.
	Version = 1
	// MaxBytes is the size of the largest automation file that Read accepts.
	MaxBytes = 16 << 20
)

// Automation is a list of steps that replays with no model.
type Automation struct {
	Version   int        `json:"version"`
	Name      string     `json:"name"`
	Variables []Variable `json:"variables"`
	Steps     []Step     `json:"initial_actions"`
}

// Variable is a value that may differ from one replay to the next. Steps name it as {{name}}.
type Variable struct {
	Name    string `json:"name"`
	Label   string `json:"label,omitempty"`
	Default string `json:"default"`
	Secret  bool   `json:"secret"`
	// Site is the only origin where a secret may be typed.
	Site string `json:"site,omitempty"`
	// OneTime marks a secret that differs each time, so it is asked for at its step.
	OneTime bool `json:"one_time,omitempty"`
	// File marks the path of a file to upload.
	File bool `json:"file,omitempty"`
}

// Read parses an automation file, or a bare list of steps. Its errors are sentences for people.
func Read(r io.Reader) (*Automation, error) {
	data, err := io.ReadAll(transform.NewReader(io.LimitReader(r, MaxBytes+1), unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return nil, fmt.Errorf("it could not be read: %w", err)
	}
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("it is larger than the limit of %d MB", MaxBytes>>20)
	}
	if !utf8.Valid(data) {
		return nil, errors.New("it is not saved as UTF-8")
	}
	file := struct {
		Version   int               `json:"version"`
		Name      string            `json:"name"`
		Variables json.RawMessage   `json:"variables"`
		Steps     []json.RawMessage `json:"initial_actions"`
	}{Version: Version}
	var into any = &file
	switch trimmed := bytes.TrimSpace(data); {
	case len(trimmed) == 0:
		return nil, errors.New("it is empty")
	case trimmed[0] == '[':
		into = &file.Steps
	}
	if err := json.Unmarshal(data, into); err != nil {
		return nil, explain(err, data)
	}
	if file.Version > Version {
		return nil, fmt.Errorf("it was made by a newer Errand (format %d; this one reads format %d)", file.Version, Version)
	}

	a := &Automation{Version: Version, Name: file.Name, Variables: []Variable{}, Steps: make([]Step, len(file.Steps))}
	if file.Variables != nil {
		if err := decodeStrictly(file.Variables, &a.Variables); err != nil {
			return nil, fmt.Errorf("in its variables, %w", err)
		}
	}
	for i, raw := range file.Steps {
		if err = a.Steps[i].UnmarshalJSON(raw); err == nil {
			a.Steps[i], err = Current(a.Steps[i])
		}
		if err != nil {
			return nil, fmt.Errorf("in step %d, %w", i+1, err)
		}
	}
	if err := a.check(); err != nil {
		return nil, err
	}
	return a, nil
}

// Encode returns the automation as the text of its file.
func (a *Automation) Encode() ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(a)
	return out.Bytes(), err
}

// Variable returns the variable of that name.
func (a *Automation) Variable(name string) (Variable, bool) {
	i := slices.IndexFunc(a.Variables, func(v Variable) bool { return v.Name == name })
	if i < 0 {
		return Variable{}, false
	}
	return a.Variables[i], true
}

func (a *Automation) check() error {
	if len(a.Steps) == 0 {
		return errors.New(`it has no steps under "initial_actions"`)
	}
	known := map[string]bool{}
	for _, v := range a.Variables {
		switch {
		case !validName.MatchString(v.Name):
			return fmt.Errorf("the variable name %q may hold only letters, digits and _", v.Name)
		case known[v.Name]:
			return fmt.Errorf("two variables are called %q", v.Name)
		case v.Secret && v.Default != "":
			return fmt.Errorf("the secret %q has its value written in the file", v.Name)
		}
		known[v.Name] = true
	}
	for i, step := range a.Steps {
		for _, name := range step.Uses() {
			if !known[name] {
				return fmt.Errorf("step %d uses {{%s}}, which is not among its variables", i+1, name)
			}
		}
	}
	return nil
}

// decodeStrictly refuses unknown fields: a misspelt one would silently drop a check.
func decodeStrictly(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		return explain(err, data)
	}
	return nil
}

func explain(err error, data []byte) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + bytes.Count(data[:min(int(syntax.Offset), len(data))], []byte("\n"))
		return fmt.Errorf("it is not valid JSON at line %d (%w)", line, err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if mismatch.Field == "" {
			return fmt.Errorf("there is a JSON %s where something else belongs", mismatch.Value)
		}
		return fmt.Errorf("%q cannot be a JSON %s", mismatch.Field, mismatch.Value)
	}
	return errors.New(strings.TrimPrefix(err.Error(), "json: "))
}
