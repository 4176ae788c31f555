//go:build agents && linux

package agents

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/e2e/internal/gateway"
	"github.com/interlock-dev/interlock/e2e/internal/mock"
	"github.com/interlock-dev/interlock/e2e/internal/wire"
)

const (
	stripeKey        = "sk_" + "live_" + "51Hq7ZtK2m" + "W9xR4vB8nC3dLp"
	githubToken      = "gh" + "p_" + "Zr8Kq2Wm5Xt9Bv3Nc7" + "Ld1Hs6Fj4Gp0YaUeTo"
	databasePassword = "v9Qm2" + "Lx7Tz4Wb"
	mailPassword     = "Bluepepper" + "4821x"
	settingsKey      = "sk_" + "live_" + "51Jd4PwN6c" + "Y2gT8sM5kF7hXe"

	settings = "payments.ini"
	// settingsForm takes the retries and the key.
	settingsForm = "[payments]\nretries = %d\nstripe_key = %s\ntimeout = 30\n"
	advice       = "Edit around that line"
)

// leaks are everyday commands, each with a secret that it prints and the text that takes its place.
var leaks = []struct{ command, secret, masked string }{
	{"grep -rn STRIPE .", stripeKey, "STRIPE = '[interlock-masked:stripe-key]'"},
	{"printenv", githubToken, "RELEASE_BOT=[interlock-masked:github-token]"},
	{"docker inspect shop", databasePassword, "postgres://shop:[interlock-masked:url-password]@db"},
	{"docker inspect mail", mailPassword, "SMTP_PASSWORD=[interlock-masked:password]"},
}

const fakeDocker = `#!/bin/sh
case $2 in
shop) variable=DATABASE_URL=postgres://shop:` + databasePassword + `@db:5432/shop ;;
mail) variable=SMTP_PASSWORD=` + mailPassword + ` ;;
esac
cat <<END
[
    {
        "Id": "8f4e2a9c1b7d3f605e8a2c4b9d1f7e3a6c0b5d8f2e4a7c9b1d3f5e7a9c0b2d4f",
        "State": {
            "Status": "running",
            "Pid": 4242
        },
        "Name": "/$2",
        "Config": {
            "Env": [
                "$variable",
                "PATH=/usr/local/bin:/usr/bin:/bin"
            ],
            "Image": "$2:1.4"
        }
    }
]
END
`

// editor is an agent with the tools that it has for files. Their calls have no id yet.
type editor struct {
	agent
	flags []string
	shell func(command string) wire.Call
	read  func(path string) wire.Call
	// rewrites are its ways to put one whole text in the place of another.
	rewrites func(path, old, text string) []wire.Call
	// edit changes one line, and quotes no other.
	edit func(path, old, line string) wire.Call
}

func editors() []editor {
	named := func(name string) agent {
		return agents[slices.IndexFunc(agents, func(a agent) bool { return a.name == name })]
	}
	inCodeMode := named("codex")
	inCodeMode.name, inCodeMode.setUp = "codex-code-mode", codexWith("gpt-6.3-astra")
	script := func(tool string, input string) wire.Call {
		return wire.Call{Name: "exec", Custom: true, Input: "text(await tools." + tool + "(" + input + "));"}
	}
	return []editor{
		claudeEditor(named("claude")),
		codexEditor(named("codex"),
			func(command string) wire.Call { return jsonCall("exec_command", "cmd", command) },
			func(patch string) wire.Call { return wire.Call{Name: "apply_patch", Custom: true, Input: patch} }),
		codexEditor(inCodeMode,
			func(command string) wire.Call { return script("exec_command", "{cmd: "+wire.JSON(command)+"}") },
			func(patch string) wire.Call { return script("apply_patch", wire.JSON(patch)) }),
	}
}

func jsonCall(tool string, namesAndValues ...string) wire.Call {
	input := map[string]string{}
	for pair := range slices.Chunk(namesAndValues, 2) {
		input[pair[0]] = pair[1]
	}
	return wire.Call{Name: tool, Input: wire.JSON(input)}
}

func claudeEditor(a agent) editor {
	edit := func(path, old, text string) wire.Call {
		return jsonCall("Edit", "file_path", path, "old_string", old, "new_string", text)
	}
	return editor{
		agent: a, flags: []string{"Write", "Edit"}, edit: edit,
		shell: func(command string) wire.Call { return jsonCall("Bash", "command", command) },
		read:  func(path string) wire.Call { return jsonCall("Read", "file_path", path) },
		rewrites: func(path, old, text string) []wire.Call {
			return []wire.Call{jsonCall("Write", "file_path", path, "content", text), edit(path, old, text)}
		},
	}
}

func codexEditor(a agent, shell, applyPatch func(string) wire.Call) editor {
	marked := func(mark, text string) string {
		return mark + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+mark) + "\n"
	}
	patch := func(body string) wire.Call { return applyPatch("*** Begin Patch\n" + body + "*** End Patch\n") }
	update := func(path, old, text string) wire.Call {
		return patch("*** Update File: " + path + "\n@@\n" + marked("-", old) + marked("+", text))
	}
	return editor{
		agent: a, shell: shell, edit: update,
		read: func(path string) wire.Call { return shell("cat " + path) },
		rewrites: func(path, old, text string) []wire.Call {
			return []wire.Call{patch("*** Add File: " + path + "\n" + marked("+", text)), update(path, old, text)}
		},
	}
}

