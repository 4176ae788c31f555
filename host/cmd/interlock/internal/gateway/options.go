package gateway

import (
	"net/http"

	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/internal/enforcement"
	"github.com/interlock-dev/interlock/internal/policyfiles"
	"github.com/interlock-dev/interlock/plugin/config"
)

// Options say what a Gateway runs, and where it reports.
type Options struct {
	// Module is the wasm module, which judges by the text of a call.
	Module []byte
	// Local, in the place of a Module, runs the same core natively and gives it this machine's disk.
	// Only the user's own programs may reach such a gateway: see local.Admit.
	Local bool
	// Upstream is what the module stands in front of.
	Upstream http.Handler
	// UpstreamAnswersCheck leaves Claude Code's safeguards check to the upstream.
	UpstreamAnswersCheck bool
	// ConfigFile replaces the defaults, and the policy files too unless it has guard.policy_files.
	ConfigFile string
	// Judge, if set, decides the open calls of every agent. The config may then have no judge of its own.
	Judge *config.Chat
	// Callouts carries the requests to judges. Default: http.DefaultTransport.
	Callouts http.RoundTripper
	// AllowInChat, if set, takes the place of the config's guard.allow_in_chat.
	AllowInChat *bool
	// MaskSecrets, if set, turns masking on or off whatever the config says. On keeps a set that the config names.
	MaskSecrets *bool
	// Place locates the policy files, the audit log and the grants.
	Place policyfiles.Place
	// Instances is how many copies of the module run. Default: one for each core.
	Instances int
	// CacheDir keeps the compiled module.
	CacheDir string
	// Reloads asks for the config and the policy to be read at once, whether or not they seem to have changed.
	Reloads <-chan struct{}
	// Decided and Notice are called from many goroutines, and must not block. Their text is untrusted.
	Decided func(record.Record)
	Notice  func(string)
	// Enforcing is told what is enforced, at the start and whenever that changes.
	Enforcing func(enforcement.Status)
	// LinesLost, if set, says how many of those messages have not reached their reader.
	LinesLost func() int64
}
