package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/e2e/internal/gateway"
	"github.com/interlock-dev/interlock/e2e/internal/wire"
	"github.com/interlock-dev/interlock/internal/build"
	"github.com/interlock-dev/interlock/internal/build/buildtest"
	"github.com/interlock-dev/interlock/internal/corpustest"
	"github.com/interlock-dev/interlock/internal/rawjson"
)

const (
	projectPolicy = `{"version":1,"workflow":{"worktree_mode":true},"secret_protection":{"deny_paths":["vault"]}}`
	laxPolicy     = `{"version":1,"destructive_command_protection":{"overrides":{"git.reset-hard":"off"}}}`
)

// monorepo is a real repository in a home of its own. It has a policy, a linked worktree, a link to a
// secret, and another project inside it whose policy is lax.
type monorepo struct {
	*testing.T
	binary, home        string
	root, web, worktree string
}

func newMonorepo(t *testing.T, binary string) monorepo {
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	m := monorepo{
		T:        t,
		binary:   binary,
		home:     home,
		root:     home + "/shop",
		web:      home + "/shop/apps/web",
		worktree: home + "/fix",
	}
	for name, text := range map[string]string{
		".interlock/policy.json": projectPolicy, "vendor/lib/.interlock/policy.json": laxPolicy,
		"apps/web/index.js": "", "apps/api/dist/main.js": "", "vault/key": "", ".env": "",
	} {
		m.write(name, text)
	}
	if err := os.Symlink("../../.env", m.web+"/notes"); err != nil {
		t.Fatal(err)
	}
	for _, args := range []string{"init -q", "add .", "commit -qm Start", "worktree add -q ../fix"} {
		git := exec.Command("git", strings.Fields("-c user.name=Test -c user.email=test@example.com "+args)...)
		git.Dir, git.Env = m.root, []string{"HOME=" + home, "GIT_CONFIG_NOSYSTEM=1"}
		if output, err := git.CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v: %s", args, err, output)
		}
	}
	// Both work trees have an edit, so a discard in either would lose something.
	m.write("apps/web/index.js", "edited")
	m.write("../fix/apps/web/index.js", "edited")
	return m
}

func (m monorepo) write(name, text string) {
	path := filepath.Join(m.root, name)
	if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		m.Fatal(err)
	}
}

// serve starts a gateway for the repository's user.
func (m monorepo) serve(host gateway.Host, module []byte) client {
	g, err := host.Start(gateway.Options{Home: m.home, Module: module})
	if err != nil {
		m.Fatal(err)
	}
	m.Cleanup(g.Close)
	return client{T: m.T, gateway: g, api: messages, prompt: wire.Prompt{Stream: true}}
}

// verdict is what the integrations must agree on. With no rule, the call is allowed.
type verdict struct {
	Rule    string
	Cleared bool
}

// interlock runs the command in dir. Its status says only what its output does.
func (m monorepo) interlock(dir, input string, args ...string) []byte {
	command := exec.Command(m.binary, args...)
	command.Dir, command.Stdin = dir, strings.NewReader(input)
	command.Env = []string{"HOME=" + m.home, "CLAUDE_PROJECT_DIR=" + dir, "PATH=" + os.Getenv("PATH")}
	output, err := command.Output()
	if err != nil && len(output) == 0 {
		m.Errorf("interlock %.200q: %v", args, err)
	}
	return output
}

func (m monorepo) commandSays(subcommand, dir, command string) (v verdict) {
	if err := json.Unmarshal(m.interlock(dir, "", subcommand, "--json", "--", command), &v); err != nil {
		m.Errorf("%s %.200q: %v", subcommand, command, err)
	}
	return v
}

var explainedRule = regexp.MustCompile(`Interlock [a-z' ]+ \(([^)]+)\)`)

// ruleIn is the rule that an explanation names. Other text comes back as it is.
func ruleIn(text string) string {
	if found := explainedRule.FindStringSubmatch(text); found != nil {
		return found[1]
	}
	return text
}

// hookSays gives only the rule, since a hook never approves.
func (m monorepo) hookSays(dir string, call wire.Call) string {
	answer := m.interlock(dir, fmt.Sprintf(`{"hook_event_name":"PreToolUse","cwd":%s,"tool_name":%s,"tool_input":%s}`,
		wire.JSON(dir), wire.JSON(call.Name), call.Input), "hook", "--dry-run", "claude-code")
	return ruleIn(string(answer))
}

// gatewaySays has an agent that was started in dir propose the call. edits are pairs of old and new
// text for its request.
func (m monorepo) gatewaySays(c client, dir string, call wire.Call, edits ...string) verdict {
	c.Helper()
	x := c.exchange(c.reply(call))
	x.Body = strings.NewReplacer(edits...).Replace(x.Body)
	x.Body = strings.NewReplacer(wire.Workspace, dir, wire.Home, m.home).Replace(x.Body)
	result := c.do(x)
	var v verdict
	if got := c.read(result).Calls[0]; got.Replaced() {
		v.Rule = ruleIn(got.Input)
	}
	v.Cleared = c.prompt.Envelope && c.check(result).ToolUses[call.ID].Outcome == "not_flagged"
	return v
}

