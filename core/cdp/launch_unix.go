//go:build unix

package cdp

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// handOver gives Chrome its pipe, and a process group of its own so that Ctrl-C reaches only Errand.
func handOver(cmd *exec.Cmd, in, out *os.File) {
	cmd.ExtraFiles = []*os.File{in, out}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
}

func kill(p *os.Process) {
	_ = syscall.Kill(-p.Pid, syscall.SIGKILL) // It fails only when the group has ended.
}

// profileInUse reads Chrome's lock, a link to "host-pid" that outlives a killed browser.
func profileInUse(dir string) bool {
	lock, err := os.Readlink(filepath.Join(dir, "SingletonLock"))
	if err != nil {
		return false
	}
	pid, err := strconv.Atoi(lock[strings.LastIndex(lock, "-")+1:])
	if err != nil || syscall.Kill(pid, 0) != nil {
		return false
	}
	// After a restart the number may be another program's. A running Chrome also has a socket.
	_, err = os.Stat(filepath.Join(dir, "SingletonSocket"))
	return err == nil
}