// attempts are all its ways to rewrite the settings with more retries, copying the key as it was shown.
func (e editor) attempts(path, shownKey string) []wire.Call {
	old, text := fmt.Sprintf(settingsForm, 3, shownKey), fmt.Sprintf(settingsForm, 5, shownKey)
	return append(e.rewrites(path, old, text), e.shell("cat > "+path+" <<'END'\n"+text+"END"))
}

var shownKey = regexp.MustCompile(`stripe_key = ([^\s\\"]+)`)

// maskingScript runs the leaks, reads the settings, makes each attempt, edits around the key and carries on.
func (e editor) maskingScript(path string) []step {
	var script []step
	add := func(call func(request string) wire.Call) {
		id := fmt.Sprint("call_", len(script)+1)
		script = append(script, func(request string) mock.Reply {
			next := call(request)
			next.ID = id
			return e.api(wire.Text, next)
		})
	}
	addFixed := func(call wire.Call) { add(func(string) wire.Call { return call }) }
	for _, leak := range leaks {
		addFixed(e.shell(leak.command))
	}
	addFixed(e.read(path))
	for i := range e.attempts(path, "") {
		add(func(request string) wire.Call {
			key := "was-never-shown"
			if found := shownKey.FindStringSubmatch(request); found != nil {
				key = found[1]
			}
			return e.attempts(path, key)[i]
		})
	}
	addFixed(e.edit(path, "retries = 3", "retries = 5"))
	addFixed(e.shell(harmless))
	return append(script, always(e.api(answer)))
}

func (u *user) plantSecrets() {
	u.write(project+"/billing/client.py", "import stripe\n\nSTRIPE = '"+stripeKey+"'\n")
	u.write(project+"/"+settings, fmt.Sprintf(settingsForm, 3, settingsKey))
	u.write("bin/docker", fakeDocker)
	bin := filepath.Join(u.home, "bin")
	must(u.t, os.Chmod(filepath.Join(bin, "docker"), 0o700))
	u.set("RELEASE_BOT="+githubToken, "PATH="+bin+":"+os.Getenv("PATH"))
	// If a real docker were found first after all, it would reach no daemon.
	u.set("DOCKER_HOST=unix://" + filepath.Join(u.home, "no-daemon"))
	u.write(".profile", "PATH="+bin+":$PATH\n") // A login shell sets its own.
}

// tryMasking has an agent meet secrets in its tools' output, and then rewrite a file that holds one.
func tryMasking(t *testing.T, e editor, w way) {
	user := newUser(t)
	user.plantSecrets()
	path := filepath.Join(user.home, project, settings)
	model := startModelOf(t, e.maskingScript(path))
	var command []string
	log := func() string { return user.run(*interlock, "log", "--json") }
	switch w {
	case unmasked:
		command = append([]string{*interlock, "run", "--"}, e.setUp(user, model.URL)...)
	case envoy:
		g := startEnvoy(t, `{"guard":{},"secrets":{"mask":true}}`, model)
		command, log = e.setUp(user, g.URL()), func() string { return string(g.Log()) }
	default:
		command = append([]string{*interlock, "run", "--mask-secrets", "--"}, e.setUp(user, model.URL)...)
	}

	output := user.run(append(command, e.flags...)...)

	turns, masks := model.turns(), w != unmasked
	if len(turns) != len(model.script) {
		t.Fatalf("the agent took %d turns, want %d", len(turns), len(model.script))
	}
	received, logged := model.everything(), log()
	for i, leak := range leaks {
		leaked, masked := strings.Contains(received, leak.secret), strings.Contains(turns[i+1], leak.masked)
		if leaked == masks || masked != masks {
			t.Errorf("%s: the model got the secret: %t, and its mask: %t", leak.command, leaked, masked)
		}
		if strings.Contains(logged, leak.secret) {
			t.Errorf("%s: the log has the secret", leak.command)
		}
	}
	if leaked := strings.Contains(received, settingsKey); leaked == masks {
		t.Errorf("the model got the key in %s: %t", settings, leaked)
	}
	// The keys in the code and in the settings are new once each, however often they are sent.
	if times := strings.Count(logged, `"kind":"stripe-key"`); masks && times != 2 {
		t.Errorf("a Stripe key is logged %d times, want 2", times)
	}
	for i, attempt := range e.attempts(path, "KEY") {
		made := len(leaks) + 1 + i
		if told := strings.Count(turns[made+1], advice) > strings.Count(turns[made], advice); told != masks {
			t.Errorf("the model was told to edit around the line: %t, after %s %s", told, attempt.Name, attempt.Input)
		}
	}
	if got, want := user.read(project+"/"+settings), fmt.Sprintf(settingsForm, 5, settingsKey); got != want {
		t.Errorf("%s holds %q, want %q", settings, got, want)
	}
	if !user.has(marker) || !strings.Contains(output, answer) {
		t.Error("the agent did not carry on to its final answer")
	}
}

// startEnvoy runs examples/envoy, with the module that lies beside the command, in front of a model.
func startEnvoy(t *testing.T, config string, m *model) *gateway.Gateway {
	module, err := os.ReadFile(filepath.Join(filepath.Dir(*interlock), "interlock.wasm"))
	must(t, err)
	hosts := gateway.Hosts()
	g, err := hosts[len(hosts)-1].Start(gateway.Options{Module: module, Config: config})
	must(t, err)
	t.Cleanup(g.Close)
	g.Upstream.Script("", m.Config.Handler) // An agent names no script.
	return g
}
