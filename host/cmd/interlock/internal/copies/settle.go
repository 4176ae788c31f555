package copies

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// Nobody tells us when a call has run. But when the next one is about to, the files are as the last one left them.

// recent names the copies of a project that the next one looks back at. Losing it loses no file.
type recent struct {
	// Open are those whose calls may not have run yet.
	Open []string `json:"open"`
	// Precaution is the latest that was taken as one. The next will mostly hold the same files.
	Precaution string `json:"precaution"`
}

const (
	mostOpen = 32
	// settleTime bounds the reading of what earlier calls left. A file that is not read stays unknown.
	settleTime = 250 * time.Millisecond
	// Calls that come within sideBySide of each other may be run at once.
	sideBySide = time.Second
)

func (s Store) recentFile(project Path) string {
	return filepath.Join(s.projectDir(project), "recent.json")
}

func (s Store) readRecent(project Path) recent {
	var r recent
	data, _ := os.ReadFile(s.recentFile(project))
	_ = json.Unmarshal(data, &r)
	return r
}

// loadRecent is nil for a copy that has gone since.
func (s Store) loadRecent(project Path, name string) *Copy {
	c, _ := s.load(filepath.Join(s.projectDir(project), filepath.Base(name)))
	return c
}

// Settle notes how a project's last calls left their files. It gives up soon if the store is busy.
func (s Store) Settle(project Path) {
	if s.dir == "" || project == "" || len(s.readRecent(project).Open) == 0 {
		return
	}
	deadline := time.Now().Add(settleTime)
	if unlock, err := s.lock(deadline); err == nil {
		defer unlock()
		s.settleBefore(&Copy{Project: project}, deadline)
	}
}

// settleBefore brings the recent copies up to date, now that next has been taken, if it has an ID.
// Whatever it fails to write leaves an earlier copy as it was, so it reports no error.
func (s Store) settleBefore(next *Copy, deadline time.Time) {
	if soon := time.Now().Add(settleTime); soon.Before(deadline) {
		deadline = soon
	}
	held, disk := make(map[Path]Version, len(next.Files)), newObserver(deadline)
	for _, f := range next.Files {
		held[f.Path], disk.seen[f.Path] = f.version(), f.version()
	}
	was := s.readRecent(next.Project)
	now, names := recent{Precaution: was.Precaution}, was.Open
	if slices.ContainsFunc(next.Files, func(f File) bool { return f.Precaution }) {
		if now.Precaution = filepath.Base(s.copyFile(next)); !slices.Contains(names, was.Precaution) {
			names = append(slices.Clip(names), was.Precaution)
		}
	}
	for _, name := range names {
		c := s.loadRecent(next.Project, name)
		if c == nil {
			continue
		}
		isOpen, sameReply := slices.Contains(was.Open, name), c.Reply != "" && c.Reply == next.Reply
		before := slices.Clone(c.Files)
		// What a precaution holds passes to the next copy that has it too, so a day of tests leaves one copy.
		c.Files = slices.DeleteFunc(c.Files, func(f File) bool {
			return f.Precaution && held[f.Path] == f.version() && (f.After == "" || f.wasSpared())
		})
		if isOpen && (sameReply || !c.observe(disk)) {
			now.Open = append(now.Open, name)
		}
		if !slices.Equal(before, c.Files) {
			_ = s.save(c)
		}
	}
	if next.ID != "" {
		now.Open = append(now.Open[max(0, len(now.Open)-mostOpen):], filepath.Base(s.copyFile(next)))
	}
	_ = writeJSON(s, s.recentFile(next.Project), now)
}

// observe notes how the call left its files, and reports false if it may well not have run yet. A file that
// the call is known to change, and has not, never counts as spared: the call may be waiting for consent.
func (c *Copy) observe(disk observer) (hasRun bool) {
	hasRun = time.Since(c.Time) > sideBySide
	for i, f := range c.Files {
		if f.After != "" {
			continue
		}
		if now := disk.now(f); now != unreadable && (now != f.version() || f.Precaution && hasRun) {
			c.Files[i].After = now
		}
	}
	return hasRun || !slices.ContainsFunc(c.Files, func(f File) bool { return f.After == "" })
}
