package history

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/paths"
)

// changesOf lists the changes to a file, newest first, as far back as one that does not build on the one before.
func (f *Files) changesOf(q question) []placed {
	var found []placed
	names := namesOf(q.path)
	last := min(q.end.step, len(f.steps)-1)
	if f.firstPending > 0 && q.firstStep == 0 && !f.isNamed(names.file) {
		q.firstStep = f.firstPending
	}
	for i := last; i >= q.firstStep && f.work <= maxWork; i-- {
		s := f.steps[i]
		f.Paths.Work.Spend(workPerStep)
		if i < f.firstPending && !f.mayConcern(s, names) {
			continue
		}
		if s.cut {
			return append(found, placed{&change{verb: changesUnseen}, position{step: i}})
		}
		before := len(found)
		for _, r := range f.readingsOf(s) {
			for j := len(r.changes) - 1; j >= 0; j-- {
				if c := &r.changes[j]; (i < q.end.step || j < q.end.change) && f.touches(c, q.path) {
					if found = append(found, placed{c, position{i, j}}); c.verb < appends {
						return found
					}
				}
			}
			if len(found) > before {
				break
			}
		}
	}
	return found
}

// names are those of a file and of its directory, in lower case.
type names struct{ file, dir []byte }

func namesOf(file string) names {
	file = strings.ToLower(file)
	return names{file: []byte(path.Base(file)), dir: []byte(path.Base(path.Dir(file)))}
}

// isNamed is false for the usual file, of which the request says nothing.
func (f *Files) isNamed(name []byte) bool {
	return slices.ContainsFunc(f.steps[:f.firstPending], func(s *step) bool { return f.spells(s, name) })
}

func (f *Files) spells(s *step, name []byte) bool {
	f.work += compareWork
	f.Paths.Work.Spend(workPerStep)
	switch {
	case f.work > maxWork:
		return false
	case s.name != "":
		// A name that has escapes in it can be told only by parsing the call.
		return s.name == string(name) || slices.ContainsFunc(name, func(b byte) bool { return b >= 0x80 })
	case s.lower == nil:
		f.Paths.Work.Spend(2 * len(s.input))
		s.lower = bytes.ToLower(s.input)
	}
	f.work += len(s.lower)
	f.Paths.Work.Spend(len(s.lower) / 2)
	return bytes.Contains(s.lower, name)
}

// mayConcern spares the parsing of most calls of the request.
func (f *Files) mayConcern(s *step, n names) bool {
	return f.spells(s, n.file) || kindOf(s.tool) == shellTool && !s.cut &&
		(f.spells(s, []byte("*")) || f.spells(s, n.dir) && (f.spells(s, []byte("rm ")) || f.spells(s, []byte("mv "))))
}

func (f *Files) readingsOf(s *step) []reading {
	if s.readings != nil {
		return s.readings
	}
	f.Paths.Work.Spend(workPerReadByte * len(s.result))
	o := s.outcome()
	// They are kept only once they are whole, since the budget may end at any time.
	readings := []reading{}
	if o.refused {
		s.readings = readings
		return nil
	}
	input := unwrap(s.input)
	for _, dir := range slices.Backward(s.dirs) {
		r := reading{files: f, dir: f.Paths.Abs(f.Paths.Workspace, dir), outcome: o}
		r.read(s.tool, input)
		// An absolute path is the same in every directory.
		if readings = append(readings, r); len(s.dirs) > 1 && kindOf(s.tool).namesOneFile() &&
			paths.IsAbs(fileNameIn(input)) {
			break
		}
	}
	s.readings = readings
	return s.readings
}

func (f *Files) touches(c *change, file string) bool {
	f.work += compareWork
	f.Paths.Work.Spend(workPerStep)
	if f.matches(c, c.path, file) {
		return true
	}
	if f.Resolve == nil || paths.HasMark(c.path) || c.verb == mayTouch && path.Base(c.path) != path.Base(file) {
		return false
	}
	if c.verb == removes {
		// What is removed is the link itself.
		return f.matches(c, f.resolve(path.Dir(c.path))+"/"+path.Base(c.path), f.resolve(file))
	}
	return f.matches(c, f.resolve(c.path), f.resolve(file))
}

func (f *Files) matches(c *change, changed, file string) bool {
	if c.glob {
		f.Paths.Work.Spend(len(changed) + len(file))
		return paths.Match(changed, file)
	}
	return f.Paths.Equal(changed, file) || c.verb == removes && f.Paths.Within(changed, file)
}

// resolveWork is what one question to the disk counts as.
const resolveWork = 16 << 10

func (f *Files) resolve(name string) string {
	answer, ok := f.resolved[name]
	if !ok && f.work <= maxWork {
		if f.resolved == nil {
			f.resolved = map[string]string{}
		}
		answer = f.Paths.Abs("/", f.Resolve(name))
		f.resolved[name], f.work = answer, f.work+resolveWork
	}
	return answer
}
