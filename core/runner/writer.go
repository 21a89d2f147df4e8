package runner

import (
	"encoding/json"
	"maps"

	"errand/core/agent"
	"errand/core/guard"
	"errand/core/script"
	"errand/storage"
)

// writer masks one run and stores it. A word that was harmless when it was stored can become a secret later,
// when it is typed into a password field, so the writer remembers what it has stored and takes that back.
type writer struct {
	store *storage.Store
	guard *guard.Guard

	// These are what the database holds.
	steps    []Step
	pages    map[int]string
	draft    *script.Automation
	draftRaw string
	agent    *agent.State
	pictures map[int]int64

	// everStored is each text that the files may hold a copy of.
	everStored map[string]bool
	secrets    int
	// needsScrub and stalePictures outlast a failed write.
	needsScrub, stalePictures bool
}

func newWriter(store *storage.Store, guard *guard.Guard) *writer {
	return &writer{store: store, guard: guard, pages: map[int]string{}, pictures: map[int]int64{}, everStored: map[string]bool{}}
}

// write returns the run as people may see it. When it could not be stored, Warning says why.
func (w *writer) write(now state) Run {
	progress := storage.Progress{Pages: map[int]string{}, Pictures: now.pictures}
	secrets := w.guard.Masking()
	recheck := secrets != w.secrets || (secrets > 0 && now.run.Finished())
	if recheck {
		w.findLeaks()
	}
	for step, text := range now.pages {
		if stored, known := w.pages[step]; !known || recheck {
			if text = w.guard.Mask(text); !known || text != stored {
				progress.Pages[step] = text
				w.stalePictures = w.stalePictures || known
			}
		}
	}
	mask := func(text string) string {
		text = w.guard.Mask(text)
		w.everStored[text] = true
		return text
	}
	run := now.run.masked(mask)
	if now.agent != nil && (now.agent != w.agent || recheck) {
		stored := resumable{Setup: now.setup}
		stored.Setup.Options = each(now.setup.Options, mask)
		stored.State, _ = json.Marshal(now.agent.Masked(mask)) // Both were made of JSON.
		progress.State, _ = json.Marshal(stored)
	}
	progress.Run = run.row()
	for _, step := range changedSteps(w.steps, run.Steps) {
		progress.Steps = append(progress.Steps, step.row())
	}

	err := w.commit(progress, now.draft)
	if err == nil {
		w.steps, w.secrets, w.agent = run.Steps, secrets, now.agent
		err = w.scrub()
	}
	return w.complete(run, now.draft != nil, err)
}

func (w *writer) findLeaks() {
	leaks := func(text string) bool { return w.guard.Mask(text) != text }
	w.needsScrub = w.needsScrub || leaks(w.draftRaw)
	for text := range w.everStored {
		if leaks(text) {
			w.needsScrub = true
			delete(w.everStored, text)
		}
	}
}

func (w *writer) commit(progress storage.Progress, draft *script.Automation) (err error) {
	if draft != w.draft {
		progress.Draft = []byte{}
		if draft != nil {
			if progress.Draft, err = draft.Encode(); err != nil {
				return err
			}
		}
	}
	// A page whose text showed the secret shows it in its pictures too.
	if w.stalePictures {
		if err := w.store.DeletePictures(progress.Run.ID); err != nil {
			return err
		}
		clear(w.pictures)
		progress.Pictures, w.stalePictures, w.needsScrub = nil, false, true
	}
	if err := w.store.Write(progress); err != nil {
		return err
	}
	if draft != w.draft {
		w.draft, w.draftRaw = draft, string(progress.Draft)
	}
	maps.Copy(w.pages, progress.Pages)
	for _, picture := range progress.Pictures {
		w.pictures[picture.Position] = picture.ID
	}
	return nil
}

func (w *writer) scrub() error {
	if !w.needsScrub {
		return nil
	}
	err := w.store.Scrub()
	w.needsScrub = err != nil
	return err
}

// complete adds what only the database knows.
func (w *writer) complete(run Run, hasDraft bool, failure error) Run {
	steps := make([]Step, len(run.Steps))
	for i, step := range run.Steps {
		step.Picture = w.pictures[i]
		_, step.HasPageText = w.pages[i]
		steps[i] = step
	}
	for _, id := range w.pictures {
		run.Picture = max(run.Picture, id)
	}
	run.Steps, run.CanSave = steps, hasDraft && run.worthSaving()
	run.CanFollowUp = w.agent != nil && run.Finished()
	run.Warning = ProblemOf(failure)
	return run
}
