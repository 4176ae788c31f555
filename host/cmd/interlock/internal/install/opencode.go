package install

import (
	_ "embed"
	"encoding/json"
	"errors"
	"strings"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/jsonedit"
)

//go:embed opencode.ts
var pluginSource string

const programLine = "const program: string = "

// opencodePlugin is a whole file, because opencode loads hooks in process.
type opencodePlugin struct{}

func (opencodePlugin) find(text []byte, _ command) (program string, err error) {
	_, rest, _ := strings.Cut(string(text), programLine)
	if json.NewDecoder(strings.NewReader(rest)).Decode(&program) != nil {
		return "", errors.New("it is not the plugin that Interlock wrote")
	}
	return program, nil
}

func (p opencodePlugin) add(text []byte, hook command) ([]byte, error) {
	if _, err := p.remove(text, hook); err != nil {
		return nil, err
	}
	line := programLine + jsonedit.Quote(hook.program)
	return []byte(strings.Replace(pluginSource, programLine+`"interlock"`, line, 1)), nil
}

func (p opencodePlugin) remove(text []byte, hook command) (_ []byte, err error) {
	if len(text) > 0 {
		_, err = p.find(text, hook)
	}
	return nil, err
}
