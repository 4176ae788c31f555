package replacement

import (
	"strings"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/internal/grant"
	"github.com/interlock-dev/interlock/internal/standin"
)

// Read reports whether a call has the form of a replacement, and so runs nothing. If that offered to
// lift the block in the chat, it also gives the fingerprint of the call that was denied.
func Read(call guard.Call) (fingerprint string, isReplacement bool) {
	found, isReplacement := standin.Read(call)
	if found.Fields != nil {
		return validFingerprint(found.Fields.Get(fingerprintKey).Text()), true
	}
	return fingerprintIn(found.Sentence), isReplacement
}

func fingerprintIn(sentence string) string {
	at := strings.LastIndex(sentence, fingerprintLabel)
	if at < 0 || !strings.HasPrefix(sentence, startOfEveryExplanation) {
		return ""
	}
	return validFingerprint(sentence[at+len(fingerprintLabel):])
}

func validFingerprint(fingerprint string) string {
	if len(fingerprint) != grant.FingerprintLength {
		return ""
	}
	return fingerprint
}
