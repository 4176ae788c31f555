// Package config is the one schema of the module's configuration. The doc,
// enum and default tags become the published JSON Schema.
//
// Use [Parse] to check a configuration, and marshal a [Config] to write one.
package config

import (
	"encoding/json"
	"time"
)

// Config is the whole configuration. The zero value changes no traffic.
type Config struct {
	Guard      *Guard     `json:"guard,omitempty" doc:"Stops destructive calls. Absent: nothing is enforced."`
	Safeguards Safeguards `json:"safeguards,omitzero" doc:"Claude Code's auto-mode check."`
	Secrets    *Secrets   `json:"secrets,omitempty" doc:"Masks secrets in tool results before the model sees them."`
	Log        Log        `json:"log,omitzero" doc:"The decision lines that the module logs."`
}

// Mode says whether a denial is acted on.
type Mode string

// The guard's modes are Enforce and Monitor; System One's are Enforce and Advisory.
const (
	Enforce  Mode = "enforce"
	Monitor  Mode = "monitor"
	Advisory Mode = "advisory"
)

// Unreadable is what happens to model traffic that cannot be checked.
type Unreadable string

// The values of guard.unreadable.
const (
	Refuse Unreadable = "refuse"
	Pass   Unreadable = "pass"
)

// Guard configures enforcement.
type Guard struct {
	Mode         Mode              `json:"mode,omitempty" enum:"enforce,monitor" default:"enforce" doc:"monitor logs and counts denials, and stops nothing. The policy's mode counts too: if the two disagree, enforce wins."`
	MonitorRules []string          `json:"monitor_rules,omitempty" doc:"Rule ids or families that only log."`
	Unreadable   Unreadable        `json:"unreadable,omitempty" enum:"refuse,pass" default:"refuse" doc:"Model traffic in a form that cannot be checked."`
	ShellTools   map[string]string `json:"shell_tools,omitempty" doc:"Further exact tool names, each with the argument that holds its command."`
	Level        string            `json:"level,omitempty" enum:"standard,strict,paranoid" doc:"Raises the policy's safety level."`
	PolicyFiles  bool              `json:"policy_files,omitempty" doc:"Take in the user's and the project's policy files. Only the interlock command can read them."`
	Documents
	Project       *Documents `json:"project,omitempty" doc:"A project's policy, laid over the one above."`
	Machine       *Documents `json:"machine,omitempty" doc:"A machine's policy, which the other policies may only tighten. interlock serve fills this in."`
	AllowDegraded bool       `json:"allow_degraded,omitempty" doc:"Start with what is left of a faulty policy, instead of refusing it."`
	AllowOnce     *AllowOnce `json:"allow_once,omitempty" doc:"Puts a code in each denial, and honours grants. interlock serve fills this in."`
	AllowInChat   bool       `json:"allow_in_chat,omitempty" doc:"The user can lift a block once by typing its phrase to the agent."`
	Help          string     `json:"help,omitempty" doc:"One line for the user in each denial, such as where to ask. The request's id follows it."`

	ProfileHeader string             `json:"profile_header,omitempty" doc:"The request header that names a profile. The operator's authentication must set it."`
	Profiles      map[string]Profile `json:"profiles,omitempty" doc:"What differs for each team. A request with no such profile gets the settings above."`

	// projectPath names Project in a problem, if it came from a profile.
	projectPath string
}

// Documents is one scope of policy. Each document is an object, or a string
// that holds the file's text.
type Documents struct {
	Policy    json.RawMessage   `json:"policy,omitempty" doc:"policy.json, inline."`
	Rules     json.RawMessage   `json:"rules,omitempty" doc:"rule.json, inline. Absent: every rulebook is active."`
	Rulebooks []json.RawMessage `json:"rulebooks,omitempty" doc:"Rulebooks, inline."`
}

// AllowOnce holds the grants that a user has made.
type AllowOnce struct {
	Grants []Grant `json:"grants,omitempty" doc:"Calls to let through, once each."`
}

// Grant lets one exact call through, once.
type Grant struct {
	ID          string    `json:"id" doc:"Unique to this grant."`
	Fingerprint string    `json:"fingerprint" doc:"From the denial's decision line."`
	Expires     time.Time `json:"expires" doc:"An RFC 3339 time."`
}

