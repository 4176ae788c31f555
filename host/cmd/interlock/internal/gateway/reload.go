package gateway

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"time"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/gateway/local"
)

// Files are polled, which also follows symlinks and mounted ConfigMaps.
const pollInterval = 200 * time.Millisecond

const reloaded = "reloaded the configuration"

// refuseReload is called once for each refused edit, by watch or by the reply that finds the edit in its project.
func (g *Gateway) refuseReload(cause error) {
	g.counted.reloadFailures.Add(1)
	g.options.Notice("keeping the last good configuration: " + cause.Error())
}

// watch reloads once the files have changed and then stood still, so that a
// file is not read while it is half written.
func (g *Gateway) watch(ctx context.Context, loaded string) {
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	for previous := loaded; ; {
		select {
		case <-ctx.Done():
			return
		case <-g.options.Reloads:
			loaded = g.options.stamp()
			// Whoever asked is told what is enforced and what is refused, even if neither has changed.
			g.announced = ""
			g.policies.ReportAgain(g.options.Place)
			g.reportReload(cmp.Or(g.reloadMachinePolicy(), g.reloadEverything()))
			continue
		case <-ticker.C:
		}
		stamp := g.options.stamp()
		if stamp == previous && stamp != loaded {
			loaded = stamp
			g.reportReload(cmp.Or(g.reloadMachinePolicy(), g.reloadChanged()))
		}
		previous = stamp
	}
}

func (g *Gateway) reportReload(err error) {
	if err != nil {
		g.refuseReload(err)
	} else if s := g.settings.Load(); g.readsEachProject(s) && g.ownPolicy(s).Mode("") != modeOf(s.files) {
		return // A later edit has been read but not applied. The reload that applies it will announce it.
	}
	g.announce()
}

// reloadEverything trusts no stamp: a tool may replace a file and keep its size and time.
func (g *Gateway) reloadEverything() error {
	o, current := g.options, g.settings.Load()
	var fresh *settings
	var err error
	if o.configStamp() == "" { // There is no file, or it is a pipe, which can be read only once.
		fresh, err = o.complete(current.configFile)
	} else {
		fresh, err = o.load()
	}
	if err != nil {
		return err
	}
	if g.readsEachProject(current) && reflect.DeepEqual(fresh.configFile, current.configFile) {
		if _, refused := g.policies.Load(o.Place); refused {
			return nil // Load has told of it, and nothing else has changed.
		}
	}
	return g.replace(current, fresh)
}

// reloadChanged reads what the stamps say has changed.
func (g *Gateway) reloadChanged() error {
	o, current := g.options, g.settings.Load()
	var fresh *settings
	var err error
	switch {
	case o.configStamp() != current.configFile.stamp:
		fresh, err = o.load()
	case !current.configFile.takesPolicyFiles():
		current.leftOut.Warn(o.Place)
		return nil
	case g.readsEachProject(current):
		// The next reply would read the edit anyway. Reading it now tells the user at once of a slip.
		if _, refused := g.policies.Load(o.Place); !refused {
			o.Notice(reloaded)
		}
		return nil
	default:
		fresh, err = o.complete(current.configFile)
	}
	if err != nil {
		return err
	}
	return g.replace(current, fresh)
}

func (g *Gateway) replace(current, fresh *settings) error {
	if isEmpty(fresh) && !isEmpty(current) {
		// An editor whose save fails can leave an empty file, which would switch the guard off.
		return errors.New(g.options.ConfigFile + " is empty or sets nothing, which would switch the guard off; " +
			"restart to run with no configuration")
	}
	// Files that are newly taken in may have faults, as at a start. Refusing would leave all of them out.
	newlyIncluded := fresh.configFile.takesPolicyFiles() && !current.configFile.takesPolicyFiles()
	if err := local.NewProblem(current.snapshot.Problems(), fresh.snapshot.Problems()); err != nil && !newlyIncluded {
		return err
	}
	g.configuring.Lock()
	defer g.configuring.Unlock()
	if err := g.apply(fresh, g.host.Reconfigure); err != nil {
		return err
	}
	g.options.Notice(reloaded)
	if warning := maskingWarning(current.config.Secrets, fresh.config.Secrets); warning != "" {
		g.options.Notice("warning: " + warning)
	}
	g.warn(fresh)
	if g.readsEachProject(fresh) {
		g.policies.Load(g.options.Place) // They may have changed along with the config, or while it left them out.
	}
	return nil
}

// isEmpty asks about the file, since flags add to the module's config. Comments and $schema set nothing.
func isEmpty(s *settings) bool { return reflect.ValueOf(s.configFile.config).IsZero() }
