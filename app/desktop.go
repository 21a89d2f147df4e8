package app

import "github.com/wailsapp/wails/v2/pkg/runtime"

// Desktop is what the window asks of the computer itself.
type Desktop struct{ *session }

// Ready returns once the other services may be called, or says why they may not.
func (s *Desktop) Ready() error {
	<-s.started
	return s.failure
}

// PickFile shows the system's file dialog. It returns "" when the person cancels.
func (s *Desktop) PickFile(title string) (string, error) {
	return runtime.OpenFileDialog(s.ctx, runtime.OpenDialogOptions{Title: title})
}

// PickFolder is PickFile for a folder. A browser's is often a hidden one.
func (s *Desktop) PickFolder(title string) (string, error) {
	return runtime.OpenDirectoryDialog(s.ctx, runtime.OpenDialogOptions{Title: title, ShowHiddenFiles: true})
}

// SetInFront says whether the window has the keyboard, in which case a question needs no notification.
func (s *Desktop) SetInFront(inFront bool) { s.attention.setInFront(inFront) }
