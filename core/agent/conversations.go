package agent

import (
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"errand/core/llm"
	"errand/core/problem"
	"errand/internal/private"
)

// codeUnsaved marks a file that was asked for and could not be written.
const codeUnsaved = "not_saved"

// conversations writes each step's prompts and replies to a folder.
type conversations struct {
	dir      string
	encoding encoding.Encoding
	// texts are by file name. They are kept so that a word that becomes a secret can be taken out of earlier files.
	texts   map[string]string
	latest  string
	masking int
}

func (c *conversations) open(o Options) (err error) {
	if c.dir, c.texts = o.SaveConversationPath, map[string]string{}; c.dir == "" {
		return nil
	}
	if c.encoding, err = htmlindex.Get(o.SaveConversationEncoding); err == nil {
		err = os.MkdirAll(c.dir, 0o700)
	}
	return c.explain(err)
}

func (c *conversations) note(s State, request llm.Request, reply llm.Reply, err error) {
	if c.dir == "" {
		return
	}
	said := string(reply.JSON)
	if err != nil {
		said = "(" + err.Error() + ")"
	}
	c.latest = fmt.Sprintf("conversation_%s_%d.txt", s.TaskID, s.Steps)
	c.texts[c.latest] += fmt.Sprintf("## system\n%s\n\n## user (pictures: %d)\n%s\n\n## reply\n%s\n\n", request.System, len(request.Pictures), request.User, said)
}

func (c *conversations) save(a *Agent) error {
	masking := a.env.Guard().Masking()
	for name, text := range c.texts {
		if name != c.latest && masking == c.masking {
			continue
		}
		data, err := encoding.HTMLEscapeUnsupported(c.encoding.NewEncoder()).Bytes([]byte(a.mask(text)))
		if err == nil {
			err = private.Write(filepath.Join(c.dir, name), data)
		}
		if err != nil {
			return c.explain(err)
		}
	}
	c.masking = masking
	return nil
}

func (c *conversations) explain(err error) error {
	if err == nil {
		return nil
	}
	return problem.New(codeUnsaved, "Errand could not save the conversation in "+c.dir+".", "Check the folder and the encoding.").Because(err)
}
