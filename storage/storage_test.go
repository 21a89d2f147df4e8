package storage

import (
	"bytes"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"errand/core/problem"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v (%v)", err, problem.From(err).Err)
	}
}

func opened(t *testing.T, dir string) *Store {
	t.Helper()
	s, err := Open(dir)
	check(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func added(t *testing.T, s *Store, title string) (Run, *Claim) {
	t.Helper()
	run := Run{Kind: "task", Title: title, Status: "running", CreatedAt: 1}
	claim, err := s.AddRun(&run)
	check(t, err)
	t.Cleanup(claim.Release)
	return run, claim
}

func filesHold(t *testing.T, dir, text string) bool {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(dir, "errand.db*"))
	for _, path := range paths {
		data, err := os.ReadFile(path)
		check(t, err)
		if bytes.Contains(data, []byte(text)) {
			return true
		}
	}
	return false
}

func TestARunIsReadBackAfterARestart(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "odd ?#%20 name")
	s := opened(t, dir)
	run, claim := added(t, s, "Order a gear'); DROP TABLE runs; --")
	run.Status, run.Answer, run.StepCount, run.Downloads = "stopped", "Half", 2, []string{"/a/b.pdf"}
	run.Problem = &Problem{Code: "gone", What: "It is gone.", Next: "Look."}
	page := strings.Repeat("[1] button “Größe”\n", 2000)
	progress := Progress{Run: run, Draft: []byte(`{"version":1}`), Pages: map[int]string{1: page},
		Steps:    []Step{{Position: 0, Label: "Open", Status: "done"}, {Position: 1, Label: "Click", Status: "stopped", Problem: run.Problem}},
		Pictures: []Picture{{Position: 1, JPEG: []byte{1}}, {Position: 1, JPEG: []byte{2}}}}
	check(t, s.Write(progress))
	claim.Release()
	check(t, s.Close())

	s = opened(t, dir)
	got, steps, err := s.Run(run.ID)
	check(t, err)
	run.Picture, run.HasDraft = progress.Pictures[1].ID, true
	progress.Steps[1].Picture, progress.Steps[1].HasPage = run.Picture, true
	if !reflect.DeepEqual(got, run) || !reflect.DeepEqual(steps, progress.Steps) {
		t.Errorf("read %+v %+v\nwant %+v %+v", got, steps, run, progress.Steps)
	}
	if jpeg, err := s.Picture(got.Picture); err != nil || !bytes.Equal(jpeg, []byte{2}) {
		t.Errorf("picture %v, %v", jpeg, err)
	}
	if text, err := s.PageText(run.ID, 1); err != nil || text != page {
		t.Errorf("page text of %d bytes, %v", len(text), err)
	}
	var stored int
	check(t, s.db.QueryRow(`SELECT length(brotli) FROM pages`).Scan(&stored))
	if stored > len(page)/20 {
		t.Errorf("%d bytes of text take %d", len(page), stored)
	}
}

func TestTheFolderAndDatabaseArePrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no permission bits")
	}
	dir := t.TempDir()
	check(t, os.Chmod(dir, 0o755))
	added(t, opened(t, dir), "Task")
	check(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is %v", path, info.Mode())
		}
		return err
	}))
}

func TestOnlyARunWithNoOwnerIsInterrupted(t *testing.T) {
	dir := t.TempDir()
	owner, other := opened(t, dir), opened(t, dir)
	run, claim := added(t, owner, "Task")
	run.StepCount = 2
	check(t, owner.Write(Progress{Run: run, Steps: []Step{{Position: 0, Status: "done"}, {Position: 1, Status: "running"}}}))

	if got, _, err := other.Run(run.ID); err != nil || got.Status != "running" {
		t.Errorf("an owned run is %q, %v", got.Status, err)
	}
	if err := other.DeleteRun(run.ID); !problem.Is(err, problem.BadInput) {
		t.Errorf("deleting an owned run: %v", err)
	}
	claim.Release()
	got, steps, err := other.Run(run.ID)
	check(t, err)
	if got.Status != "interrupted" || steps[0].Status != "done" || steps[1].Status != "interrupted" {
		t.Errorf("an orphan is %+v %+v", got, steps)
	}
}

func TestManyOpenAFreshFolderAndWriteAtOnce(t *testing.T) {
	const writers = 8
	dir := filepath.Join(t.TempDir(), "data")
	var group sync.WaitGroup
	for i := range writers {
		group.Go(func() {
			s, err := Open(dir)
			if err != nil {
				t.Error(err, problem.From(err).Err)
				return
			}
			defer func() { _ = s.Close() }()
			run := Run{Kind: "replay", Title: fmt.Sprint(i), Status: "running"}
			claim, err := s.AddRun(&run)
			if err != nil {
				t.Error(err)
				return
			}
			defer claim.Release()
			for position := range 10 {
				run.StepCount++
				if err := s.Write(Progress{Run: run, Steps: []Step{{Position: position, Status: "done"}}}); err != nil {
					t.Error(err)
				}
				if got, _, err := s.Run(run.ID); err != nil || got.Status != "running" {
					t.Errorf("a live run is %q, %v", got.Status, err)
				}
			}
		})
	}
	group.Wait()
	runs, err := opened(t, dir).Runs(0, 100)
	check(t, err)
	if len(runs) != writers || runs[0].StepCount != 10 {
		t.Errorf("stored %+v", runs)
	}
}

