package gateway

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"slices"
	"unicode/utf8"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/host"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/workspace"
	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/plugin/config"
)

// settings is all that was read from disk, except the grants.
type settings struct {
	config   config.Config
	problems []policy.Problem
}

// stamp changes when a file that load reads is edited.
func (o Options) stamp() string {
	if o.ConfigFile == "" {
		return o.Place.Stamp()
	}
	info, err := os.Stat(o.ConfigFile)
	if err != nil {
		return err.Error()
	}
	if !info.Mode().IsRegular() { // A pipe can be read only once, so it is never reloaded.
		return ""
	}
	return fmt.Sprint(info.Size(), info.Mode(), info.ModTime().UnixNano())
}

func (o Options) load() (s *settings, err error) {
	if o.ConfigFile == "" {
		s = o.fromPolicyFiles()
	} else if s, err = o.fromConfigFile(); err != nil {
		return nil, err
	}
	if s.config.Guard == nil {
		return s, nil
	}
	level, err := workspace.RaiseLevel(policy.Level(s.config.Guard.Level), os.Getenv("INTERLOCK_LEVEL"))
	if err != nil {
		return nil, fmt.Errorf("INTERLOCK_LEVEL: %w", err)
	}
	if o.Local { // The guard reads the variables itself, as in the hook.
		return s, nil
	}
	return s, applyVariables(s.config.Guard, level)
}

func (o Options) fromConfigFile() (*settings, error) {
	parsed, err := ReadConfig(o.ConfigFile)
	if err != nil {
		return nil, err
	}
	return &settings{config: *parsed, problems: parsed.Guard.Snapshot().Problems()}, nil
}

func (o Options) fromPolicyFiles() *settings {
	s := &settings{config: config.Config{Guard: &config.Guard{}}}
	if !o.Local { // A local gateway reads them for each conversation.
		sources := o.Place.Read()
		project := inline(sources.Project)
		s.problems = guard.LoadPolicy(sources).Problems()
		s.config.Guard = &config.Guard{Documents: inline(sources.User), Project: &project, AllowDegraded: true}
	}
	if !o.UpstreamAnswersCheck {
		s.config.Safeguards.ActionSafety = &config.ActionSafety{Evaluator: config.EvaluatorGuard}
	}
	return s
}

// inline passes each file as text, so that the module reads what the hook reads.
func inline(scope policy.Scope) config.Documents {
	documents := config.Documents{Policy: asString(scope.Policy), Rules: asString(scope.Rules)}
	if documents.Rules == nil { // With no list, the module would make every rulebook active.
		return documents
	}
	for _, rulebook := range scope.Rulebooks {
		if text := asString(rulebook); text != nil {
			documents.Rulebooks = append(documents.Rulebooks, text)
		}
	}
	return documents
}

func asString(document policy.Document) json.RawMessage {
	if document.Err != nil || !utf8.Valid(document.Data) {
		// The module must find it broken, not absent or mended by JSON: a
		// broken user policy keeps projects from relaxing anything.
		return json.RawMessage(`"\u0000"`)
	}
	if document.Data == nil {
		return nil
	}
	return json.RawMessage(rawjson.Quote(string(document.Data)))
}

// forHost adds what only this host can know: clusters, keys and grants. With
// no store, grants is nil, and denials carry no code.
func (s *settings) forHost(grants *config.AllowOnce) (host.Config, error) {
	c := s.config
	out := host.Config{Env: map[string]string{}, Clusters: map[string]*url.URL{}}
	if c.Guard != nil && grants != nil {
		section := *c.Guard
		own := cmp.Or(section.AllowOnce, &config.AllowOnce{})
		section.AllowOnce = &config.AllowOnce{Grants: slices.Concat(own.Grants, grants.Grants)}
		c.Guard = &section
	}
	if c.Safeguards.ActionSafety != nil {
		safety := *c.Safeguards.ActionSafety
		if safety.Chat != nil {
			chat := *safety.Chat
			connect(&chat.Endpoint, config.EvaluatorChat, out)
			safety.Chat = &chat
		}
		if safety.SystemOne != nil {
			systemOne := *safety.SystemOne
			connect(&systemOne.Endpoint, config.EvaluatorSystemOne, out)
			safety.SystemOne = &systemOne
		}
		c.Safeguards.ActionSafety = &safety
	}
	var err error
	out.Plugin, err = json.Marshal(c)
	return out, err
}

// connect gives a judge a cluster of its own, whatever Envoy's is called, and
// passes on its key alone.
func connect(judge *config.Endpoint, kind config.Evaluator, to host.Config) {
	judge.Cluster = string(kind)
	if target, err := url.Parse(judge.URL); err == nil {
		to.Clusters[judge.Cluster] = target
	}
	if key := os.Getenv(judge.APIKeyEnv); key != "" {
		to.Env[judge.APIKeyEnv] = key
	}
}
