// Package app is Errand's window: it binds core/runner to the frontend, one service to a subject.
// It is the only package that imports Wails.
package app

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
	"github.com/wailsapp/wails/v2/pkg/options/mac"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"errand/core/problem"
	"errand/core/runner"
)

// codeNoWindow marks a window that could not be opened at all.
const codeNoWindow = "no_window"

const title = "Errand"

// changedEvent carries a runner.Event's type and its run's ID, or 0. The frontend reads the rest back.
const changedEvent = "changed"

// session is what the services share. Wails binds every exported method, so it has none.
type session struct {
	// ctx ends when the window closes. It may be read once started is closed.
	ctx       context.Context
	started   chan struct{}
	runner    *runner.Runner
	attention *attention
	// failure is why runner is nil. The frontend then shows it and calls nothing else.
	failure error
}

// Open shows the window and returns once it has been closed, and the runner and its browser with it.
func Open(config runner.Config, frontend fs.FS, icon []byte) error {
	s := &session{started: make(chan struct{}), attention: newAttention()}
	switch {
	case builtWith("bindings"):
		// Wails only writes the TypeScript types, which must not touch the data folder.
		return s.show(frontend, icon)
	case !builtWith("production") && !builtWith("dev"):
		return problem.New(codeNoWindow, "This copy of Errand was built as a command line only, without its window.",
			"Run “make run” in Errand's folder to build and open the window, or “errand --help” for the commands.")
	}

	shutOutInspector()
	config.AskAboutCloud = true
	s.runner, s.failure = runner.Open(config)
	err := s.show(frontend, icon)
	if s.failure != nil {
		return s.failure
	}
	if closeErr := s.runner.Close(); err == nil {
		err = closeErr
	}
	return err
}

func (s *session) show(frontend fs.FS, icon []byte) (err error) {
	// Wails panics when GTK cannot reach a display.
	defer func() {
		if cause := recover(); cause != nil {
			err = problem.New(codeNoWindow, "Errand could not open its window, most likely because there is no display.",
				"Start it from a desktop, or try the command line: errand demo --headless").Because(fmt.Errorf("%v", cause))
		}
	}()
	open, closed := context.WithCancel(context.Background())
	defer closed()

	return wails.Run(&options.App{
		Title:          title,
		Width:          1120,
		Height:         760,
		MinWidth:       900,
		MinHeight:      600,
		AssetServer:    &assetserver.Options{Assets: frontend},
		Bind:           []any{&Desktop{s}, &Runs{s}, &Tasks{session: s}, &Models{s}, &Automations{s}, &Settings{s}, &Browsers{s}, &Vault{s}, &Sites{s}},
		ErrorFormatter: formatError,
		OnStartup:      func(ctx context.Context) { s.start(ctx, open) },
		Linux:          &linux.Options{Icon: icon, ProgramName: "errand", WebviewGpuPolicy: linux.WebviewGpuPolicyNever},
		Mac:            &mac.Options{About: &mac.AboutInfo{Title: title, Icon: icon}},
	})
}

// start relays the runner's events to the frontend for as long as open lasts.
func (s *session) start(wailsCtx, open context.Context) {
	defer close(s.started)
	ctx, cancel := context.WithCancel(wailsCtx)
	context.AfterFunc(open, cancel)
	s.ctx = ctx
	if s.runner == nil {
		return
	}
	go s.attention.serve(ctx)
	context.AfterFunc(ctx, s.runner.Subscribe(func(event runner.Event) {
		var runID int64
		if event.Run != nil {
			runID = event.Run.ID
			s.attention.note(event.Run)
		}
		runtime.EventsEmit(ctx, changedEvent, event.Type, runID)
	}))
}

// shutOutInspector keeps WebKit from opening its inspector's port, which has no password. With one of these
// variables left in the environment, anyone who could reach the port could answer approvals and read History.
func shutOutInspector() {
	if builtWith("e2e") || builtWith("dev") {
		return
	}
	for _, name := range []string{"WEBKIT_INSPECTOR_SERVER", "WEBKIT_INSPECTOR_HTTP_SERVER"} {
		_ = os.Unsetenv(name) // It fails only for a malformed name.
	}
}

// formatError returns a runner.Problem as JSON text, because Wails flattens an object to a message.
func formatError(err error) any {
	text, _ := json.Marshal(runner.ProblemOf(err)) // Four strings always encode.
	return string(text)
}

// builtWith reports whether this program was built with a tag. Wails picks its behaviour by tags.
func builtWith(tag string) bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.ContainsFunc(info.Settings, func(setting debug.BuildSetting) bool {
		return setting.Key == "-tags" && slices.Contains(strings.Split(setting.Value, ","), tag)
	})
}
