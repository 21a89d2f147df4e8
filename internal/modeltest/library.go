package modeltest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

// Download is a model in Ollama's library.
type Download struct {
	Traits Traits
	// Files are the sizes of its files.
	Files []int64
	// Hold, if set, stops the download halfway through the last file until it is closed.
	Hold chan struct{}
	// Error, if set, ends the download there, as does BreakOff without a word.
	Error    string
	BreakOff bool
}

// SetLibrary says which models can be pulled.
func (s *Server) SetLibrary(library map[string]Download) { s.locked(func() { s.library = library }) }

func (s *Server) ollamaPull(w http.ResponseWriter, r *http.Request) {
	var request struct{ Model string }
	s.read(r, &request)
	send := func(line object) {
		_ = json.NewEncoder(w).Encode(line) // A client that has gone is the test's business.
		_ = http.NewResponseController(w).Flush()
	}
	name := strings.TrimSuffix(request.Model, ":latest")
	var download Download
	var found bool
	s.locked(func() { download, found = s.library[name] })
	send(object{"status": "pulling manifest"})
	if !found {
		send(object{"error": "pull model manifest: file does not exist"})
		return
	}
	for i, size := range download.Files {
		digest := fmt.Sprintf("sha256:%064d", i)
		progress := func(completed int64) {
			send(object{"status": "pulling " + digest[7:19], "digest": digest, "total": size, "completed": completed})
		}
		progress(0)
		progress(size / 2)
		if i == len(download.Files)-1 && !s.pastHalfway(r, download, send) {
			return
		}
		progress(size)
	}
	send(object{"status": "verifying sha256 digest"})
	send(object{"status": "writing manifest"})
	s.Install(name, download.Traits)
	send(object{"status": "success"})
}

func (s *Server) pastHalfway(r *http.Request, download Download, send func(object)) bool {
	if download.Hold != nil {
		select {
		case <-download.Hold:
		case <-r.Context().Done():
			return false
		case <-s.closing:
			return false
		}
	}
	if download.Error != "" {
		send(object{"error": download.Error})
	}
	return download.Error == "" && !download.BreakOff
}
