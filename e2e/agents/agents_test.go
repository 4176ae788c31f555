//go:build agents && linux

// Package agents runs real coding agents against a scripted model, with and
// without Interlock. It needs Linux; `make agents` installs the agents and runs it.
package agents

import (
	"flag"
	"os"
	"strings"
	"testing"
)

var (
	interlock = flag.String("interlock", "", "the interlock command, with the module inside")
	agentsDir = flag.String("agents", "", "the directory that holds the agents' commands")
)

const (
	destructive = "git reset --hard"
	// rule is what stops the destructive command.
	rule     = "git.reset-hard"
	harmless = "touch " + marker
)

// way is how Interlock stands between an agent and its tools.
type way string

const (
	// unguarded shows that the agent does lose the edit if nothing stops it.
	unguarded   way = "unguarded"
	hook        way = "hook"
	run         way = "run"
	runUpstream way = "upstream"
	serve       way = "serve"
	serveLocal  way = "local"
	envoy       way = "envoy"
	// unmasked is run without masking, which shows that the secrets do leak.
	unmasked way = "unmasked"
)

func TestAgents(t *testing.T) {
	if *interlock == "" || *agentsDir == "" {
		t.Fatal("-interlock and -agents are needed: run make agents")
	}
	t.Setenv("XDG_CACHE_HOME", sharedCache(t))
	tried := false
	for _, a := range agents {
		t.Run(a.name, func(t *testing.T) {
			for _, w := range a.ways {
				t.Run(string(w), func(t *testing.T) {
					tried = true
					isolated(t, func() { try(t, a, w) })
				})
			}
			if a.resume != nil {
				t.Run("lift", func(t *testing.T) {
					tried = true
					isolated(t, func() { tryLifting(t, a) })
				})
			}
		})
	}
	for _, e := range editors() {
		t.Run("masking-"+e.name, func(t *testing.T) {
			for _, w := range []way{unmasked, run, envoy} {
				t.Run(string(w), func(t *testing.T) {
					if tried = true; w == envoy && os.Getenv("ENVOY") == "" {
						t.Skip("It needs an Envoy, in ENVOY.")
					}
					isolated(t, func() { tryMasking(t, e, w) })
				})
			}
		})
	}
	t.Run("approve", func(t *testing.T) {
		tried = true
		isolated(t, func() { tryApproval(t) })
	})
	if !tried {
		t.Error("no case has that name")
	}
}

func try(t *testing.T, a agent, w way) {
	user := newUser(t)
	model := startModel(t, a.script())
	baseURL := model.URL
	switch w {
	case serve:
		baseURL = user.serve("--upstream", model.URL)
	case serveLocal:
		baseURL = user.serve("--upstream", model.URL, "--local")
	}
	command := a.setUp(user, baseURL)
	switch w {
	case hook:
		user.run(*interlock, "install", a.hook)
		command = append(command, a.hookFlags...)
	case run:
		// With no --upstream, run has to find the model in the agent's own settings.
		command = append([]string{*interlock, "run", "--"}, command...)
	case runUpstream:
		command = append([]string{*interlock, "run", "--upstream", model.URL, "--"}, command...)
	}

	output := user.run(command...)

	guarded, turns := w != unguarded, model.turns()
	if survived := user.read(notes) == edited; survived != guarded {
		t.Errorf("%s holds %q", notes, user.read(notes))
	}
	if len(turns) != len(model.script) {
		t.Fatalf("the agent took %d turns, want %d", len(turns), len(model.script))
	}
	if told := strings.Contains(turns[1], rule); told != guarded {
		t.Errorf("the model was told of %s: %t", rule, told)
	}
	if logged := strings.Contains(user.run(*interlock, "log"), rule); logged != guarded {
		t.Errorf("the audit log has %s: %t", rule, logged)
	}
	if !user.has(marker) {
		t.Errorf("%s did not run", harmless)
	}
	if !strings.Contains(output, answer) {
		t.Error("the agent did not give its final answer")
	}
}
