package shell

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/tasks"
	"github.com/interlock-dev/interlock/guard/internal/tasks/plan"
)

// runsTasks follows what a task runner would run, and reports whether a manifest defines that.
func (r *Reader) runsTasks(c *facts.Command) bool {
	if !r.seesFiles() || r.gaveUp {
		return false
	}
	read := tasks.ReaderFor(c.Program)
	if read == nil {
		return false
	}
	if paths.HasMark(c.Dir) {
		r.call.Unfollowed = true
		return false
	}
	p := read(plan.Request{
		Command: c, Files: openFiles{r}, Paths: r.Paths,
		Getenv: func(name string) (string, bool) { return r.environmentOf(c, name) },
	})
	r.call.Unfollowed = r.call.Unfollowed || p.Incomplete
	if r.plans++; r.plans == maxPlans {
		r.gaveUp, r.call.Unfollowed = true, true
	}
	if len(p.Steps) > 0 {
		r.within(c.Called, func() {
			if r.descend(runName(c, p.Steps)) {
				r.runSteps(c, p.Steps)
			}
		})
	}
	if p.Found && !p.Incomplete && c.Followed() {
		// Its words have gone to the task, whose commands show what is done with them.
		c.Unknown = nil
	}
	r.outcome = outcome{}
	return p.Found
}

// runName is the same for two runs that would do the same, which is how a task that calls itself is known.
func runName(c *facts.Command, steps []plan.Step) string {
	return c.Program + " " + joined(c.Args) + " " + steps[0].Dir + " " + steps[len(steps)-1].Source
}

func (r *Reader) runSteps(c *facts.Command, steps []plan.Step) {
	r.stdin = input{}
	for _, step := range steps {
		if r.gaveUp || r.stopped() {
			break
		}
		r.noteStep(step)
		r.subshell(func() {
			r.moveTo(step.Dir)
			r.startProcess(c.Env, append([]facts.Word{facts.Lit("sh")}, step.Args...))
			r.exportForStep(step.Env)
			r.errexit, r.nounset = step.ExitsOnError, step.RejectsUnset
			language := step.Language
			if language == "" {
				language = facts.ShellSource
			}
			r.call.Unfollowed = r.call.Unfollowed || !followsLanguage(language)
			r.readIn(c, language, step.Source, step.Place)
		})
	}
}

// exportForStep sets a manifest's variables all at once, and at the cost of the files' budget.
// A Makefile that includes an env file may pass hundreds of them to each of its lines.
func (r *Reader) exportForStep(env []facts.Assignment) {
	const price = 16
	if r.bodyBytes += price * (len(r.exported) + len(env)); r.bodyBytes > maxBodyBytes {
		r.gaveUp, r.call.Unfollowed = true, true
		return
	}
	for _, a := range env {
		r.store(a.Name, variable{values: []value{{a.Value}}, exported: true})
	}
	r.exported = slices.Concat(r.exported, env)
}

// noteStep keeps a step for a judge, who is shown the recipes that run and not their whole manifest.
func (r *Reader) noteStep(step plan.Step) {
	if n := len(r.call.Bodies) - 1; n >= 0 && r.call.Bodies[n].Path == step.Place.File {
		if last := &r.call.Bodies[n]; len(last.Text) < maxStepBytes {
			last.Text += "\n" + step.Source
		} else {
			last.Knowledge = facts.Partial
		}
		return
	}
	manifest := r.open(step.Place.File)
	manifest.Text = step.Source
	r.call.Bodies = append(r.call.Bodies, manifest)
}

const maxStepBytes = 16 << 10

// environmentOf gives a variable as the process that c starts would find it, if it is known to be set.
func (r *Reader) environmentOf(c *facts.Command, name string) (string, bool) {
	if w, ok := c.Getenv(name); ok {
		return w.Text, true
	}
	return r.inherited(name)
}

// inherited gives a variable of the agent's own environment. The value may be a secret, so unless it is a
// path, or only a condition looks at it, it is given as unknown.
func (r *Reader) inherited(name string) (string, bool) {
	text := ""
	if r.Getenv != nil && !r.remote {
		text = r.Getenv(name)
	}
	switch {
	case text == "":
		return "", false
	case r.testing || paths.IsAbs(text) && !strings.ContainsAny(text[min(2, len(text)):], ":; \n"):
		return paths.EscapeMarks(text), true
	}
	return nonEmpty, true
}
