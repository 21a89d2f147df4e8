//go:build e2e

package e2e

import (
	"flag"
	"fmt"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"time"
)

// These are for looking at the window's design. No test depends on them.
var (
	pictureDir = flag.String("pictures", "", "save a picture of each state of the window in this folder (needs ImageMagick)")
	dark       = flag.Bool("dark", false, "use the dark theme")
	small      = flag.Bool("small", false, "shrink the window to 900x600")

	pictureCount atomic.Int32
)

func (w *window) takePicture() {
	w.t.Helper()
	if *pictureDir == "" {
		return
	}
	time.Sleep(900 * time.Millisecond) // for buttons to wake and fades to end
	name := fmt.Sprintf("%03d-%s.png", pictureCount.Add(1), w.t.Name())
	output, err := exec.Command("import", "-display", w.name, "-window", w.id, filepath.Join(*pictureDir, name)).CombinedOutput()
	if err != nil {
		w.t.Fatalf("%v: %s", err, output)
	}
}
