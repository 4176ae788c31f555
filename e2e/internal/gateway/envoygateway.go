package gateway

import (
	_ "embed"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/interlock-dev/interlock/e2e/internal/mock"
)

//go:embed standalone.yaml
var surroundings string

// controllerConfig takes the directory that holds all of a run's files.
const controllerConfig = `apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyGateway
gateway: {controllerName: gateway.envoyproxy.io/gatewayclass-controller}
provider:
  type: Custom
  custom:
    resource: {type: File, file: {paths: ["%[1]s/resources"]}}
    infrastructure:
      type: Host
      host: {configHome: "%[1]s", dataHome: "%[1]s", stateHome: "%[1]s", runtimeDir: "%[1]s/run"}
extensionApis: {enableBackend: true, enableEnvoyPatchPolicy: true}
`

var wantedEnvoy = regexp.MustCompile(`ENVOY_PROXY_VERSION: \D*(\d+\.\d+\.\d+)`)

// Standalone is Envoy Gateway without Kubernetes: a controller that reads its resources from a file,
// and the Envoy that it starts. The controller's ports are fixed, so only one can run at a time.
type Standalone struct {
	*Gateway
	proxy *envoy
}

// StartEnvoyGateway runs the controller on a manifest and on what a cluster would have around it.
// It returns once Envoy's admin page is up, which may be long before Envoy takes requests.
func StartEnvoyGateway(controller, envoyBinary, manifest string) (*Standalone, error) {
	if err := onlyLoopback(); err != nil {
		return nil, err
	}
	proxy := &envoy{process: process{fault: envoyFault, url: "http://127.0.0.1:8787"}}
	s := &Standalone{proxy: proxy, Gateway: &Gateway{
		Host:     Host{Name: envoyName(envoyBinary), Envoy: envoyBinary},
		Upstream: mock.NewUpstream(),
		Judge:    mock.NewJudge(),
		runner:   proxy,
		http1:    transport(false),
		http2:    transport(true),
	}}
	// The example's judge is behind the route's own backend. Its requests name no script.
	s.Upstream.Script("", s.Judge.Plain.Config.Handler)
	if err := proxy.start(func() error { return s.launch(controller, manifest) }); err != nil {
		s.Upstream.Close()
		s.Judge.Close()
		return nil, err
	}
	return s, nil
}

// onlyLoopback keeps the controller off any network. It listens on every interface, which no setting changes.
func onlyLoopback() error {
	interfaces, err := net.Interfaces()
	for _, found := range interfaces {
		if found.Flags&net.FlagUp != 0 && found.Flags&net.FlagLoopback == 0 {
			return fmt.Errorf("the interface %s is up: run the test through e2e/loopback-only.sh", found.Name)
		}
	}
	return err
}

func (s *Standalone) launch(controller, manifest string) error {
	p := s.proxy
	command := func(args ...string) *exec.Cmd {
		command := exec.Command(controller, args...)
		// Envoy inherits this, as it would its pod's environment.
		command.Env = []string{"HOME=" + p.dir, JudgeKeyEnv + "=" + JudgeKey}
		return command
	}
	if output, err := command("certgen", "--local", "--config-home", p.dir).CombinedOutput(); err != nil {
		return fmt.Errorf("certgen: %w: %s", err, output)
	}
	versions, err := command("version").CombinedOutput()
	wanted := wantedEnvoy.FindSubmatch(versions)
	if wanted == nil {
		return errors.Join(err, fmt.Errorf("the controller names no Envoy version: %s", versions))
	}
	// The controller downloads Envoy unless it finds one here.
	installed := p.file(filepath.Join("envoy-versions", string(wanted[1]), "bin"))
	if err := errors.Join(
		os.MkdirAll(installed, 0o700),
		os.Symlink(s.Host.Envoy, filepath.Join(installed, "envoy")),
		os.Mkdir(p.file("resources"), 0o700),
		os.WriteFile(p.file("controller.yaml"), fmt.Appendf(nil, controllerConfig, p.dir), 0o600),
		s.Apply(manifest),
	); err != nil {
		return err
	}
	if err := p.run(command("server", "--config-path", p.file("controller.yaml"))); err != nil {
		return err
	}
	return p.await(func() bool {
		paths, _ := filepath.Glob(p.file("run/*/admin-address.txt")) // the pattern is well formed
		for _, path := range paths {
			address, _ := os.ReadFile(path) // empty at first
			p.admin = string(address)
		}
		return p.admin != ""
	})
}

// Apply replaces the manifest, as kubectl apply would. The change reaches Envoy some time later.
func (s *Standalone) Apply(manifest string) error {
	p := s.proxy
	certificate, certificateErr := os.ReadFile(p.file("certs/envoy/tls.crt"))
	key, keyErr := os.ReadFile(p.file("certs/envoy/tls.key"))
	around := strings.NewReplacer(
		"${UPSTREAM_PORT}", strconv.Itoa(s.Upstream.Plain.Listener.Addr().(*net.TCPAddr).Port),
		"${CERTIFICATE}", base64.StdEncoding.EncodeToString(certificate),
		"${KEY}", base64.StdEncoding.EncodeToString(key),
		"${AUTHORITY}", p.file("certs/envoy/ca.crt"),
	).Replace(surroundings)
	// By a rename, so that the controller never reads half a file.
	return errors.Join(certificateErr, keyErr,
		os.WriteFile(p.file("next.yaml"), []byte(around+"---\n"+manifest), 0o600),
		os.Rename(p.file("next.yaml"), p.file("resources/all.yaml")))
}

// Await polls until done, and fails if the controller exits or that takes minutes.
func (s *Standalone) Await(done func() bool) error { return s.proxy.await(done) }

// Admin returns one of Envoy's admin pages.
func (s *Standalone) Admin(path string) (string, error) { return s.proxy.ask(path) }
