// Package grant binds an allow-once grant to one exact call.
package grant

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"strconv"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/internal/phrase"
	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/internal/refusal"
)

// CodeLength is how much of a fingerprint the user types.
const CodeLength = phrase.CodeLength

// FingerprintLength is how many hexadecimal digits a fingerprint has.
const FingerprintLength = 2 * sha256.Size

// InChat stands in a record for the id of a grant that the user made by typing to the agent.
const InChat = "chat"

// Models reword these arguments on every try, and a command does the same
// whatever they hold.
var incidental = []string{"description", "justification", "timeout", "timeout_ms", "yield_time_ms", "max_output_tokens"}

// Covers reports whether a user may lift the decision. The guard's protection
// of its own policy and of Git's metadata cannot be lifted, and so neither can the
// denial of a call that it could not read far enough to protect them.
func Covers(d guard.Decision) bool {
	return d.Verdict != guard.Allow && d.Stage != guard.StagePolicyProtection && !refusal.LeavesCallUnread(d.Rule)
}

// Fingerprint identifies a call in a directory.
func Fingerprint(call guard.Call, dir string) string {
	return hashOf([]byte(call.Tool), []byte(dir), canonical(call.Input))
}

// ForIdentity narrows a fingerprint to one user of a shared gateway, where many have the same directory.
func ForIdentity(fingerprint, identity string) string {
	return hashOf([]byte(fingerprint), []byte(identity))
}

func hashOf(parts ...[]byte) string {
	hash := sha256.New()
	for _, part := range parts {
		hash.Write([]byte(strconv.Itoa(len(part)) + ":"))
		hash.Write(part)
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// maxCanonical is more than a model writes in one call. To spell a larger input anew would hold up a gateway.
const maxCanonical = 1 << 20

// canonical spells an input in one way. A gateway sees the backend's spacing and
// escapes, and the hook sees the agent's.
func canonical(input []byte) []byte {
	var value any
	decoder := json.NewDecoder(bytes.NewReader(input))
	decoder.UseNumber() // as floats, two long ids could be equal
	if len(input) > maxCanonical || !rawjson.Valid(input) || decoder.Decode(&value) != nil {
		return input
	}
	arguments, _ := value.(map[string]any)
	if arguments["command"] != nil || arguments["cmd"] != nil {
		for _, name := range incidental {
			delete(arguments, name)
		}
	}
	if arguments["replace_all"] == false { // Claude Code fills in this default before its hook runs
		delete(arguments, "replace_all")
	}
	spelled, _ := json.Marshal(value) // it came from JSON
	return spelled
}

// Code is the short form of a fingerprint.
func Code(fingerprint string) string {
	return fingerprint[:min(CodeLength, len(fingerprint))]
}
