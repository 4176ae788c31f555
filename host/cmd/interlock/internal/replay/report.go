package replay

import (
	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/transcripts"
)

// Report is what a replay found. Its text is redacted.
type Report struct {
	Read transcripts.Summary `json:"read"`
	Counts
	// Sources has the same counts for each kind of history that held a call.
	Sources      []SourceCounts `json:"sources"`
	PromptMethod string         `json:"prompt_method"`
	// Rules are those that stop a call, the busiest first.
	Rules []Group `json:"rules"`
	// OpenCalls are the commonest kinds of open call, and the commonest for which there is an entry.
	OpenCalls []OpenKind `json:"open_calls"`
	Secrets   Secrets    `json:"secrets"`
	// Refused is what the machine's policy leaves out of the user's, or of the proposed one.
	Refused []policy.Relaxation `json:"refused,omitempty"`
	// Proposal is set if a proposed policy was compared.
	Proposal *Proposal `json:"proposal,omitempty"`
}

// Counts divide calls by what becomes of them.
type Counts struct {
	Calls int `json:"calls"`
	// Stopped are denied or asked about. With Cleared and Open they add up to Calls.
	Stopped int `json:"stopped"`
	Cleared int `json:"cleared"`
	Open    int `json:"open"`
	// Recorded could not be judged again, and count as they were decided at the time. They are no prompts.
	Recorded     int `json:"recorded"`
	Prompts      int `json:"prompts"`
	PromptsSaved int `json:"prompts_saved"`
}

// SourceCounts are the counts of one kind of history.
type SourceCounts struct {
	Source string `json:"source"`
	Counts
}

// Group is the calls that one rule stops, or that one command or tool makes.
type Group struct {
	Name  string `json:"name"`
	Calls int    `json:"calls"`
	// Asked and Recorded are parts of Calls, for a rule.
	Asked    int       `json:"asked,omitempty"`
	Recorded int       `json:"recorded,omitempty"`
	Examples []Example `json:"examples"`
}

// Example is one call, and where it was found.
type Example struct {
	Tool    string `json:"tool"`
	Subject string `json:"subject,omitempty"`
	transcripts.Origin
}

// OpenKind is a kind of open call. It has either an Entry or a Why.
type OpenKind struct {
	Group
	// Entry belongs in the policy's tools.clear, and Clears is how many of the calls the guard then cleared.
	Entry  Entry `json:"entry,omitzero"`
	Clears int   `json:"clears,omitempty"`
	Why    Why   `json:"no_entry,omitempty"`
}

// Why says why no entry is suggested.
type Why string

const (
	// NeedsJudge is for what may run any code, change something outside, or put a question.
	NeedsJudge Why = "needs-judge"
	// Arguments is for what is open because of its options, its paths or the rest of its line.
	Arguments Why = "arguments"
	// Unknown is for what may be routine, though its name does not say so.
	Unknown Why = "unknown"
)

// Secrets are those that tool results held. No value is kept.
type Secrets struct {
	// ResultsRead counts the results that had text, and Results those of them that held a secret.
	ResultsRead int `json:"results_read"`
	Results     int `json:"results"`
	// Different counts each value once. AtLeast says that there were too many to tell them all apart.
	Different int           `json:"different"`
	AtLeast   bool          `json:"at_least,omitempty"`
	Groups    []SecretGroup `json:"groups"`
}

// SecretGroup is the secrets of one kind in the results of one tool.
type SecretGroup struct {
	Kind      string `json:"kind"`
	Tool      string `json:"tool"`
	Different int    `json:"different"`
	Results   int    `json:"results"`
	// Examples are the first results that held a secret which was new to the group.
	Examples []transcripts.Origin `json:"examples"`
}

// Proposal is what a proposed policy changes. One call may be in two of the changes.
type Proposal struct {
	File string `json:"file"`
	// Counts are those under the proposed policy.
	Counts
	NewlyStopped    Change `json:"newly_stopped"`
	NoLongerStopped Change `json:"no_longer_stopped"`
	NewlyCleared    Change `json:"newly_cleared"`
	NoLongerCleared Change `json:"no_longer_cleared"`
}

// Change is the calls that change in one way, with the largest groups of them.
type Change struct {
	Calls  int     `json:"calls"`
	Groups []Group `json:"groups"`
}
