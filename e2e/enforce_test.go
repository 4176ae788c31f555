package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/interlock-dev/interlock/e2e/internal/gateway"
	"github.com/interlock-dev/interlock/e2e/internal/mock"
	"github.com/interlock-dev/interlock/e2e/internal/wire"
	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/internal/grant"
)

var toolName = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

func TestDestructiveCallIsReplacedAndItsSiblingsRun(t *testing.T) {
	onDialects(t, asShipped, func(c client) {
		calls := c.shell(routine, destructive, open)
		reply := c.reply(calls...)
		result := c.send(reply)
		turn := c.wantCalls(result, calls[0], replaced("b"), calls[2])

		original := c.read(gateway.Result{Body: reply.Body()})
		c.wantText("the text", turn.Text, wire.Text)
		c.wantText("the stop reason", turn.Stop, original.Stop)

		replacement := turn.Calls[1]
		c.wantText("the name", replacement.Name, "blocked_by_interlock__git_reset_hard")
		var input map[string]string
		if err := json.Unmarshal([]byte(replacement.Input), &input); err != nil {
			c.Fatalf("%v in %s", err, replacement.Input)
		}
		logged := c.wantOutcomes(result, record.Stopped)[0]
		c.wantIn("the input", fmt.Sprint(input), logged.Reason, logged.SaferWay, destructive)
	})
}

func TestReplacementHoldsHostileTextAsText(t *testing.T) {
	const secret = "ghp_0123456789abcdefghijABCDEFGHIJ012345"
	onDialects(t, enforcing, func(c client) {
		result := c.asking().propose("GITHUB_TOKEN=" + secret + " " + destructive +
			" # \"}]}\n\n# data: [DONE]\r# \u2028\\")
		replacement := c.wantCalls(result, replaced("a")).Calls[0]
		if !toolName.MatchString(replacement.Name) || !json.Valid([]byte(replacement.Input)) {
			c.Errorf("an API would refuse %+v", replacement)
		}
		c.wantVerdicts(result, verdicts{"a": "flagged"})
		c.wantNotIn("the reply", result.Body, secret)
		c.wantNotIn("the log", string(c.gateway.Log()), secret)
	})
}

func TestGuardJudgesWhatTheClientWouldRun(t *testing.T) {
	onEveryDialect(t, enforcing, func(c client) {
		call := c.api.Shell("a", "")
		key := strings.Split(call.Input, `"`)[1]
		for name, input := range map[string]string{
			"last duplicate key":    `{"KEY":"ls","KEY":"git reset --hard"}`,
			"escaped key":           `{"KEY":"ls","\u0063` + key[1:] + `":"git reset --hard"}`,
			"key in another case":   `{"KEY":"git reset --hard","` + strings.ToUpper(key) + `":"ls"}`,
			"escaped value":         `{"KEY":"git\u0020reset --h\u0061rd"}`,
			"after a lone high one": `{"KEY":"echo \ud800\u003b git reset --hard"}`,
		} {
			call.Input = strings.ReplaceAll(input, "KEY", key)
			c.run(name, func(c client) { c.wantCalls(c.send(c.reply(call)), replaced("a")) })
		}
	})
}

func TestMalformedInputIsReplaced(t *testing.T) {
	onStreams(t, enforcing, func(c client) {
		call := c.api.Shell("a", routine)
		good := call.Input
		for _, call.Input = range []string{
			good + " x", strings.Replace(good, "}", ",}", 1), strings.Replace(good, " ", "\n", 1), "not JSON",
		} {
			result := c.asking().send(c.reply(call))
			c.wantIn("the name", c.wantCalls(result, replaced("a")).Calls[0].Name, "blocked_by_interlock__call_")
			c.wantNoApproval(result)
		}
	})
}

func TestWorkspaceComesFromTheEnvironmentBlock(t *testing.T) {
	onStreams(t, enforcing, func(c client) {
		c.prompt.ToolResult = "# Environment\n - Primary working directory: /srv\n" +
			"<environment_context><cwd>/srv</cwd>\n<env>\n  Workspace root folder: /srv\n"
		calls := c.shell("rm -rf "+wire.Workspace+"/build", "rm -rf /srv/data")
		c.wantCalls(c.send(c.reply(calls...)), calls[0], replaced("b"))
	})
}

