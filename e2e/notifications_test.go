//go:build e2e

package e2e

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/godbus/dbus/v5"
)

const (
	notificationsName = "org.freedesktop.Notifications"
	notificationsPath = "/org/freedesktop/Notifications"
	// The bus is told of no services, so it starts no keychain.
	busConfig = `<busconfig><type>session</type><listen>unix:path=%s</listen><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`
)

// notifications is the part of a desktop that shows notifications, on a bus of the test's own.
type notifications struct {
	t    *testing.T
	conn *dbus.Conn

	mu sync.Mutex
	// texts has everything that each notification came with, by its ID less one. A withdrawn one is empty.
	texts []string
}

func (c *computer) addNotifications() *notifications {
	t := c.t
	t.Helper()
	if err := os.WriteFile(c.path("bus.conf"), fmt.Appendf(nil, busConfig, c.path("bus")), 0o600); err != nil {
		t.Fatal(err)
	}
	daemon := exec.Command("dbus-daemon", "--nofork", "--print-address", "--config-file", c.path("bus.conf"))
	output, err := daemon.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	start(t, daemon)
	address, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		t.Fatalf("the bus did not start: %v", err)
	}
	address = strings.TrimSpace(address)
	c.env = append(c.env, "DBUS_SESSION_BUS_ADDRESS="+address)

	n := &notifications{t: t}
	if n.conn, err = dbus.Connect(address); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = n.conn.Close() })
	if err := n.conn.Export(n, notificationsPath, notificationsName); err != nil {
		t.Fatal(err)
	}
	if _, err := n.conn.RequestName(notificationsName, dbus.NameFlagDoNotQueue); err != nil {
		t.Fatal(err)
	}
	return n
}

func (n *notifications) Notify(_ string, _ uint32, _, title, body string, actions []string, hints map[string]dbus.Variant, _ int32) (uint32, *dbus.Error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.texts = append(n.texts, fmt.Sprintln(title, body, actions, hints))
	return uint32(len(n.texts)), nil
}

func (n *notifications) CloseNotification(id uint32) *dbus.Error {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.texts[id-1] = ""
	return nil
}

// await waits until so many notifications are on show, and returns their texts.
func (n *notifications) await(count int) (shown []string) {
	n.t.Helper()
	eventually(n.t, func() error {
		n.mu.Lock()
		defer n.mu.Unlock()
		if shown = slices.DeleteFunc(slices.Clone(n.texts), func(text string) bool { return text == "" }); len(shown) != count {
			return fmt.Errorf("the desktop shows %q, not %d notifications", shown, count)
		}
		return nil
	})
	return shown
}

// clickLatest clicks the last notification, which closes it.
func (n *notifications) clickLatest() {
	n.t.Helper()
	n.mu.Lock()
	defer n.mu.Unlock()
	n.texts[len(n.texts)-1] = ""
	if err := n.conn.Emit(notificationsPath, notificationsName+".ActionInvoked", uint32(len(n.texts)), "default"); err != nil {
		n.t.Fatal(err)
	}
}
