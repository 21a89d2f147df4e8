package cli

import (
	"io"
	"os"
	"strings"
	"testing"

	"github.com/creack/pty"
	"golang.org/x/term"
)

// screen is errand on a pseudo-terminal. Its stdout holds all that is shown.
type screen struct {
	*process
	keyboard, tty *os.File
	before        *term.State
	drained       chan struct{}
	read          int
}

func atTerminal(t *testing.T, args ...string) *screen {
	t.Helper()
	keyboard, tty, err := pty.Open()
	check(t, err)
	t.Cleanup(func() { _, _ = tty.Close(), keyboard.Close() })
	check(t, pty.Setsize(tty, &pty.Winsize{Rows: 50, Cols: 200}))
	s := &screen{process: prepare(t, args...), keyboard: keyboard, tty: tty, drained: make(chan struct{})}
	s.before, err = term.GetState(int(tty.Fd()))
	check(t, err)
	s.cmd.Stdin, s.cmd.Stdout, s.cmd.Stderr = tty, tty, tty
	s.cmd.SysProcAttr.Setpgid, s.cmd.SysProcAttr.Setsid, s.cmd.SysProcAttr.Setctty = false, true, true
	check(t, s.cmd.Start())
	go func() {
		defer close(s.drained)
		_, _ = io.Copy(&s.stdout, keyboard) // it ends with an error when the terminal is closed
	}()
	return s
}

// sees waits for a text that comes after the one that was last seen.
func (s *screen) sees(text string) *screen {
	s.t.Helper()
	s.stdout.awaitAfter(s.t, s.read, text)
	s.read += strings.Index(s.stdout.String()[s.read:], text) + len(text)
	return s
}

func (s *screen) types(keys string) *screen {
	s.t.Helper()
	_, err := s.keyboard.WriteString(keys)
	check(s.t, err)
	return s
}

func (s *screen) answers(prompt, line string) *screen {
	s.t.Helper()
	return s.sees(prompt).types(line + "\r")
}

// exits also checks that the terminal is left as it was found.
func (s *screen) exits(code int) *screen {
	s.t.Helper()
	s.process.exits(code)
	if after, err := term.GetState(int(s.keyboard.Fd())); err != nil || *after != *s.before {
		s.t.Errorf("the terminal was left changed (%v):\n%s", err, &s.stdout)
	}
	check(s.t, s.tty.Close())
	<-s.drained
	return s
}
