package gate

import (
	"strings"

	"github.com/interlock-dev/interlock/internal/grant"
	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/plugin/internal/wire"
)

const (
	blockedPrefix = "blocked_by_interlock__"
	// maxName is the APIs' limit on a tool's name, which the client sends back in its next request.
	maxName = 64
	// codeModeTool is Codex's tool for running JavaScript.
	codeModeTool = "exec"
)

// replacement makes a call that fails harmlessly and tells the model why. Most clients show only an
// unknown tool's name, but Codex's code mode and opencode can show a sentence.
func (g *Gate) replacement(e *entry, fingerprint string) wire.Replacement {
	d := e.decision
	allowOnce := ""
	if fingerprint != "" {
		allowOnce = "Only the user can let this call through, by running `interlock allow " + grant.Code(fingerprint) +
			"` in their own terminal."
	}
	sentence := d.Explanation()
	if d.Subject != "" {
		sentence += " The call was: " + d.Subject
	}
	if allowOnce != "" {
		sentence += "\n" + allowOnce
	}
	name := blockedName(d.Rule)
	switch {
	case e.FreeText && e.Name() == codeModeTool && g.caller.Agent == Codex:
		return wire.Replacement{Name: codeModeTool, Input: "throw new Error(" + string(rawjson.Quote(sentence)) + ");"}
	case e.FreeText:
		return wire.Replacement{Name: name, Input: sentence}
	case g.caller.Agent == Opencode:
		return wire.Replacement{
			Name:  "invalid",
			Input: string(rawjson.Value(nil).WithText("tool", shorten(e.Name())).WithText("error", sentence)),
		}
	}
	var input rawjson.Value
	for _, member := range [][2]string{
		{"reason", d.Explanation()}, {"safer_way", d.SaferWay}, {"rule", d.Rule},
		{"tool", shorten(e.Name())}, {"asked", d.Subject}, {"allow_once", allowOnce},
	} {
		if member[1] != "" {
			input = input.WithText(member[0], member[1])
		}
	}
	return wire.Replacement{Name: name, Input: string(input)}
}

func blockedName(rule string) string {
	name := blockedPrefix + strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, rule)
	return name[:min(len(name), maxName)]
}
