package cdp

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"errand/core/problem"
)

// SwitchAddress is the page on which the person lets other programs use their browser. No program can open it for them.
const SwitchAddress = "chrome://inspect/#remote-debugging"

// Codes of the Problems in reaching the person's browser.
const (
	CodeSwitchOff  = "mine_off"
	CodeNotRunning = "mine_closed"
	CodeRefused    = "mine_refused"
	CodeForbidden  = "browser_forbidden"
)

const (
	probeLimit = 3 * time.Second
	anySocket  = "/devtools/browser"
	switchHelp = "paste " + SwitchAddress + " into its address bar, and tick “Allow remote debugging for this browser instance”."
)

// Tests replace these.
var (
	// usualPort is where the switch listens unless that port is taken.
	usualPort = "9222"
	readFile  = os.ReadFile
)

var (
	activePort = regexp.MustCompile(`^([1-9]\d{0,4})\r?\n(` + anySocket + `[\w/-]*)\s*$`)

	errNotRunning = problem.New(CodeNotRunning, "Your Chrome is not open.", "Open it and try again. The first time, also "+switchHelp)
	errForbidden  = problem.New(CodeForbidden, "Whoever manages this computer has forbidden other programs to use this browser.",
		"Ask them about the policy RemoteDebuggingAllowed, or use another browser.")
)

// Switch is a browser of the person's that has remote debugging switched on.
type Switch struct {
	// Name is Chrome, Chromium, Edge or Brave.
	Name string

	host, socket string
	since        time.Time
}

// FindSwitch returns the browser that was switched on last, or a Problem that says why there is none.
// The person sees nothing of it.
func FindSwitch(ctx context.Context) (Switch, error) {
	folders := everydayFolders()
	var announced []Switch
	for _, folder := range folders {
		if s, found := folder.announced(); found {
			announced = append(announced, s)
		}
	}
	slices.SortStableFunc(announced, func(a, b Switch) int { return b.since.Compare(a.since) })
	for _, s := range announced {
		if s.answers(ctx) {
			return s, nil
		}
	}
	open := slices.DeleteFunc(folders, func(folder everyday) bool { return !folder.mayBeOpen() })
	if len(open) == 0 {
		return Switch{}, errNotRunning
	}
	for _, folder := range open {
		if !folder.forbidden() {
			return Switch{}, problem.New(CodeSwitchOff, "Your "+folder.name+" does not let Errand in yet.", "To let it, "+switchHelp)
		}
	}
	return Switch{}, errForbidden
}

// announced reads the file in which a browser names its port. The file outlives the browser and the switch,
// and the port may then be another browser's, so it counts only if it is newer than the browser's start.
func (e everyday) announced() (Switch, bool) {
	path := filepath.Join(e.dir, "DevToolsActivePort")
	content, err := readFile(path)
	if err != nil {
		// macOS keeps other programs out of Chrome's folder. The person is still asked, in the browser that answers.
		return Switch{Name: e.name, host: net.JoinHostPort("127.0.0.1", usualPort), socket: anySocket}, errors.Is(err, fs.ErrPermission)
	}
	lines := activePort.FindSubmatch(content)
	file, err := os.Stat(path)
	lock, lockErr := os.Lstat(filepath.Join(e.dir, lockName))
	if lines == nil || err != nil || lockErr != nil || file.ModTime().Before(lock.ModTime()) || !lockIsHeld(e.dir) {
		return Switch{}, false
	}
	return Switch{Name: e.name, host: net.JoinHostPort("127.0.0.1", string(lines[1])), socket: string(lines[2]), since: file.ModTime()}, true
}

func (e everyday) mayBeOpen() bool {
	_, err := os.Lstat(filepath.Join(e.dir, lockName))
	return errors.Is(err, fs.ErrPermission) || lockIsHeld(e.dir)
}

// answers makes a plain request, since it is a WebSocket handshake that raises the Allow dialog. Behind the
// switch it is not found; a browser started with a debugging port names its socket, which must be the folder's.
func (s Switch) answers(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, probeLimit)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+s.host+"/json/version", nil)
	if err != nil {
		return false
	}
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return false
	}
	defer func() { _ = response.Body.Close() }()
	var version struct {
		Socket string `json:"webSocketDebuggerUrl"`
	}
	return response.StatusCode == http.StatusNotFound ||
		json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&version) == nil && strings.HasSuffix(version.Socket, s.socket)
}

// Connect raises the Allow dialog and waits for the answer. Chrome leaves the dialog up when ctx ends, and a
// second call would put another behind it.
func (s Switch) Connect(ctx context.Context) (*Browser, error) {
	b, err := dial(ctx, "ws://"+s.host+s.socket, s.host)
	switch {
	case err == nil:
		return b, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case strings.Contains(err.Error(), "403 Forbidden"): // The client gives the status only as text.
		return nil, problem.New(CodeRefused, "Errand was not allowed into your "+s.Name+".", "Try again, and choose Allow when "+s.Name+" asks.").Because(err)
	}
	return nil, problem.New(CodeNotRunning, "Your "+s.Name+" was closed or switched off before it let Errand in.", "Open it and try again.").Because(err)
}
