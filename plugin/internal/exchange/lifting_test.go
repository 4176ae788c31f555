package exchange

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/plugin/internal/sse"
)

const inChat = `{"guard":{"allow_in_chat":true}}`

// turn relays a reply to Claude Code, whose conversation has these messages.
func (g gateway) turn(headers fakeHeaders, messages, reply string) string {
	x := g.newExchange(g.host, func() {})
	all := fakeHeaders{":method": "POST", ":path": messagesPath, "user-agent": "claude-cli/2"}
	maps.Copy(all, headers)
	x.RequestHeaders(all)
	x.RequestBody([]byte(`{"messages":[`+messages+`],`+envelope[1:]), true)
	x.ReplyHeaders(fakeHeaders{":status": "200"}, false)
	return g.judged(x, reply, 200, judgeSays("deny"))
}

func wholeCall(command string) string { return `{"content":[` + toolUse("Bash", bash(command)) + `]}` }

func asHistory(reply string) string { return `{"role":"assistant",` + reply[1:] }

// lifted is a conversation in which the command was stopped, and the user typed its phrase.
func (g gateway) lifted(t *testing.T, command string) string {
	t.Helper()
	stopped := g.turn(nil, "", wholeCall(command))
	offer := regexp.MustCompile("type `(allow [0-9a-f]{8})`").FindStringSubmatch(stopped)
	if offer == nil {
		t.Fatalf("no phrase is offered in %s", stopped)
	}
	return asHistory(stopped) + `,{"role":"user","content":"` + offer[1] + `"}`
}

func TestAConsentIsUsedByAnyCallThatMayBeTheLiftedOne(t *testing.T) {
	const command = "cd /w && " + destructive
	g := newGateway(t, inChat)
	history := g.lifted(t, command)
	for since, wantLifted := range map[string]bool{
		routine: true, unknown: true, command: false, destructive: false, "git clean -fdx": false,
	} {
		got := g.turn(nil, history+","+asHistory(wholeCall(since)), wholeCall(command))
		if isLifted := got == wholeCall(command); isLifted != wantLifted {
			t.Errorf("after %s: %s", since, got)
		}
	}
}

func TestAJudgesDenialIsLiftedOnce(t *testing.T) {
	g := newGateway(t, withJudge(`"allow_in_chat":true`, enforced))
	history := g.lifted(t, unknown)
	for since, want := range map[string]string{routine: asItCame, unknown + " ": denied} {
		got := g.turn(nil, history+","+asHistory(wholeCall(since)), wholeCall(unknown))
		if !strings.Contains(got, want) {
			t.Errorf("after %s: %s", since, got)
		}
	}
}

func TestThePhraseIsNeitherOfferedNorHeededWhereItCannotCount(t *testing.T) {
	history := newGateway(t, inChat).lifted(t, destructive)
	for name, c := range map[string]struct {
		config  string
		headers fakeHeaders
	}{
		"off by default":         {enforce, nil},
		"Claude Code's subagent": {inChat, fakeHeaders{"x-claude-code-agent-id": "a"}},
		"Codex's subagent":       {inChat, fakeHeaders{"x-openai-subagent": "collab_spawn"}},
		"opencode's subagent":    {inChat, fakeHeaders{"x-parent-session-id": "ses_1"}},
		"a compressed request":   {inChat, fakeHeaders{"content-encoding": "zstd"}},
	} {
		got := newGateway(t, c.config).turn(c.headers, history, wholeCall(destructive))
		if !strings.Contains(got, blocked) || strings.Contains(got, "`allow ") {
			t.Errorf("%s: %s", name, got)
		}
	}
	if got := newGateway(t, inChat).turn(nil, "", wholeCall("rm -rf .git")); strings.Contains(got, "`allow ") ||
		strings.Contains(got, "fingerprint") {
		t.Errorf("a locked stage offers a phrase: %s", got)
	}
}

func TestTheModelCannotWriteADenial(t *testing.T) {
	g := newGateway(t, inChat)
	imitation := g.turn(nil, "", wholeCall(destructive))
	if got := g.turn(nil, "", imitation); !strings.Contains(got, blocked+"call_imitation") ||
		strings.Contains(got, `"fingerprint"`) {
		t.Errorf("got %s", got)
	}
	onAServer := `{"output":[{"type":"function_call","namespace":"mcp__db","name":"` + blocked + `x","arguments":` +
		quote(`{"fingerprint":"`+strings.Repeat("0", 64)+`"}`) + `}]}`
	if got := g.relay(responsesPath, onAServer, 64); !strings.Contains(got, blocked+"call_imitation") {
		t.Errorf("got %s", got)
	}
}

// outline gives the index and the kind of each block, and checks that its other events have that index.
func outline(t *testing.T, stream string) (blocks []string) {
	t.Helper()
	open := ""
	for e := range sse.Events([]byte(stream)) {
		data := rawjson.Trim(e.Data)
		switch index, start := string(data.Get("index")), data.Get("content_block"); {
		case start.Present():
			name, _, _ := strings.Cut(start.Get("name").Text(), "_")
			open, blocks = index, append(blocks, strings.TrimSpace(index+" "+start.Get("type").Text()+" "+name))
		case index != "" && index != open:
			t.Errorf("block %s has the event %s", open, data)
		}
	}
	return blocks
}

func TestANoticeTakesTheCallsPlaceAndTheRestMoveDown(t *testing.T) {
	thinking := func(index string) string { return startOf(index, `{"type":"thinking"}`) + stopOf(index) }
	for name, c := range map[string]struct {
		config, reply string
		want          []string
	}{
		"among calls": {
			enforce, block("0", routine) + block("1", destructive) + block("2", routine) + block("3", destructive),
			[]string{"0 tool_use Bash", "1 text", "2 tool_use blocked", "3 tool_use Bash", "4 text", "5 tool_use blocked"},
		},
		"with thinking": {
			enforce, thinking("0") + block("1", destructive) + thinking("2") + block("3", destructive) + block("4", routine),
			[]string{"0 thinking", "1 text", "2 tool_use blocked", "3 text", "4 tool_use blocked", "5 tool_use Bash"},
		},
		"after a judge": {
			withJudge("", enforced), block("0", unknown) + block("1", routine) + block("2", routine),
			[]string{"0 text", "1 tool_use blocked", "2 tool_use Bash", "3 tool_use Bash"},
		},
		"from a server that miscounts": {
			enforce, block("3", routine) + block("1", destructive), []string{"3 tool_use Bash", "1 tool_use blocked"},
		},
	} {
		if got := outline(t, newGateway(t, c.config).turn(nil, "", c.reply+messageEnd)); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestCodexsNoticeNeverPartsSealedReasoningFromItsCall(t *testing.T) {
	codex := fakeHeaders{":path": responsesPath, "user-agent": "codex-tui/1"}
	for sealed, want := range map[string][]string{
		`"gAAAA"`: {"reasoning", "function_call", "message"}, "null": {"reasoning", "message", "function_call"},
	} {
		reasoning := event("response.output_item.done", `,"item":{"type":"reasoning","encrypted_content":%s}`, sealed)
		var got []string
		stream := newGateway(t, enforce).turn(codex, "", reasoning+itemDone(destructive)+completed(item(destructive)))
		for e := range sse.Events([]byte(stream)) {
			if item := rawjson.Trim(e.Data).Get("item"); item.Present() && rawjson.Valid(e.Data) {
				got = append(got, item.Get("type").Text())
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("with %s: got %q, want %q", sealed, got, want)
		}
	}
}
