//go:build e2e

package e2e

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// display is a private X server with a window manager.
type display struct {
	t    *testing.T
	name string
}

func newDisplay(t *testing.T, home string) *display {
	t.Helper()
	// Xvfb picks a free display and prints its number once it is ready. Without -r, a key that a busy
	// machine holds down too long would repeat.
	server := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp", "-noreset", "-r")
	output, err := server.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	start(t, server)
	number, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		t.Fatalf("Xvfb did not start: %v", err)
	}
	d := &display{t: t, name: ":" + strings.TrimSpace(number)}

	manager := exec.Command("openbox", "--sm-disable")
	manager.Env = d.environment(home)
	start(t, manager)
	eventually(t, func() error {
		_, err := d.try("get_num_desktops")
		return err
	})
	return d
}

// environment keeps a program away from the desktop, keychain and files of whoever runs the tests.
func (d *display) environment(home string) []string {
	return []string{
		"DISPLAY=" + d.name, "HOME=" + home, "PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8",
		"DBUS_SESSION_BUS_ADDRESS=disabled:", "GSETTINGS_BACKEND=memory", "NO_AT_BRIDGE=1",
	}
}

// try runs xdotool on this display.
func (d *display) try(args ...any) (string, error) {
	cmd := exec.Command("xdotool")
	for _, arg := range args {
		cmd.Args = append(cmd.Args, fmt.Sprint(arg))
	}
	cmd.Env = d.environment("")
	output, err := cmd.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%v: %w: %s", cmd.Args, err, output)
	}
	return strings.TrimSpace(string(output)), nil
}

func (d *display) do(args ...any) string {
	d.t.Helper()
	output, err := d.try(args...)
	if err != nil {
		d.t.Fatal(err)
	}
	return output
}

// front waits until the window that has the keyboard has a title with this beginning, and returns its ID.
func (d *display) front(title string) (id string) {
	d.t.Helper()
	eventually(d.t, func() (err error) {
		id, err = d.inFront(title)
		return err
	})
	return id
}

func (d *display) inFront(title string) (id string, err error) {
	if id, err = d.try("getactivewindow"); err != nil {
		return "", err
	}
	name, err := d.try("getwindowname", id)
	if err == nil && !strings.HasPrefix(name, title) {
		err = fmt.Errorf("the window in front is %q, not %q", name, title)
	}
	return id, err
}

func (d *display) press(keys string) {
	d.t.Helper()
	d.do("key", keys)
}

func (d *display) write(text string) {
	d.t.Helper()
	d.do("type", "--", text)
}