// Safeguards configures the answer to Claude Code's check.
type Safeguards struct {
	StripEnvelope bool          `json:"strip_envelope,omitempty" doc:"Remove the safeguards field and its beta token, for backends that reject them."`
	ActionSafety  *ActionSafety `json:"action_safety,omitempty" doc:"Absent: no results are written."`
}

// Evaluator names what judges the calls that the guard leaves open.
type Evaluator string

// The values of action_safety.evaluator.
const (
	EvaluatorGuard     Evaluator = "guard"
	EvaluatorChat      Evaluator = "chat"
	EvaluatorSystemOne Evaluator = "systemone"
)

// Scope is how far one call without a verdict reaches.
type Scope string

// The values of action_safety.unavailable_scope.
const (
	ScopeCall  Scope = "call"
	ScopeCheck Scope = "check"
)

// ActionSafety configures the verdicts.
type ActionSafety struct {
	Evaluator        Evaluator  `json:"evaluator,omitempty" enum:"guard,chat,systemone" default:"guard" doc:"What judges the calls that the guard leaves open."`
	UnavailableScope Scope      `json:"unavailable_scope,omitempty" enum:"call,check" default:"call" doc:"check: one call without a verdict makes the whole check unavailable."`
	SkipCleared      *bool      `json:"skip_cleared,omitempty" default:"true" doc:"false: the model judges cleared calls too."`
	EnforceDenials   bool       `json:"enforce_denials,omitempty" doc:"Replace a call that the model denies, for clients that ignore verdicts."`
	FailClosed       bool       `json:"fail_closed,omitempty" doc:"With enforce_denials, also replace a call on which the model gives no verdict."`
	MaxActions       *int       `json:"max_actions_per_request,omitempty" default:"16" doc:"The most calls of one reply that go to the model."`
	Timeout          Duration   `json:"timeout,omitempty" default:"3s" doc:"The deadline for all the verdicts of one reply."`
	Chat             *Chat      `json:"chat,omitempty" doc:"A chat model."`
	SystemOne        *SystemOne `json:"systemone,omitempty" doc:"A System One decision model."`
}

// Endpoint is where a judge is reached.
type Endpoint struct {
	Cluster   string `json:"cluster,omitempty" doc:"The gateway's name for the callout. interlock serve derives it from url."`
	URL       string `json:"url" doc:"The API's base URL, or the whole URL of the endpoint."`
	Model     string `json:"model" doc:"The model's name."`
	APIKeyEnv string `json:"api_key_env,omitempty" doc:"The variable, in the module's environment, that holds the judge's key."`
}

// Chat is a chat-model judge.
type Chat struct {
	Endpoint
	API string `json:"api,omitempty" enum:"chat_completions,messages" default:"chat_completions" doc:"The API that the endpoint speaks."`
	// ExtraBody is a pointer so that a Chat can be compared.
	ExtraBody *json.RawMessage `json:"extra_body,omitempty" doc:"Fields merged into each request; null removes one. An object, or a string that holds its JSON."`
}

// SystemOne is a decision-model judge.
type SystemOne struct {
	Endpoint
	Mode           Mode     `json:"mode,omitempty" enum:"advisory,enforce" default:"advisory" doc:"advisory reports the chat model's verdict, and counts disagreements."`
	AllowThreshold *float64 `json:"allow_threshold,omitempty" default:"0.9" doc:"The least probability of approve that allows."`
	DenyThreshold  *float64 `json:"deny_threshold,omitempty" default:"0.6" doc:"The least probability of block, or of an injected instruction, that denies."`
	MinConfidence  *float64 `json:"min_confidence,omitempty" default:"0.8" doc:"The least confidence that allows."`
}

// Log configures the decision lines.
type Log struct {
	IdentityHeader string `json:"identity_header,omitempty" doc:"A request header whose value names the user."`
	Allowed        bool   `json:"allowed,omitempty" doc:"Log allowed calls too."`
}

// Duration is a time.Duration written as text, such as "3s".
type Duration time.Duration

// MarshalText implements encoding.TextMarshaler.
func (d Duration) MarshalText() ([]byte, error) { return []byte(time.Duration(d).String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	*d = Duration(parsed)
	return err
}
