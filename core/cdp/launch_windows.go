package cdp

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
)

// setApart gives Chrome a process group of its own, so that Ctrl-C reaches only Errand.
func setApart(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// handOver gives Chrome its pipe.
func handOver(cmd *exec.Cmd, in, out *os.File) {
	cmd.Args = slices.Insert(cmd.Args, 1, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", in.Fd(), out.Fd()))
	cmd.SysProcAttr.AdditionalInheritedHandles = []syscall.Handle{syscall.Handle(in.Fd()), syscall.Handle(out.Fd())}
}

// askToQuit closes Chrome's windows as their buttons would.
func askToQuit(p *os.Process) {
	cmd := exec.Command("taskkill", "/PID", fmt.Sprint(p.Pid))
	cmd.SysProcAttr = &syscall.SysProcAttr{HideWindow: true}
	_ = cmd.Run() // The caller sees whether Chrome has gone.
}

func kill(p *os.Process) {
	_ = p.Kill() // It fails only when the process has ended.
}

// lockName is a file in a user-data folder, which a running browser shares with no other writer.
const lockName = "lockfile"

// ProfileInUse reports whether a browser has this user-data folder open.
func ProfileInUse(dir string) bool { return lockIsHeld(dir) }

func lockIsHeld(dir string) bool {
	lock, err := os.OpenFile(filepath.Join(dir, lockName), os.O_WRONLY, 0)
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	_ = lock.Close() // Nothing was written.
	return false
}