func nextRelease(t *testing.T, statement string) fs.FS {
	t.Helper()
	next := fstest.MapFS{"9999_next.sql": {Data: []byte("-- +goose Up\n" + statement)}}
	names, _ := fs.Glob(migrations(), "*.sql")
	for _, name := range names {
		data, err := fs.ReadFile(migrations(), name)
		check(t, err)
		next[name] = &fstest.MapFile{Data: data}
	}
	return next
}

func TestAnUpgradeLeavesABackupAndIsThenRefusedByThisVersion(t *testing.T) {
	dir := t.TempDir()
	s := opened(t, dir)
	check(t, s.SetSettings(map[string]string{"browser": "guest"}))
	check(t, s.Close())

	if _, err := open(dir, nextRelease(t, "DELETE FROM settings;\nNOT SQL;")); !problem.Is(err, CodeStorage) {
		t.Fatalf("a broken upgrade gave %v", err)
	}
	newer, err := open(dir, nextRelease(t, "UPDATE settings SET value = value || ' upgraded';"))
	check(t, err)
	if settings, _ := newer.Settings(); settings["browser"] != "guest upgraded" {
		t.Errorf("after the upgrade: %v", settings)
	}
	check(t, newer.Close())
	if _, err := Open(dir); !problem.Is(err, CodeNewer) {
		t.Errorf("a newer database gave %v", err)
	}

	backups, _ := filepath.Glob(filepath.Join(dir, "errand-v*"))
	if len(backups) != 1 {
		t.Fatalf("backups: %v", backups)
	}
	check(t, os.Rename(backups[0], filepath.Join(dir, databaseName)))
	if settings, _ := opened(t, dir).Settings(); settings["browser"] != "guest" {
		t.Errorf("from the backup: %v", settings)
	}
}

func TestADamagedDatabaseIsNamedAndLeftAlone(t *testing.T) {
	dir := t.TempDir()
	junk := bytes.Repeat([]byte("not a database "), 500)
	check(t, os.WriteFile(filepath.Join(dir, databaseName), junk, 0o600))
	if _, err := Open(dir); err == nil || !strings.Contains(err.Error(), "is damaged") || !filesHold(t, dir, string(junk)) {
		t.Errorf("got %v", err)
	}
}

func TestScrubLeavesNoReplacedText(t *testing.T) {
	const marker = "tangerine-4471"
	dir := t.TempDir()
	s := opened(t, dir)
	opened(t, dir) // another connection keeps the log file alive
	run, _ := added(t, s, "Sign in with "+marker)
	random := rand.New(rand.NewPCG(1, 2))
	run.StepCount = 200
	for _, text := range []string{marker, "hidden"} {
		run.Title = "Sign in with " + text
		for _, position := range random.Perm(run.StepCount) {
			check(t, s.Write(Progress{Run: run, Steps: []Step{{Position: position, Label: text + strings.Repeat("x", random.IntN(600))}}}))
		}
	}
	if !filesHold(t, dir, marker) {
		t.Fatal("the text was never in the files, so this proves nothing")
	}
	check(t, s.Scrub())
	if filesHold(t, dir, marker) {
		t.Error("the replaced text is still in the files")
	}
}

func TestDeletingARunGivesItsSpaceBackAndNeverItsID(t *testing.T) {
	dir := t.TempDir()
	s := opened(t, dir)
	run, claim := added(t, s, "Private business")
	check(t, s.Write(Progress{Run: run, Pictures: []Picture{{JPEG: make([]byte, 2<<20)}}}))
	claim.Release()
	check(t, s.DeleteRun(run.ID))

	info, err := os.Stat(s.path())
	check(t, err)
	if info.Size() > 1<<20 || filesHold(t, dir, "Private business") {
		t.Errorf("the run is still in the database of %d bytes", info.Size())
	}
	if _, _, err := s.Run(run.ID); !problem.Is(err, CodeNotFound) {
		t.Errorf("reading it gave %v", err)
	}
	if next, _ := added(t, s, "Next"); next.ID == run.ID {
		t.Error("its ID was used again")
	}
}

func TestAutomationNamesDifferByMoreThanCase(t *testing.T) {
	s := opened(t, t.TempDir())
	run, _ := added(t, s, "Task")
	first, err := s.AddAutomation(Automation{Name: "Überweisung", Files: []string{"/a"}, Script: []byte("{}")}, run.ID)
	check(t, err)
	second, err := s.AddAutomation(Automation{Name: "ÜBERWEISUNG", Script: []byte("{}")}, 0)
	check(t, err)
	if a, _ := s.Automation(second); a.Name != "ÜBERWEISUNG (2)" {
		t.Errorf("the second is called %q", a.Name)
	}
	if err := s.RenameAutomation(second, "überweisung"); !problem.Is(err, problem.BadInput) {
		t.Errorf("taking a name in use gave %v", err)
	}
	if id, _ := s.AutomationNamed("u\u0308berweisung"); id != first {
		t.Errorf("found %d, want %d", id, first)
	}
	if last, _ := s.LastRuns(); len(last) != 1 || last[0].AutomationID != first {
		t.Errorf("last runs: %+v", last)
	}
	check(t, s.DeleteAutomation(first))
	if got, _, err := s.Run(run.ID); err != nil || got.AutomationID != 0 {
		t.Errorf("its run is now %+v, %v", got, err)
	}
}
