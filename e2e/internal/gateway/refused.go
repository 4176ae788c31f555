package gateway

import (
	"bytes"
	"errors"
	"fmt"
)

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