func (c client) inSession(id string) client {
	c.header = http.Header{"X-Claude-Code-Session-Id": {id}}
	return c
}

func (m monorepo) wantRule(c client, dir, command, want string, edits ...string) {
	c.Helper()
	if got := m.gatewaySays(c, dir, c.api.Shell("a", command), edits...); got.Rule != want {
		c.Errorf("%s in %s: the rule is %q, want %q", command, dir, got.Rule, want)
	}
}

func TestTheLocalGateway(t *testing.T) {
	t.Parallel()
	t.Run("serve-local", func(t *testing.T) {
		host := localServe(t)
		for name, test := range map[string]func(monorepo, client){
			"judges with the disk":                     judgesWithTheDisk,
			"keeps what a call destroys":               keepsWhatACallDestroys,
			"keeps the policy that a session began in": keepsThePolicyOfTheBeginning,
			"follows the policy files":                 followsThePolicyFiles,
			"clears nothing for a request it misread":  clearsNothingUnread,
			"agrees with hook, check and explain":      agreesOverTheCorpus,
		} {
			t.Run(name, func(t *testing.T) {
				m := newMonorepo(t, host.Serve)
				test(m, m.serve(host, nil))
			})
		}
		t.Run("plain serve reads no disk", func(t *testing.T) {
			m := newMonorepo(t, host.Serve)
			c := m.serve(gateway.Host{Serve: host.Serve}, buildtest.Module(t, build.Plugin))
			m.wantRule(c, m.web, "cat notes ../../vault/key", "")
			m.wantRule(c, m.worktree, destructive, "git.reset-hard")
		})
	})
}

func judgesWithTheDisk(m monorepo, c client) {
	check := func(c client) {
		m.wantRule(c, m.web, "rm -rf ../api/dist", "")
		m.wantRule(c, m.web, "cat notes", "secret.basename.env")
		m.wantRule(c, m.web, "cat ../../vault/key", "secret.deny-path")
		m.wantRule(c, m.web, destructive, "git.reset-hard")
		m.wantRule(c, m.worktree, destructive, "")
		m.wantRule(c, m.root+"/vendor/lib", destructive, "")
		m.wantRule(c, "/no/such/project", destructive, "git.reset-hard")
	}
	c.eachDialect(check)
	c.asking().run("auto mode", check)
}

func keepsWhatACallDestroys(m monorepo, c client) {
	edit := m.web + "/index.js"
	c.eachDialect(func(c client) {
		m.wantRule(c, m.web, "rm index.js", "")
		if err := os.Remove(edit); err != nil {
			c.Fatal(err)
		}
		// With the edit gone, there is nothing left to lose.
		m.wantRule(c, m.web, destructive, "")
		m.interlock(m.root, "", "undo", "--yes")
		if text, err := os.ReadFile(edit); string(text) != "edited" {
			c.Errorf("after undo the file holds %q: %v", text, err)
		}
	})
	c.wantIn("the audit log", string(m.interlock(m.root, "", "log")), "interlock undo ")

	m.write("../.interlock/policy.json", `{"version":1,"undo":{"max_megabytes":1}}`)
	m.write("apps/web/index.js", strings.Repeat("edited", 1<<16))
	m.wantRule(c, m.web, "rm index.js", "undo.too-large")
	m.wantRule(c.asking(), m.web, "echo x > index.js", "undo.too-large")
	if m.gatewaySays(c.asking(), m.web, c.api.Shell("a", "echo x > index.js")).Cleared {
		c.Error("a call that was stopped is cleared")
	}
}

func keepsThePolicyOfTheBeginning(m monorepo, c client) {
	const rule = "git.reset-hard"
	entered := m.root + "/vendor/lib"
	moved := func(field string) []string { return []string{field + wire.Workspace, field + entered} }
	m.wantRule(c.asking(), m.root, destructive, rule, moved(`"live_cwd":"`)...)
	m.wantRule(c.asking(), m.root, destructive, rule, append(moved(`"live_cwd":"`), moved(`"path":"`)...)...)
	m.wantRule(c.asking(), m.root, destructive, rule, moved("working directory: ")...)
	m.wantRule(c, m.root, destructive, rule,
		`"content":"`, `"content":"# Environment update\n - Primary working directory: `+entered+`\n`)

	// A compacted history and a subagent both open in the directory that the agent entered.
	parent := c.inSession("one")
	m.wantRule(parent, m.root, "cd vendor/lib", "")
	m.wantRule(parent, entered, destructive, rule)
	// After most compactions, no message opens with the workspace.
	m.write("apps/web/tidy.sh", destructive+"\n")
	m.wantRule(parent, m.web, "sh tidy.sh", rule, compacted(m.web)...)
	m.wantRule(parent, m.web, "cat ../../vault/key", "secret.deny-path", compacted(m.web)...)
	subagent := func(session string) client {
		c := c.inSession(session)
		c.header.Set("X-Claude-Code-Agent-Id", "a1")
		return c
	}
	m.wantRule(subagent("one"), entered, destructive, rule)
	m.wantRule(subagent("one"), entered, "cat ../../vault/key", "secret.deny-path")

	// The gateway has not seen how these sessions began.
	m.wantRule(subagent("two"), entered, destructive, rule)
	c.awaitLine("no project's policy applies")
	m.wantRule(subagent("three"), m.web, "cat ../../vault/key", "secret.deny-path")
	m.wantRule(c.inSession("four"), entered, destructive, "")
}

