//go:build e2e

package e2e

import (
	"os/exec"
	"syscall"
	"testing"
	"time"
)

// patience is how long a condition may take. It is generous because passing never waits for it.
const patience = 60 * time.Second

// eventually polls until check returns nil, and fails the test with check's last error.
func eventually(t *testing.T, check func() error) {
	t.Helper()
	deadline := time.After(patience)
	tick := time.Tick(40 * time.Millisecond)
	for {
		err := check()
		if err == nil {
			return
		}
		select {
		case <-deadline:
			t.Fatal(err)
		case <-tick:
		}
	}
}

// process is a program that ends with its test at the latest.
type process struct {
	exited chan struct{}
	err    error // may be read once exited is closed
}

func start(t *testing.T, cmd *exec.Cmd) *process {
	t.Helper()
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		t.Fatalf("%v (make test installs and builds what these tests need)", err)
	}
	p := &process{exited: make(chan struct{})}
	go func() {
		p.err = cmd.Wait()
		close(p.exited)
	}()
	t.Cleanup(func() {
		for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
			if !p.running() {
				return
			}
			_ = syscall.Kill(-cmd.Process.Pid, signal) // It may have exited just now.
			p.wait()
		}
	})
	return p
}

func (p *process) running() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

// wait reports whether the process exited in good time.
func (p *process) wait() bool {
	select {
	case <-p.exited:
		return true
	case <-time.After(patience):
		return false
	}
}
