package cli

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"sync/atomic"

	"golang.org/x/term"
)

// terminal is a person at a keyboard. It reads only while a key is wanted: a background job that read would be
// suspended.
type terminal struct {
	in *bufio.Reader
	// singleKeys passes each key on without Enter, until restore is called.
	singleKeys func() (restore func())
	raw        atomic.Bool
	pending    chan rune
}

// noKey is what the terminal gives when its input or the wait has ended.
const noKey rune = -1

func findTerminal() *terminal {
	fd := int(os.Stdin.Fd())
	if !term.IsTerminal(fd) || !term.IsTerminal(int(os.Stderr.Fd())) {
		return nil
	}
	t := &terminal{in: bufio.NewReader(os.Stdin)}
	t.singleKeys = func() func() {
		before, err := term.MakeRaw(fd)
		if err != nil {
			return func() {} // keys then take effect on Enter
		}
		t.raw.Store(true)
		return func() {
			_ = term.Restore(fd, before)
			t.raw.Store(false)
		}
	}
	return t
}

// key waits for one character. A read cannot be cancelled, so one that is given up on serves the next call.
func (t *terminal) key(ctx context.Context) rune {
	if t.pending == nil {
		t.pending = make(chan rune, 1)
		go func(read chan<- rune) {
			key, _, err := t.in.ReadRune()
			if err != nil {
				key = noKey
			}
			read <- key
		}(t.pending)
	}
	select {
	case key := <-t.pending:
		t.pending = nil
		return key
	case <-ctx.Done():
		return noKey
	}
}

// ask returns the line that the person types, in lower case, or "" when they give none.
func (s *session) ask(ctx context.Context, question string) string {
	fmt.Fprint(s.stderr, harmless(question)+" ")
	var line []rune
	for {
		switch key := s.terminal.key(ctx); key {
		case noKey:
			s.note("")
			return ""
		case '\n':
			return strings.ToLower(strings.TrimSpace(string(line)))
		default:
			line = append(line, key)
		}
	}
}

// rawLines ends lines as a terminal needs them while it passes on single keys.
type rawLines struct {
	io.Writer
	terminal *terminal
}

func (w rawLines) Write(text []byte) (int, error) {
	if !w.terminal.raw.Load() {
		return w.Writer.Write(text)
	}
	_, err := w.Writer.Write(bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n")))
	return len(text), err
}
