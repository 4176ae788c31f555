package main

import (
	_ "embed"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const moduleConfig = `{"guard": {}, "safeguards": {"action_safety": {}}}`

var (
	//go:embed envoy.yaml
	envoyConfig string
	//go:embed litellm.yaml
	liteLLMConfig string
)

// bench is the running upstream and targets.
type bench struct {
	options
	dir      string
	upstream upstream
	server   *httptest.Server
	// targets are in the order of the tables. LiteLLM is only in the first.
	targets []*target
	peer    *target
	work    work
	// usual is the request of the headline figures, and small is one with no history.
	usual, small request
}

func newBench(o options) (*bench, error) {
	dir, err := os.MkdirTemp("", "interlock-bench-")
	if err != nil {
		return nil, err
	}
	w := work{home: filepath.Join(dir, "dev")}
	b := &bench{options: o, dir: dir, work: w, usual: w.request(usualRequest), small: w.request(0)}
	b.answer(b.work.commandReply(usualEvents))
	b.server = httptest.NewServer(&b.upstream)
	if err = w.createProject(); err != nil {
		b.close()
		return nil, err
	}
	return b, nil
}

func (b *bench) answer(events [][]byte) { b.upstream.script.Store(&script{events: events}) }

func (b *bench) startTargets() error {
	bare := &target{name: "bare upstream", address: b.server.Listener.Addr().String()}
	plain := &target{name: "httputil.ReverseProxy", baseline: bare}
	b.targets = []*target{bare}
	if err := b.add(plain, b.plainCommand); err != nil {
		return err
	}
	if err := b.add(&target{name: "interlock serve --local", baseline: plain, guarded: true}, b.localCommand); err != nil {
		return err
	}
	if err := b.add(&target{name: "interlock serve", baseline: plain, guarded: true}, b.serveCommand); err != nil {
		return err
	}
	if b.envoy != "" {
		envoy := &target{name: "Envoy", baseline: bare}
		if err := b.add(envoy, b.envoyCommand); err != nil {
			return err
		}
		withModule := &target{name: "Envoy with the module", baseline: envoy, guarded: true}
		if err := b.add(withModule, b.envoyCommand); err != nil {
			return err
		}
	}
	if b.litellm == "" {
		return nil
	}
	b.peer = &target{name: "LiteLLM", baseline: bare}
	return b.launch(b.peer, b.liteLLMCommand)
}

type commandMaker func(*target) (*exec.Cmd, error)

func (b *bench) add(t *target, command commandMaker) error {
	b.targets = append(b.targets, t)
	return b.launch(t, command)
}

func (b *bench) launch(t *target, command commandMaker) (err error) {
	if t.address, err = freeAddress(); err != nil {
		return err
	}
	t.makeCommand = command
	if t.command, err = command(t); err != nil {
		return err
	}
	return t.start(b.small)
}

func (b *bench) write(name, text string) (string, error) {
	path := filepath.Join(b.dir, name)
	return path, os.WriteFile(path, []byte(text), 0o600)
}

func (b *bench) plainCommand(t *target) (*exec.Cmd, error) {
	self, err := os.Executable()
	return exec.Command(self, "-relay", t.address, b.server.URL), err
}

func (b *bench) serveCommand(t *target) (*exec.Cmd, error) {
	config, err := b.write("interlock-"+portOf(t.address)+".json", t.config())
	command := exec.Command(b.binary, "serve", "--listen", t.address, "--upstream", b.server.URL, "--config", config)
	command.Env = append(os.Environ(), "INTERLOCK_HOME="+b.dir)
	return command, err
}

// localCommand has no config, so that it reads the policy files for each reply. Its home holds no cache.
func (b *bench) localCommand(t *target) (*exec.Cmd, error) {
	command := exec.Command(b.binary, "serve", "--local", "--listen", t.address, "--upstream", b.server.URL)
	if t.masks {
		command.Args = append(command.Args, "--mask-secrets")
	}
	command.Env = []string{"HOME=" + b.work.home}
	return command, nil
}

func portOf(address string) string { return address[strings.LastIndexByte(address, ':')+1:] }

func (b *bench) envoyCommand(t *target) (*exec.Cmd, error) {
	marker := "#module "
	if t.guarded {
		marker = ""
	}
	config, err := b.write("envoy-"+portOf(t.address)+".yaml",
		strings.NewReplacer("LISTEN_PORT", portOf(t.address), "UPSTREAM_PORT", portOf(b.server.URL),
			"MODULE_FILE", b.module, "MODULE_CONFIG", t.config(), "#module ", marker).Replace(envoyConfig))
	return exec.Command(b.envoy, "--config-path", config, "--disable-hot-restart", "--log-level", "warn"), err
}

func (b *bench) liteLLMCommand(t *target) (*exec.Cmd, error) {
	config, err := b.write("litellm.yaml", strings.ReplaceAll(liteLLMConfig, "UPSTREAM_URL", b.server.URL))
	command := exec.Command(b.litellm, "--config", config, "--host", "127.0.0.1", "--port", portOf(t.address))
	command.Env = append(os.Environ(), "LITELLM_LOG=ERROR")
	// LiteLLM would otherwise download each of these.
	for _, list := range []string{
		"MODEL_COST_MAP", "ANTHROPIC_BETA_HEADERS", "AUTOROUTER_PRESETS", "BLOG_POSTS", "POLICY_TEMPLATES",
	} {
		command.Env = append(command.Env, "LITELLM_LOCAL_"+list+"=True")
	}
	return command, err
}

func (b *bench) guarded() []*target {
	var targets []*target
	for _, t := range b.targets {
		if t.guarded {
			targets = append(targets, t)
		}
	}
	return targets
}

func (b *bench) close() {
	for _, t := range b.targets {
		t.stop()
	}
	if b.peer != nil {
		b.peer.stop()
	}
	b.server.Close()
	if err := os.RemoveAll(b.dir); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
	}
}
