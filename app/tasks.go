package app

import (
	"fmt"
	"sync"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"errand/core/agent"
	"errand/core/problem"
	"errand/core/runner"
)

// Tasks starts tasks and their follow-ups, and keeps the options that they all share.
type Tasks struct {
	*session
	// picked holds the paths that came from the system's dialog. A task may read and upload no others.
	picked sync.Map
}

// PickFiles shows the system's file dialog. It returns none when the person cancels.
func (s *Tasks) PickFiles() ([]string, error) {
	paths, err := runtime.OpenMultipleFilesDialog(s.ctx, runtime.OpenDialogOptions{Title: "Attach files"})
	for _, path := range paths {
		s.picked.Store(path, true)
	}
	return append([]string{}, paths...), err
}

// Start begins a task, or follows up the run after unless that is 0. An empty follow-up resumes.
func (s *Tasks) Start(task string, files []string, use runner.BrowserUse, after int64) (runner.Run, error) {
	for _, path := range files {
		if _, picked := s.picked.Load(path); !picked {
			return runner.Run{}, problem.New(problem.BadInput, "One of the files was not chosen in the file dialog.", "Remove it and attach it again.")
		}
	}
	return s.runner.StartTask(runner.TaskRequest{
		Task: task, Files: files, Use: use, After: after, Options: []string{"calculate_cost=true", "keep_alive=true"},
	})
}

// TaskOptions are options by name, written as on the command line.
type TaskOptions struct {
	Saved    map[string]string `json:"saved"`
	Defaults map[string]string `json:"defaults"`
}

func (s *Tasks) Options() (TaskOptions, error) {
	saved, err := s.runner.TaskOptions()
	o, defaults := agent.DefaultOptions(), map[string]string{}
	for name, value := range map[string]any{
		"use_judge": o.UseJudge, "use_vision": o.UseVision, "flash_mode": o.FlashMode, "demo_mode": o.DemoMode,
		"allow_scripts": o.AllowScripts, "max_steps": o.MaxSteps, "max_cost": o.MaxCost,
	} {
		defaults[name] = fmt.Sprint(value)
	}
	return TaskOptions{Saved: saved, Defaults: defaults}, err
}

// SaveOptions changes the options that it names. An empty value brings the default back.
func (s *Tasks) SaveOptions(options map[string]string) error {
	return s.runner.SaveTaskOptions(options)
}
