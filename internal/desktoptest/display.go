// Package desktoptest gives tests a private desktop, and on it a Chromium as a person would have it.
package desktoptest

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// patience is how long a condition may take. It is generous because passing never waits for it.
const patience = time.Minute

// Display is an X server with a window manager.
type Display struct {
	// Home stands for the person's home folder.
	Home string

	t      *testing.T
	screen string // the file in which Xvfb draws
}

// NewDisplay points the test's environment at a new desktop, away from the desktop, keychain and files of
// whoever runs the tests.
func NewDisplay(t *testing.T) *Display {
	t.Helper()
	d := &Display{Home: t.TempDir(), t: t}
	d.screen = filepath.Join(d.Home, "Xvfb_screen0")
	// Xvfb prints its display's number once it is ready. Without -r, a key that a busy machine holds too long would repeat.
	server := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1400x950x24", "-nolisten", "tcp", "-noreset", "-r", "-fbdir", d.Home)
	output, err := server.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	d.start(server, syscall.SIGTERM)
	number, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		t.Fatalf("Xvfb did not start: %v", err)
	}
	for name, value := range map[string]string{
		"DISPLAY": ":" + strings.TrimSpace(number), "WAYLAND_DISPLAY": "", "XDG_SESSION_TYPE": "x11", "HOME": d.Home,
		"XDG_CONFIG_HOME": filepath.Join(d.Home, ".config"), "XDG_CACHE_HOME": "", "XDG_DATA_HOME": "", "ERRAND_CHROME_DATA": "",
		"CHROME_CONFIG_HOME":       filepath.Join(d.Home, ".config"), // An empty one puts crash reports in the current folder.
		"DBUS_SESSION_BUS_ADDRESS": "disabled:", "GSETTINGS_BACKEND": "memory", "NO_AT_BRIDGE": "1", "LANG": "C.UTF-8", "LANGUAGE": "en",
	} {
		t.Setenv(name, value)
	}
	d.start(exec.Command("openbox", "--sm-disable"), syscall.SIGKILL)
	d.Until("the window manager", func() bool { return exec.Command("xdotool", "get_num_desktops").Run() == nil })
	return d
}

// start runs a program until the test ends, when its process group gets the signal.
func (d *Display) start(cmd *exec.Cmd, end syscall.Signal) {
	d.t.Helper()
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		d.t.Fatalf("%v (make test installs what these tests need)", err)
	}
	d.t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, end) // It may have exited.
		_ = cmd.Wait()
	})
}

// Until waits for a condition.
func (d *Display) Until(what string, holds func() bool) {
	d.t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(30 * time.Millisecond) {
		if time.Now().After(deadline) {
			d.Photograph("failure")
			d.t.Fatalf("gave up waiting for %s; the window in front is %q", what, d.Front())
		}
	}
}

func (d *Display) xdotool(args ...string) {
	d.t.Helper()
	if output, err := exec.Command("xdotool", args...).CombinedOutput(); err != nil {
		d.t.Fatalf("xdotool %v: %v: %s", args, err, output)
	}
}

// Press presses keys, such as "ctrl+l", one after another.
func (d *Display) Press(keys ...string) { d.xdotool(append([]string{"key"}, keys...)...) }

// Type types text.
func (d *Display) Type(text string) { d.xdotool("type", "--", text) }

// Front returns the title of the window that has the keyboard, or "" when none has.
func (d *Display) Front() string {
	title, _ := exec.Command("xdotool", "getactivewindow", "getwindowname").Output()
	return strings.TrimSpace(string(title))
}

// AwaitFront waits until the title of the window in front begins like this.
func (d *Display) AwaitFront(title string) {
	d.t.Helper()
	d.Until(fmt.Sprintf("%q to be in front", title), func() bool { return strings.HasPrefix(d.Front(), title) })
}

// Photograph saves the screen, in XWD format, when ERRAND_TEST_PICTURES names a folder.
func (d *Display) Photograph(name string) {
	if dir := os.Getenv("ERRAND_TEST_PICTURES"); dir != "" {
		if err := os.WriteFile(filepath.Join(dir, strings.ReplaceAll(d.t.Name(), "/", "-")+"-"+name+".xwd"), d.read(), 0o600); err != nil {
			d.t.Error(err)
		}
	}
}

func (d *Display) read() []byte {
	image, err := os.ReadFile(d.screen)
	if err != nil {
		d.t.Fatal(err)
	}
	return image
}

// green returns how much green a pixel has, from the XWD header's size, bytes per line and colour count.
func (d *Display) green(x, y int) byte {
	image := d.read()
	field := func(n int) int { return int(binary.BigEndian.Uint32(image[4*n:])) }
	return image[field(0)+12*field(19)+y*field(12)+4*x+1]
}