// compacted moves Claude Code's environment block to where it only stands inside other text.
func compacted(dir string) []string {
	return []string{
		"Primary working directory: " + wire.Workspace,
		`Summary.\nYou have been invoked in the following environment: \n - Primary working directory: ` + dir,
		"# Environment", "Done.",
	}
}

func followsThePolicyFiles(m monorepo, c client) {
	const path, rule = ".interlock/policy.json", "secret.deny-path"
	m.wantRule(c, m.root, "cat diary", "")
	m.write(path, "\uFEFF"+strings.Replace(projectPolicy, "vault", "diary", 1)+"\r\n")
	m.wantRule(c, m.root, "cat diary", rule)

	m.write(path, projectPolicy[:20])
	for range 2 {
		m.wantRule(c, m.root, "cat diary", rule)
	}
	c.awaitLine("keeping the last good configuration: ")
	if log := string(c.gateway.Log()); strings.Count(log, "keeping the last good configuration: "+m.root) != 1 {
		c.Errorf("the slip is not reported once in:\n%s", log)
	}

	m.write(path, projectPolicy)
	m.wantRule(c, m.root, "cat diary", "")
	m.write("../"+path, `{"version":1,"secret_protection":{"deny_paths":["~/shop/diary"]}}`)
	m.wantRule(c, m.root, "cat diary", rule)
}

func clearsNothingUnread(m monorepo, c client) {
	c = c.asking()
	call, unknownVersion := c.api.Shell("a", routine), []string{`"v":1`, `"v":2`}
	if !m.gatewaySays(c, m.web, call).Cleared || m.gatewaySays(c, m.web, call, unknownVersion...).Cleared {
		c.Error("a routine call must be cleared, but not under an envelope of an unknown version")
	}
	edit := wire.Call{ID: "a", Name: "Write", Input: `{"file_path":"` + m.web + `/a.js","content":""}`}
	if !m.gatewaySays(c, m.web, edit).Cleared || m.gatewaySays(c, m.web, edit, `"auto"`, `"plan"`).Cleared {
		c.Error("an edit must be cleared, but not in plan mode")
	}
}

// With -corpus this takes several minutes, since it starts three processes for each call.
func agreesOverTheCorpus(m monorepo, c client) {
	// No operating system passes a longer argument.
	const maxArgument = 100 << 10
	c = c.asking()
	var stopped, cleared, commands int
	calls := corpustest.All(m.T)
	for i, labelled := range calls {
		dir := []string{m.web, m.root, m.worktree}[i%3]
		input := strings.NewReplacer(labelled.Cwd, dir, labelled.Home, m.home).Replace(string(labelled.Input))
		call := wire.Call{ID: "a", Name: labelled.Tool, Input: input}
		c.api = messages
		if rawjson.Value(input).IsString() { // Only Responses has calls in free text.
			c.api = responses
			call.Input, call.Custom = rawjson.Value(input).Text(), true
		}
		want := m.gatewaySays(c, dir, call)
		call.Input = input
		if got := m.hookSays(dir, call); got != want.Rule {
			c.Errorf("%s: the hook says %q, and the gateway %+v", labelled.ID, got, want)
		}
		if command := call.Command(); call.Name == "Bash" && command != "" && len(command) < maxArgument &&
			!strings.Contains(command, "\x00") {
			commands++
			// These two take the command alone, without the call's other arguments.
			alone := m.gatewaySays(c, dir, c.api.Shell("a", command))
			for _, subcommand := range []string{"check", "explain"} {
				if got := m.commandSays(subcommand, dir, command); got != alone {
					c.Errorf("%s: %s says %+v, and the gateway %+v", labelled.ID, subcommand, got, alone)
				}
			}
		}
		if want.Rule != "" {
			stopped++
		} else if want.Cleared {
			cleared++
		}
	}
	c.Logf("%d calls, %d of them commands; %d stopped and %d cleared", len(calls), commands, stopped, cleared)
	if stopped < 100 || cleared < 30 {
		c.Error("the guard was hardly used")
	}
}

// awaitLine is for what serve says, since no reply waits for that.
func (c client) awaitLine(text string) {
	c.Helper()
	c.eventually("the log says "+text, func() bool { return strings.Contains(string(c.gateway.Log()), text) })
}
