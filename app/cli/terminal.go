package cli

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"os"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/term"
)

const (
	// noKey is what the terminal gives when the wait has ended, and noMoreKeys when its input has.
	noKey      rune = -1
	noMoreKeys rune = -2
	// While the terminal is raw, these arrive as characters.
	controlC, controlD rune = 3, 4

	// fullLine is where the line editor begins to drop what is typed.
	fullLine = 4096
)

// terminal is a person at a keyboard, and the stderr that they see. One goroutine at a time may read it. It
// reads only while a key is wanted: a background job that read would be suspended.
type terminal struct {
	fd      int
	in      *bufio.Reader
	pending chan rune
	// interrupt does what Ctrl-C would, were the terminal not raw.
	interrupt func()

	mu     sync.Mutex
	isRaw  bool
	editor *term.Terminal // set while a line is being typed
}

func findTerminal() *terminal {
	fd := int(os.Stdin.Fd())
	if !term.IsTerminal(fd) || !term.IsTerminal(int(os.Stderr.Fd())) {
		return nil
	}
	return &terminal{fd: fd, in: bufio.NewReader(os.Stdin)}
}

// Write keeps clear of a line that is being typed, and ends lines as a raw terminal needs them.
func (t *terminal) Write(text []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case t.editor != nil:
		return t.editor.Write(text)
	case t.isRaw:
		_, err := os.Stderr.Write(bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n")))
		return len(text), err
	}
	return os.Stderr.Write(text)
}

// raw passes each key on at once and unseen, until restore is called. Calls may nest.
func (t *terminal) raw() (restore func(), err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.isRaw {
		return func() {}, nil
	}
	before, err := term.MakeRaw(t.fd)
	if err != nil {
		return func() {}, err
	}
	t.isRaw = true
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		_ = term.Restore(t.fd, before)
		t.isRaw = false
	}, nil
}

// key waits for one character, for ctx to end, or to be woken. A read cannot be cancelled, so one that is given
// up on serves the next call.
func (t *terminal) key(ctx context.Context, wake <-chan struct{}) rune {
	if t.pending == nil {
		t.pending = make(chan rune, 1)
		go func(read chan<- rune) {
			key, _, err := t.in.ReadRune()
			if err != nil {
				key = noMoreKeys
			}
			read <- key
		}(t.pending)
	}
	select {
	case key := <-t.pending:
		t.pending = nil
		return key
	case <-ctx.Done():
	case <-wake:
	}
	return noKey
}

// keyboard gives the line editor one key at a time, so that it never takes what follows its line.
type keyboard struct {
	ctx      context.Context
	terminal *terminal
}

func (k keyboard) Read(into []byte) (int, error) {
	key := k.terminal.key(k.ctx, nil)
	if key == controlC {
		k.terminal.interrupt()
	}
	if key < 0 || key == controlC {
		return 0, io.EOF
	}
	return utf8.EncodeRune(into, key), nil
}

func (keyboard) Write(text []byte) (int, error) { return os.Stderr.Write(text) }

// line returns what the person types, or false when they give no line at all.
func (t *terminal) line(ctx context.Context, prompt string, hidden bool) (line string, given bool) {
	restore, err := t.raw()
	if err != nil || ctx.Err() != nil {
		restore()
		return "", false
	}
	defer restore()
	prompt = harmless(oneLine(prompt)) + " "
	editor := term.NewTerminal(keyboard{ctx, t}, prompt)
	if width, height, err := term.GetSize(int(os.Stderr.Fd())); err == nil && width > 0 {
		_ = editor.SetSize(width, height) // it fails only when nothing can be written
	}
	t.edit(editor)
	if hidden {
		line, err = editor.ReadPassword(prompt)
	} else {
		line, err = editor.ReadLine()
	}
	t.edit(nil)
	switch {
	case err != nil:
		printLine(t, "")
		return "", false
	case utf8.RuneCountInString(line) >= fullLine:
		printLine(t, "That is too long to enter at a terminal.")
		return t.line(ctx, prompt, hidden)
	}
	return line, true
}

func (t *terminal) edit(editor *term.Terminal) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.editor = editor
}

// choose asks until the person gives one of the words or its first letter, and returns the word. It returns ""
// for Enter alone, or no line.
func (t *terminal) choose(ctx context.Context, prompt string, words ...string) string {
	for {
		line, _ := t.line(ctx, prompt, false)
		if line = strings.ToLower(strings.TrimSpace(line)); line == "" {
			return ""
		}
		for _, word := range words {
			if line == word || line == word[:1] {
				return word
			}
		}
		printLine(t, "Type one of: %s.", strings.Join(words, ", "))
	}
}

// agrees is true only for a yes.
func (t *terminal) agrees(ctx context.Context, question string) bool {
	return t.choose(ctx, question+" [y/N]", "yes", "no") == "yes"
}
