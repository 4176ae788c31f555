package gateway

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
)

var (
	// A config ends at the next item of a list, at a comment, or with the file.
	moduleConfig  = regexp.MustCompile(`(?s)( +value: \|\n +)(.*?)(\n +- |\n *# |\n$)`)
	socketAddress = regexp.MustCompile(`socket_address: \{address: ([^,]+), port_value: \d+\}`)
	loginsOff     = regexp.MustCompile(`(# For a team, .*\n) +disabled: true\n`)
	// The groups are the suggested lines, and the start of the filter after the module.
	fixedModule = regexp.MustCompile(`( +# config_discovery:\n(?: +#.*\n)+) +typed_config:\n(?s:.*?\n)( +- name: )`)
)

// ExamplePath is the path of a file under examples.
func ExamplePath(name string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "..", "examples", name)
}

// exampleConfig is the module's config in examples/envoy.
func exampleConfig(team bool) (string, error) {
	name := "envoy.yaml"
	if team {
		name = pushedFile
	}
	text, err := os.ReadFile(ExamplePath("envoy/" + name))
	if err != nil {
		return "", err
	}
	found := moduleConfig.FindSubmatch(text)
	if found == nil {
		return "", errors.New("examples/envoy: the module's config is not under `value: |`")
	}
	return string(found[2]), nil
}

// forTeam makes the two edits that envoy.yaml asks of a team.
func forTeam(text string) (string, error) {
	found := fixedModule.FindStringSubmatch(text)
	if found == nil || !loginsOff.MatchString(text) {
		return "", errors.New("examples/envoy: the edits for a team are not where they were")
	}
	text = strings.Replace(text, found[0], strings.ReplaceAll(found[1], "# ", "")+found[2], 1)
	return loginsOff.ReplaceAllString(text, "$1"), nil
}

// substitution is all that a test changes in examples/envoy.
type substitution struct {
	example, module, roots, pushed, config string
	// ports has a loopback port for each address in the file.
	ports map[string]int
}

// apply fails on an address that it does not replace, so that no test can
// reach a real API.
func (s substitution) apply() (string, error) {
	data, err := os.ReadFile(ExamplePath("envoy/" + s.example))
	if err != nil {
		return "", err
	}
	text := string(data)
	addresses := socketAddress.FindAllStringSubmatch(text, -1)
	if len(addresses) != strings.Count(text, "socket_address") {
		return "", errors.New("examples/envoy: a socket_address is not in the one-line form")
	}
	pairs := []string{
		"/etc/envoy/interlock.wasm", s.module, "/etc/envoy/" + pushedFile, s.pushed,
		"/etc/ssl/certs/ca-certificates.crt", s.roots,
	}
	for _, address := range addresses {
		port, ok := s.ports[address[1]]
		if !ok {
			return "", fmt.Errorf("examples/envoy: no mock stands in for %s", address[1])
		}
		pairs = append(pairs, address[0], fmt.Sprintf("socket_address: {address: 127.0.0.1, port_value: %d}", port))
	}
	oneLine := strings.NewReplacer("\n", " ", "\t", " ", "$", "$$").Replace(s.config)
	return moduleConfig.ReplaceAllString(strings.NewReplacer(pairs...).Replace(text), "${1}"+oneLine+"${3}"), nil
}
