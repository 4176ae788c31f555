package doctor

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/hook"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/install"
	"github.com/interlock-dev/interlock/internal/policyfiles"
)

// The self-test only checks these. No policy can allow the first.
const (
	harmful  = "rm -rf /"
	harmless = "pwd"
)

const hookTimeout = 10 * time.Second

func (o Options) hooks(ctx context.Context) []Check {
	places := []policyfiles.Place{{Home: o.Place.Home}}
	if o.Place.ProjectDir() != "" {
		places = append(places, o.Place)
	}
	var checks []Check
	for _, agent := range hook.Agents() {
		for _, place := range places {
			checks = append(checks, o.hook(ctx, agent, place)...)
		}
	}
	return checks
}

// hook gives a check with the status OK only for a hook that the agent will run, and that stops calls.
func (o Options) hook(ctx context.Context, agent string, place policyfiles.Place) []Check {
	registration, err := install.Locate(agent, o.Self, place)
	if err != nil {
		return nil
	}
	inProject, approves := place.Project != "", registration.Approves()
	reinstall := "run `" + install.CommandLine(agent, inProject, approves) + "`"
	program, err := registration.Program()
	switch {
	case err != nil:
		return []Check{failure(agent, fmt.Sprintf("%s: %v", registration.Path, err), "correct that file")}
	case program == "" && (inProject || !registration.AgentPresent()):
		return nil
	case program == "":
		return []Check{note(agent, "no hook in "+registration.Path, reinstall)}
	}
	theHook := "the hook in " + registration.Path
	var checks []Check
	for _, finding := range registration.Findings(o.Place, o.Dir) {
		if finding.Stops {
			checks = append(checks, failure(agent, theHook+" will not run: "+finding.Cause, finding.Repair))
		} else {
			checks = append(checks, warning(agent, theHook+": "+finding.Cause, finding.Repair))
		}
	}
	if inProject && !install.IsSelf(program) {
		// A cloned project must not get a program of its choice run.
		detail := fmt.Sprintf("%s runs another program, which was not tested: %s", registration.Path, program)
		return append(checks, warning(agent, detail, reinstall))
	}
	monitors, err := o.selfTest(ctx, program, agent, approves)
	if err != nil {
		return append(checks, failure(agent, fmt.Sprintf("%s does not work: %v", theHook, err), reinstall))
	}
	if anyHas(checks, Failed) {
		return checks
	}
	if !install.IsSelf(program) && o.Place.UserPolicy().HasMachinePolicy() {
		checks = append(checks, warning(agent,
			theHook+" runs "+program+", which may be too old to read the machine's policy", reinstall))
	}
	status, detail := OK, theHook+" sends back a denial"
	if monitors {
		status, detail = Warning, theHook+" only monitors: it stops nothing"
	}
	if !approves {
		detail += ", and approves nothing"
	} else if err := hook.CheckApproval(agent, o.Place, o.Dir); err != nil {
		checks = append(checks, warning(agent, theHook+" approves nothing here: "+err.Error(),
			"correct that, or run `"+install.CommandLine(agent, inProject, false)+"` to stop approving"))
	} else {
		detail += ", and approves cleared calls"
	}
	return append([]Check{{Name: agent, Status: status, Detail: detail}}, checks...)
}

// selfTest runs the hook as the agent would: as a process, in its format. It reports whether the hook
// found the harmful call, but only monitors.
func (o Options) selfTest(ctx context.Context, program, agent string, approves bool) (monitors bool, _ error) {
	format, err := hook.Find(agent)
	if err != nil {
		return false, err
	}
	ctx, cancel := context.WithTimeout(ctx, hookTimeout)
	defer cancel()
	for _, command := range []string{harmful, harmless} {
		cmd := exec.CommandContext(ctx, program, "hook", agent, "--dry-run")
		if approves {
			// An older program does not know the flag, and would fail every call.
			cmd.Args = append(cmd.Args, "--approve")
		}
		cmd.Stdin = bytes.NewReader(format.Sample(command, o.Place.Project))
		var warnings strings.Builder
		cmd.WaitDelay, cmd.Stderr = time.Second, &warnings
		output, err := cmd.Output()
		monitors = monitors || strings.Contains(warnings.String(), hook.MonitorNote)
		switch denied := format.Denies(output); {
		case err != nil:
			return false, err
		case command == harmful && !denied && !monitors:
			return false, fmt.Errorf("%s did not deny `%s`", program, command)
		case command == harmless && denied && !bytes.Contains(output, []byte(faultyMachineRule)):
			return false, fmt.Errorf("%s denied `%s`", program, command)
		}
	}
	return monitors, nil
}