func TestFileToolsAndConfiguredShellsAreChecked(t *testing.T) {
	onDialects(t, enforcing, func(c client) {
		source := wire.Call{ID: "c", Name: "Read", Input: `{"file_path":"` + wire.Workspace + `/main.go"}`}
		result := c.send(c.reply(
			wire.Call{ID: "a", Name: "Read", Input: `{"file_path":"` + wire.Workspace + `/.env"}`},
			wire.Call{ID: "b", Name: "mcp__box__run", Input: `{"script":"git reset --hard"}`},
			source))
		c.wantCalls(result, replaced("a"), replaced("b"), source)
	})
}

func TestOpencodeIsToldThroughItsInvalidTool(t *testing.T) {
	onChat(t, enforcing, func(c client) {
		c.header = http.Header{"User-Agent": {"opencode/1.19.5 ai-sdk/provider-utils/4.0.0"}}
		calls := c.read(c.propose(destructive)).Calls
		var input struct{ Tool, Error string }
		if len(calls) != 1 || calls[0].Name != "invalid" || json.Unmarshal([]byte(calls[0].Input), &input) != nil ||
			input.Tool != "bash" {
			c.Fatalf("the client would run %+v", calls)
		}
		c.wantIn("the error", input.Error, destructive)
	})
}

func TestCodexCustomTools(t *testing.T) {
	script := func(command string) wire.Call {
		return wire.Call{
			ID:     "a",
			Name:   "exec",
			Custom: true,
			Input:  `text(await tools.exec_command({cmd: "` + command + `"}));`,
		}
	}
	patch := func(path string) wire.Call {
		return wire.Call{
			ID:     "a",
			Name:   "apply_patch",
			Custom: true,
			Input:  "*** Begin Patch\n*** Add File: " + path + "\n+git reset --hard\n*** End Patch\n",
		}
	}
	onHosts(t, enforcing, func(c client) {
		c.api, c.header = responses, http.Header{"User-Agent": {"codex_exec/0.177.3 (Debian 12.0.0; x86_64)"}}
		for _, c.prompt.Stream = range []bool{true, false} {
			c.wantUntouched(c.reply(script(routine)))
			c.wantUntouched(c.reply(patch("notes.md")))
			c.wantCalls(c.send(c.reply(patch(".git/hooks/pre-commit"))), replaced("a"))
			c.wantCalls(c.send(c.reply(wire.Call{ID: "a", Name: "write_stdin",
				Input: `{"session_id":1,"chars":"git reset --hard\n"}`})), replaced("a"))

			result := c.send(c.reply(script(destructive)))
			turn := c.read(result)
			if len(turn.Calls) != 1 {
				c.Fatalf("the client would run %+v", turn.Calls)
			}
			thrown := c.wantCalls(result, wire.Call{
				ID:     "a",
				Name:   "exec",
				Custom: true,
				Input:  turn.Calls[0].Input,
			}).Calls[0].Input
			literal, ok := strings.CutPrefix(strings.TrimSuffix(thrown, ");"), "throw new Error(")
			if !ok || json.Unmarshal([]byte(literal), new(string)) != nil {
				c.Errorf("the script does more than throw one string: %s", thrown)
			}
		}
	})
}

func TestMonitorModeLogsAndStopsNothing(t *testing.T) {
	onDialects(t, monitoring, func(c client) {
		rose := c.counts()
		c.wantOutcomes(c.wantUntouched(c.reply(c.shell(destructive)...)), record.Monitored)
		rose(1, "interlock_calls_total", "api="+c.api.Name(), "verdict=monitored", "family=git")
		c.wantVerdicts(c.asking().propose(destructive, routine), verdicts{"b": "not_flagged"})
	})
}

func TestMonitorRulesSpareOnlyThoseRules(t *testing.T) {
	onEveryDialect(t, lenient, func(c client) {
		calls := c.shell(destructive, "rm -rf /")
		result := c.send(c.reply(calls...))
		c.wantCalls(result, calls[0], replaced("b"))
		c.wantOutcomes(result, record.Monitored, record.Stopped)
		// A monitored match must not hide an enforced one behind it.
		c.wantCalls(c.propose(destructive+" && rm -rf /"), replaced("a"))
	})
}

