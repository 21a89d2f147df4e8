//go:build unix

package cdp

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// setApart gives Chrome a process group of its own, so that Ctrl-C reaches only Errand.
func setApart(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

// handOver gives Chrome its pipe.
func handOver(cmd *exec.Cmd, in, out *os.File) { cmd.ExtraFiles = []*os.File{in, out} }

func kill(p *os.Process) {
	_ = syscall.Kill(-p.Pid, syscall.SIGKILL) // It fails only when the group has ended.
}

// askToQuit is Chrome's own Quit. SIGTERM would mean a system shutdown, for which it cuts corners.
func askToQuit(p *os.Process) {
	_ = p.Signal(syscall.SIGINT) // It fails only when the process has ended.
}

// lockName is a link to "host-pid" in a user-data folder, which outlives a killed browser.
const lockName = "SingletonLock"

func lockIsHeld(dir string) bool {
	lock, err := os.Readlink(filepath.Join(dir, lockName))
	if err != nil {
		return false
	}
	pid, err := strconv.Atoi(lock[strings.LastIndex(lock, "-")+1:])
	return err == nil && pid > 0 && !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH)
}

// ProfileInUse reports whether a browser has this user-data folder open.
func ProfileInUse(dir string) bool {
	// After a restart the lock's number may be another program's. A running Chrome also has a socket.
	_, err := os.Stat(filepath.Join(dir, "SingletonSocket"))
	return !errors.Is(err, fs.ErrNotExist) && lockIsHeld(dir)
}
