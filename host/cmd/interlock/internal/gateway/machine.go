package gateway

import (
	"reflect"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
)

// reloadMachinePolicy takes in an edit of the machine's policy, or of the mode, beside the last good config and
// policy files. It is a step of its own so that a fault in one of those cannot hold it back.
func (g *Gateway) reloadMachinePolicy() error {
	o, current := g.options, g.settings.Load()
	files := current.files
	if g.readsEachProject(current) {
		files = g.policies.InForce(o.Place)
	} else {
		now := o.Place.WithMachine(policy.Sources{})
		files.Machine, files.AccountHome = now.Machine, now.AccountHome
	}
	if reflect.DeepEqual(files.Machine, current.files.Machine) && modeOf(files) == modeOf(current.files) {
		return nil
	}
	fresh, err := o.completeWith(current.configFile, files)
	if err != nil {
		return err
	}
	fresh.leftOut = current.leftOut
	g.configuring.Lock()
	defer g.configuring.Unlock()
	if err := g.apply(fresh, g.host.Reconfigure); err != nil {
		return err
	}
	g.warn(fresh)
	return nil
}

func modeOf(files policy.Sources) policy.Mode { return guard.LoadPolicy(files).Mode("") }