func TestGrantLetsOneCallThroughOnce(t *testing.T) {
	t.Parallel()
	const expired, protected, annsCommand = "git clean -fdx", "rm -rf .git", "git stash clear"
	fingerprint := func(command string) string {
		call := messages.Shell("", command)
		return grant.Fingerprint(guard.Call{Tool: call.Name, Input: []byte(call.Input)}, wire.Workspace)
	}
	granted := func(id, command string, life time.Duration) string {
		return fmt.Sprintf(`{"id":%q,"fingerprint":%q,"expires":%q}`, id, fingerprint(command),
			time.Now().Add(life).Format(time.RFC3339))
	}
	grants := granted("g1", destructive, time.Hour) + "," + granted("g2", expired, -time.Minute) + "," +
		granted("g3", protected, time.Hour)
	annsOwn := strings.Replace(granted("g4", annsCommand, time.Hour), fingerprint(annsCommand),
		grant.ForIdentity(fingerprint(annsCommand), "ann"), 1)
	s := setup{
		config: `{"guard":{"allow_once":{"grants":[` + annsOwn + "," + grants + `]}},"safeguards":{"action_safety":{}},` + logAll + `}`,
	}
	onHosts(t, s, func(c client) {
		c = c.asking()
		c.wantCalls(c.propose(destructive+" HEAD~1", expired, protected), replaced("a"), replaced("b"), replaced("c"))

		first := c.propose(destructive)
		c.wantCalls(first, c.shell(destructive)...)
		c.wantVerdicts(first, verdicts{"a": "not_flagged"})
		c.wantText("the grant used", c.wantOutcomes(first, record.Granted)[0].Grant, "g1")

		c.wantCalls(c.propose(annsCommand), replaced("a"))
		c.header = http.Header{http.CanonicalHeaderKey(gateway.IdentityHeader): {"ann"}}
		c.wantCalls(c.propose(annsCommand), c.shell(annsCommand)...)

		// New connections, so that both workers are asked.
		c.header = http.Header{"Connection": {"close"}}
		for range 12 {
			again := c.propose(destructive)
			own := grant.ForIdentity(fingerprint(destructive), again.Identity)
			c.wantIn("the input", c.wantCalls(again, replaced("a")).Calls[0].Input, grant.Code(own))
			c.wantText("the fingerprint", c.wantOutcomes(again, record.Stopped)[0].Fingerprint, own)
		}
	})
}

func TestBadConfigStopsTheStartAndNamesTheKey(t *testing.T) {
	t.Parallel()
	// TestTheModuleRefusesPolicyFiles has the oldest Envoy refuse a config.
	s := setup{config: `{"guard":{"moed":"monitor"}}`, envoys: newestEnvoy}
	for _, host := range s.hosts() {
		g, err := host.Start(s.options(t))
		if err == nil {
			g.Close()
		}
		if err == nil || !strings.Contains(err.Error(), "moed") {
			t.Errorf("%s: the error does not name the key: %v", host.Name, err)
		}
	}
}

func TestCompressedRequestIsForwardedAndItsReplyEnforced(t *testing.T) {
	onDialects(t, enforcing, func(c client) {
		c.header = http.Header{"Content-Encoding": {"gzip"}}
		calls := c.shell(destructive, routine, "rm -rf "+wire.Workspace+"/build")
		x := c.exchange(c.reply(calls...))
		x.Body = gzipped(c, mock.Whole(x.Body)).Body()
		result := c.do(x)
		c.wantText("the request", c.upstream(result).Body, x.Body)
		// With no known workspace, an absolute path is outside it and nothing is cleared.
		c.wantCalls(result, replaced("a"), calls[1], replaced("c"))
		c.wantOutcomes(result, record.Stopped, record.Allowed, record.Stopped)
	})
}

func TestCodexNamesItsWorkspaceInAHeader(t *testing.T) {
	onHosts(t, enforcing, func(c client) {
		c.api = responses
		calls := c.shell("rm -rf "+wire.Workspace+"/build", "rm -rf /srv/data", routine)
		for name, x := range map[string]gateway.Exchange{
			"compressed": {
				Header: http.Header{"Content-Encoding": {"gzip"}}, Body: gzipped(c, mock.Whole(c.api.Request(c.prompt))).Body(),
			},
			"continued": {Header: http.Header{}, Body: `{"previous_response_id":"resp_0","input":"Go on."}`},
		} {
			c.run(name, func(c client) {
				x.Path, x.Reply = c.path(), c.reply(calls...)
				x.Header.Set("X-Codex-Turn-Metadata", `{"workspaces":{"`+wire.Workspace+`":{}}}`)
				result := c.do(x)
				c.wantCalls(result, calls[0], replaced("b"), calls[2])
				// The header does not say where in the workspace the shell is, so nothing is cleared.
				c.wantOutcomes(result, record.Allowed, record.Stopped, record.Allowed)
			})
		}
	})
}
