// Package launch starts a coding agent so that it talks to its usual model API
// by way of a gateway. It writes none of the agent's files, and leaves the
// login to the agent. It reads the agent's API key only for a judge.
package launch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/gateway/relay"
	"github.com/interlock-dev/interlock/internal/agents"
)

// Request is what the user asked to run.
type Request struct {
	Command []string
	// Gateway is the base URL to point the agent at.
	Gateway string
	// Upstream, if set, takes the place of the agent's own.
	Upstream *url.URL
	// Judge, if set, names a model at the agent's upstream that is to judge open calls.
	Judge string
	// Dir is the working directory, and Project the root of the project around it.
	Dir, Project, Home string
	// Scratch is a private directory that lasts as long as the agent.
	Scratch string
}

// Plan is how to start the agent, and where to relay what it sends.
type Plan struct {
	Command []string
	// Env is laid over the user's environment.
	Env    map[string]string
	Routes []Route
	// Network holds the agent's own proxy and certificate variables, which the
	// gateway needs now that it makes the connections.
	Network map[string]string
	// Unguarded says which of the agent's traffic does not pass the gateway.
	Unguarded []string
	// Compresses says why the agent may compress its requests. It is empty if no reason is known.
	Compresses string
	// Judge is set if the request names one.
	Judge *Judge
}

var planners = map[string]func(context.Context, Request) (Plan, error){
	"claude":   planClaude,
	"codex":    planCodex,
	"gemini":   planGemini,
	"opencode": planOpencode,
}

// Programs lists the agents that can be run, by the names of their programs.
func Programs() []string { return slices.Sorted(maps.Keys(planners)) }

// BaseURLVariables lists the variables by which agents are pointed at a gateway.
func BaseURLVariables() []string {
	return append([]string{claudeBaseURL, bedrockBaseURL, claudeVertexBaseURL, openAIBaseURL}, geminiBaseURLs...)
}

// userDir is one of an agent's directories, by its place in the table of agents.
func (r Request) userDir(agent string, index int) string {
	row, _ := agents.Named(agent)
	return row.UserDirs[index].Locate(r.Home, os.Getenv)
}

// Prepare plans the run. It fails rather than start an agent unguarded.
func Prepare(ctx context.Context, r Request) (Plan, error) {
	name := strings.ToLower(filepath.Base(r.Command[0]))
	planner := planners[strings.TrimSuffix(name, filepath.Ext(name))]
	if planner == nil {
		return Plan{}, fmt.Errorf("run knows claude, codex, gemini and opencode, not %q: for another agent, "+
			"use `interlock install`, or point it at `interlock serve --local`", r.Command[0])
	}
	var err error
	if r.Home, err = agentsHome(r.Home); err != nil {
		return Plan{}, err
	}
	plan, err := planner(ctx, r)
	if err == nil && r.Judge != "" && plan.Judge == nil {
		return Plan{}, cannotJudge("this agent's upstream speaks neither Chat Completions nor Messages")
	}
	return plan, err
}

// agentsHome falls back to the account's home, as the agents do. With none, the user's settings would be looked
// for in the working directory, and a project could name the upstream that gets the key.
func agentsHome(home string) (string, error) {
	if home != "" {
		return home, nil
	}
	account, err := user.Current()
	if err != nil || account.HomeDir == "" {
		return "", errors.New("HOME is not set, so the agent's settings cannot be found")
	}
	return account.HomeDir, nil
}

// upstream returns the request's own upstream, or else the first one that is set in found.
func (r Request) upstream(source string, found ...string) (*url.URL, error) {
	if r.Upstream != nil {
		return r.Upstream, nil
	}
	upstream, err := relay.ParseUpstream(strings.TrimSpace(cmp.Or(found...)))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", source, err)
	}
	return upstream, nil
}

// readOptional returns nothing for a file that is not there.
func readOptional(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// ErrUseHook is the advice in an error, where the gateway cannot guard an agent and the hook can.
var ErrUseHook = errors.New("use the hook")

func useHook(agent, why string) error {
	return fmt.Errorf("%s, so the gateway would not see the calls: %w (interlock install %s)", why, ErrUseHook, agent)
}
