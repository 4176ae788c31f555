package gate

import (
	"slices"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/internal/grant"
	"github.com/interlock-dev/interlock/plugin/internal/replacement"
)

// blockOf says how the user can lift the denial of a call.
func (g *Gate) blockOf(e *entry) replacement.Block {
	block := replacement.Block{Decision: e.decision, Call: guard.Call{Tool: e.Name()}}
	if section := g.settings.guard; section != nil && section.Help != "" {
		block.Help, block.RequestID = section.Help, shorten(g.caller.RequestID)
	}
	if e.Fault != "" {
		return block
	}
	block.Call.Input = e.Inputs[0]
	if e.ClientsDiffer || !grant.Covers(e.decision) {
		return block
	}
	block.AtTerminal, block.InChat = g.settings.guard.AllowOnce != nil, g.context.Consent.Possible
	if block.AtTerminal || block.InChat {
		block.FingerprintForAll = grant.Fingerprint(block.Call, e.dir)
		if block.Fingerprint = block.FingerprintForAll; g.settings.log.IdentityHeader != "" {
			block.Fingerprint = grant.ForIdentity(block.Fingerprint, g.caller.Identity)
		}
	}
	return block
}

// lift uses up the user's consent or grant for a call, and returns its id, or "" if there is none.
func (g *Gate) lift(block replacement.Block) string {
	if block.InChat && g.takeConsent(block) {
		return grant.InChat
	}
	if !block.AtTerminal {
		return ""
	}
	for _, made := range g.settings.guard.AllowOnce.Grants {
		fits := made.Fingerprint == block.Fingerprint || made.Fingerprint == block.FingerprintForAll
		if fits && g.host.Now().Before(made.Expires) && g.host.Claim("interlock.grant."+made.ID) {
			return made.ID
		}
	}
	return ""
}

// takeConsent reports whether the user's latest message lifts this block, and has not been used yet.
//
// Clients rewrite the calls in their history, as Claude Code does when it drops a leading cd. So any call
// since that message counts as its use, unless the guard finds it plainly milder than this one.
func (g *Gate) takeConsent(block replacement.Block) bool {
	consent := &g.context.Consent
	if consent.Fingerprint != block.Fingerprint {
		return false
	}
	consent.Fingerprint = ""
	concernOf := func(call guard.Call) int {
		switch d := g.checker.check(call, g.context.Environment); {
		case d.Cleared:
			return 0
		case d.Verdict == guard.Allow:
			return 1
		}
		return 2
	}
	own := concernOf(block.Call)
	return !slices.ContainsFunc(consent.Since, func(past guard.Call) bool { return concernOf(past) >= own })
}

// imitatesDenial reports whether the model wrote a call that would later pass for a denial of ours. The user
// could then be led to lift a block that they were never shown.
func (g *Gate) imitatesDenial(call guard.Call) bool {
	if !g.settings.AllowsInChat() {
		return false
	}
	fingerprint, _ := replacement.Read(call)
	return fingerprint != ""
}
