package gateway

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/interlock-dev/interlock/e2e/internal/mock"
	"github.com/interlock-dev/interlock/e2e/internal/wire"
)

// envoy is a process that runs examples/envoy.
type envoy struct {
	process
	options    Options
	ports      map[string]int
	hasRefused atomic.Bool
}

var (
	envoyVersion = regexp.MustCompile(`/(\d+\.\d+\.\d+[^/]*)/`)
	envoyFault   = regexp.MustCompile(
		`(?m)^.*(\[critical\]|Function: .* failed|Wasm VM failed|panic:|fatal error:).*$`,
	)
	activeRequests = regexp.MustCompile(`(?m)^(?:http\.agents\.downstream|cluster\.\w+\.upstream)_rq_active: (\d+)$`)
)

func envoyName(binary string) string {
	output, _ := exec.Command(binary, "--version").Output() // Start reports a binary that does not run
	if found := envoyVersion.FindSubmatch(output); found != nil {
		return "envoy-" + string(found[1])
	}
	return "envoy"
}

func startEnvoy(binary string, options Options, ports map[string]int) (runner, error) {
	e := &envoy{process: process{fault: envoyFault}, options: options, ports: ports}
	return e, e.start(func() error {
		if err := e.writeFiles(); err != nil {
			return err
		}
		return e.launch(binary, options)
	})
}

func (e *envoy) writeFiles() error {
	text, err := e.fill(cmp.Or(e.options.Example, "envoy.yaml"), e.options.Module, e.options.Config)
	if err == nil && e.options.Team {
		if text, err = forTeam(text); err == nil {
			err = e.writePushed(e.options.Module, e.options.Config)
		}
	}
	return errors.Join(err,
		os.WriteFile(e.file("envoy.yaml"), []byte(text), 0o600),
		os.WriteFile(e.file("roots.pem"), mock.RootPEM(), 0o600))
}

// fill stores a module, and returns an example that loads it. Each module has a name of its own, as
// Envoy skips a push whose text is the same as the last.
func (e *envoy) fill(example string, module []byte, config string) (string, error) {
	path := e.file(fmt.Sprintf("interlock-%x.wasm", sha256.Sum256(module)))
	text, err := substitution{
		example: example, module: path, roots: e.file("roots.pem"), pushed: e.file(pushedFile), config: config,
		ports: e.ports,
	}.apply()
	return text, errors.Join(err, os.WriteFile(path, module, 0o600))
}

func (e *envoy) launch(binary string, options Options) error {
	command := exec.Command(binary, "--config-path", e.file("envoy.yaml"), "--admin-address-path", e.file("admin"),
		"--concurrency", strconv.Itoa(options.Workers), "--disable-hot-restart")
	if options.Debug {
		command.Args = append(command.Args, "--component-log-level", "wasm:debug")
	}
	command.Env = []string{
		JudgeKeyEnv + "=" + JudgeKey,
		"AWS_ACCESS_KEY_ID=" + wire.AWSKey.AccessKeyID, "AWS_SECRET_ACCESS_KEY=" + wire.AWSKey.SecretAccessKey,
		// Otherwise the signer would also ask EC2's metadata address for credentials.
		"AWS_EC2_METADATA_DISABLED=true",
	}
	if err := e.run(command); err != nil {
		return err
	}
	if err := e.await(e.isReady); err != nil {
		return err
	}
	listeners, err := e.ask("/listeners")
	_, listener, _ := strings.Cut(strings.TrimSpace(listeners), "::")
	e.url = "http://" + listener
	return err
}

func (e *envoy) isReady() bool {
	address, _ := os.ReadFile(e.file("admin")) // absent at first
	e.admin = string(address)
	return e.admin != "" && bytes.Contains(e.Log(), []byte("all dependencies initialized. starting workers"))
}

// Metrics reads the Prometheus page, so the labels are those that stats_tags lifted.
func (e *envoy) Metrics() (Metrics, error) { return e.metrics("/stats/prometheus?filter=wasmcustom") }

func (e *envoy) Busy() (int, error) { return e.sum("/stats?filter=rq_active", activeRequests) }
