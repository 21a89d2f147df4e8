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

// handOver gives Chrome its pipe, and a process group of its own so that Ctrl-C reaches only Errand.
func handOver(cmd *exec.Cmd, in, out *os.File) {
	cmd.Args = slices.Insert(cmd.Args, 1, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", in.Fd(), out.Fd()))
	cmd.SysProcAttr = &syscall.SysProcAttr{
		CreationFlags:              syscall.CREATE_NEW_PROCESS_GROUP,
		AdditionalInheritedHandles: []syscall.Handle{syscall.Handle(in.Fd()), syscall.Handle(out.Fd())},
	}
}

func kill(p *os.Process) {
	_ = p.Kill() // It fails only when the process has ended.
}

// profileInUse tries Chrome's lock file, which a running browser shares with no other writer.
func profileInUse(dir string) bool {
	lock, err := os.OpenFile(filepath.Join(dir, "lockfile"), os.O_WRONLY, 0)
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	_ = lock.Close() // Nothing was written.
	return false
}
