package gateway

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
)

// pushedFile is the file of examples/envoy that a team's Envoy watches.
const pushedFile = "pushed.yaml"

// ErrRefused is the error of a push that Envoy did not take.
var ErrRefused = errors.New("the push was refused")

var (
	// This rises once every worker has the config, which is later than update_success.
	pushesTaken   = regexp.MustCompile(`(?m)\.interlock\.config_reload: (\d+)$`)
	pushesRefused = regexp.MustCompile(`(?m)\.interlock\.update_(?:rejected|failure): (\d+)$`)
	refusalLine   = regexp.MustCompile(`bad config: |Wasm VM failed Failed to (configure|parse|load) |failed to load$`)
)

// Push gives a team's Envoy another module and config, and returns once Envoy has taken or refused them.
// An empty config means the example's.
func (g *Gateway) Push(module []byte, config string) error {
	e, ok := g.runner.(*envoy)
	if !ok {
		return errors.ErrUnsupported
	}
	return e.push(module, config)
}

// Reload pushes a config for the module that is running.
func (e *envoy) Reload(config string) error { return e.push(e.options.Module, config) }

func (e *envoy) push(module []byte, config string) (err error) {
	if !e.options.Team {
		return errors.ErrUnsupported
	}
	if config == "" {
		if config, err = exampleConfig(true); err != nil {
			return err
		}
	}
	logged := len(e.Log())
	before, err := e.pushes()
	if err != nil {
		return err
	}
	if err := e.writePushed(module, config); err != nil {
		return err
	}
	var after pushCounts
	exited := e.await(func() bool {
		after, err = e.pushes()
		return err != nil || after != before
	})
	if err := errors.Join(err, exited); err != nil {
		return err
	}
	if after.refused > before.refused {
		e.hasRefused.Store(true)
		return fmt.Errorf("%w:\n%s", ErrRefused, e.Log()[logged:])
	}
	e.options.Module = module
	return nil
}

// Faults leaves out what Envoy logs as it refuses a push, since Push has reported that.
func (e *envoy) Faults() []string {
	return slices.DeleteFunc(e.process.Faults(), func(line string) bool {
		return e.hasRefused.Load() && refusalLine.MatchString(line)
	})
}

type pushCounts struct{ taken, refused int }

func (e *envoy) pushes() (pushCounts, error) {
	const page = "/stats?filter=extension_config_discovery"
	taken, takenErr := e.sum(page, pushesTaken)
	refused, refusedErr := e.sum(page, pushesRefused)
	return pushCounts{taken: taken, refused: refused}, errors.Join(takenErr, refusedErr)
}

// writePushed moves the file into place, since a move is all that Envoy watches for.
func (e *envoy) writePushed(module []byte, config string) error {
	text, err := e.fill(pushedFile, module, config)
	if err != nil {
		return err
	}
	if err := os.WriteFile(e.file("pushed.new"), []byte(text), 0o600); err != nil {
		return err
	}
	return os.Rename(e.file("pushed.new"), e.file(pushedFile))
}

// PushBad gives serve, or a team's Envoy, a config that it must refuse, and returns once it has.
func (g *Gateway) PushBad(config string) error {
	s, isServe := g.runner.(*serve)
	if !isServe {
		err := g.Reload(config)
		if errors.Is(err, ErrRefused) {
			return nil
		}
		return errors.Join(fmt.Errorf("%s was not refused", config), err)
	}
	logged := len(s.Log())
	if err := s.writeConfig(config); err != nil {
		return err
	}
	return s.await(func() bool { return bytes.Contains(s.Log()[logged:], []byte("keeping the last good")) })
}
