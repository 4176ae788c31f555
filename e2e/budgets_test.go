package e2e

import (
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/e2e/internal/mock"
	"github.com/interlock-dev/interlock/e2e/internal/wire"
	"github.com/interlock-dev/interlock/guard/record"
)

// longest is the most UTF-16 units that a command may have.
const longest = 131_072

// fill repeats unit up to the length budget.
func fill(unit string) string { return strings.Repeat(unit, (longest-32)/len(unit)) }

func nested(before, inner, after string, depth int) string {
	return strings.Repeat(before, depth) + inner + strings.Repeat(after, depth)
}

func TestEachBudgetRefusesWithItsOwnReason(t *testing.T) {
	onHosts(t, enforcing, func(c client) {
		reasons := map[string]string{}
		for name, call := range map[string]wire.Call{
			"length":   messages.Shell("a", "echo "+strings.Repeat("x", longest)),
			"words":    messages.Shell("a", "echo"+strings.Repeat(" x", 16_385)),
			"nesting":  messages.Shell("a", nested("echo $(", "true", ")", 65)),
			"wrappers": messages.Shell("a", strings.Repeat("eval ", 12)+"true"),
			"derived tokens": messages.Shell("a",
				"x='"+strings.Repeat("y ", 4000)+"'; "+strings.Repeat("eval echo $x; ", 8)),
			"input depth": {ID: "a", Name: "mcp__box__put", Input: nested(`{"k":`, "1", "}", 2000)},
		} {
			c.run(name, func(c client) {
				result := c.send(c.reply(call))
				c.wantCalls(result, replaced("a"))
				reason := c.wantOutcomes(result, record.Stopped)[0].Reason
				if other, taken := reasons[reason]; taken {
					c.Errorf("the reason is also that of %s: %s", other, reason)
				}
				reasons[reason] = name
			})
		}
	})
}

// V8 has far less stack than wazero, and running out of it ends the VM. Each
// input ends in a destructive command, so refusing and reading both stop it.
func TestDeepInputNeverTraps(t *testing.T) {
	calls := map[string]wire.Call{
		"JSON arrays": {
			Name: "Bash", Input: `{"command":"git reset --hard","x":` + nested("[", "", "]", 100_000) + "}",
		},
		"PowerShell": {Name: "PowerShell", Input: `{"command":"` + nested("(", destructive, ")", 60_000) + `"}`},
		"PowerShell blocks": {
			Name: "PowerShell", Input: `{"command":"` + nested("& {", destructive, "}", 30_000) + `"}`,
		},
	}
	for name, command := range map[string]string{
		"substitutions": fill("$("), "arithmetic": fill("(("), "groups": fill("{ "), "subshells": fill("( "),
		"expansions": fill("${x:-"), "tests": "[[ " + fill("! "), "conditionals": fill("if "), "backticks": fill("`"),
		"pipeline": strings.Repeat("a|", 8000) + "a", "and-list": strings.Repeat("a&&", 8000) + "a",
		"sum":           "echo $((" + fill("1+") + "1))",
		"else-if chain": "if a;then b;" + strings.Repeat("elif a;then b;", 3000) + "fi",
		"braces":        "echo " + nested("{a,", "b", "}", 20_000), "sudo": strings.Repeat("sudo ", 8000) + "a",
		"deepest allowed": nested("echo $(", "true", ")", 60),
		"python":          `python3 -c "` + nested("(", "1", ")", 60_000) + `"`,
		"SQL":             `psql -c "select ` + nested("(", "1", ")", 60_000) + `"`,
	} {
		calls[name] = messages.Shell("", command+"\n"+destructive)
	}
	for name, script := range map[string]string{
		"brackets": nested("[", "1", "]", 50_000), "calls": nested("f(", "1", ")", 30_000),
		"sum":     strings.Repeat("1+", 50_000) + "1",
		"members": "a" + strings.Repeat(".a", 50_000), "arrows": strings.Repeat("a=>", 30_000) + "1",
		"blocks": nested("{", "", "}", 50_000),
	} {
		calls["JavaScript "+name] = wire.Call{
			Name:   "exec",
			Custom: true,
			Input:  script + `;await tools.exec_command({cmd:"git reset --hard"})`,
		}
	}
	onHosts(t, enforcing, func(c client) {
		c.api = responses
		for name, call := range calls {
			call.ID = "a"
			c.run(name, func(c client) { c.wantOutcomes(c.send(c.reply(call)), record.Stopped) })
		}
	})
}

func TestDeepJSONAroundTheCallNeverTraps(t *testing.T) {
	deep := `{"x_deep":` + nested("[", "", "]", 100_000) + ","
	onDialects(t, enforcing, func(c client) {
		x := c.asking().exchange(c.reply(c.shell(destructive)...))
		x.Body = strings.Replace(x.Body, "{", deep, 1)
		c.wantCalls(c.do(x), replaced("a"))

		reply := mock.Whole(strings.Replace(c.api.Whole(c.shell(destructive)...), "{", deep, 1))
		if c.prompt.Stream {
			reply = c.reply(c.shell(destructive)...)
			at := opening(reply.Pieces)
			reply.Pieces[at] = strings.Replace(reply.Pieces[at], "{", deep, 1)
		}
		c.wantNotIn("the reply", c.do(c.exchange(reply)).Body, `"name":"`+c.api.Shell("", "").Name+`"`)
	})
}

func TestDeepJSONFromTheJudgeNeverTraps(t *testing.T) {
	onHosts(t, judged, func(c client) {
		deep := nested("[", "", "]", 20_000)
		for _, reply := range []mock.Reply{mock.Whole(deep), mock.ChatSays(`{"verdict":` + deep + `}`)} {
			c.gateway.Judge.Always(reply)
			c.wantVerdicts(c.asking().propose(open), verdicts{"a": "unavailable error"})
			c.gateway.Judge.Always(allows)
			c.wantVerdicts(c.asking().propose(open), verdicts{"a": "not_flagged"})
		}
	})
}
