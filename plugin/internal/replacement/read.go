package replacement

import (
	"strings"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/internal/grant"
	"github.com/interlock-dev/interlock/internal/rawjson"
)

// Read reports whether a call has the form of a replacement, and so runs nothing. If that offered to
// lift the block in the chat, it also gives the fingerprint of the call that was denied.
func Read(call guard.Call) (fingerprint string, isReplacement bool) {
	// A namespace may come before the name, and opencode mends its letter case.
	input, tool := rawjson.Value(call.Input), strings.ToLower(call.Tool)
	isBlocked := strings.Contains(tool, blockedPrefix)
	switch {
	case isBlocked && input.IsObject():
		return checked(input.Get(fingerprintKey).Text()), true
	case isBlocked:
		return fingerprintIn(input.Text()), true
	case tool == invalidTool:
		return fingerprintIn(input.Get("error").Text()), true
	case tool == CodeModeTool:
		thrown, starts := strings.CutPrefix(input.Text(), throwStart)
		thrown, ends := strings.CutSuffix(thrown, throwEnd)
		if message := rawjson.Value(thrown); starts && ends && message.IsString() && rawjson.Valid(message) {
			return fingerprintIn(message.Text()), true
		}
	}
	return "", false
}

func fingerprintIn(sentence string) string {
	at := strings.LastIndex(sentence, fingerprintLabel)
	if at < 0 || !strings.HasPrefix(sentence, startOfEveryExplanation) {
		return ""
	}
	return checked(sentence[at+len(fingerprintLabel):])
}

func checked(fingerprint string) string {
	if len(fingerprint) != grant.FingerprintLength {
		return ""
	}
	return fingerprint
}
