package doctor

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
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
			if check, found := o.hook(ctx, agent, place); found {
				checks = append(checks, check)
			}
		}
	}
	return checks
}

func (o Options) hook(ctx context.Context, agent string, place policyfiles.Place) (Check, bool) {
	registration, err := install.Locate(agent, o.Self, place)
	if err != nil {
		return Check{}, false
	}
	inProject, reinstall := place.Project != "", "run `interlock install "+agent+"`"
	if inProject {
		reinstall = "run `interlock install --project " + agent + "`"
	}
	program, err := registration.Program()
	switch {
	case err != nil:
		return failure(agent, fmt.Sprintf("%s: %v", registration.Path, err), "correct that file"), true
	case program == "":
		worthNoting := !inProject && registration.AgentPresent()
		return note(agent, "no hook in "+registration.Path, reinstall), worthNoting
	case inProject && !install.IsSelf(program):
		// A cloned project must not get a program of its choice run.
		detail := fmt.Sprintf("%s runs another program, which was not tested: %s", registration.Path, program)
		return warning(agent, detail, reinstall), true
	}
	if err := o.selfTest(ctx, program, agent); err != nil {
		return failure(agent, fmt.Sprintf("the hook in %s does not work: %v", registration.Path, err), reinstall), true
	}
	if pending := registration.Pending(); pending != "" {
		return warning(agent, "the hook in "+registration.Path+" works, but is not approved", pending), true
	}
	return Check{Name: agent, Status: OK, Detail: "the hook in " + registration.Path + " sends back a denial"}, true
}

// selfTest runs the hook as the agent would: as a process, in its format.
func (o Options) selfTest(ctx context.Context, program, agent string) error {
	format, err := hook.Find(agent)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, hookTimeout)
	defer cancel()
	for _, command := range []string{harmful, harmless} {
		cmd := exec.CommandContext(ctx, program, "hook", agent, "--dry-run")
		cmd.Stdin = bytes.NewReader(format.Sample(command, o.Place.Project))
		cmd.WaitDelay = time.Second
		output, err := cmd.Output()
		switch denied := format.Denies(output); {
		case err != nil:
			return err
		case command == harmful && !denied:
			return fmt.Errorf("%s did not deny `%s`", program, command)
		case command == harmless && denied:
			return fmt.Errorf("%s denied `%s`", program, command)
		}
	}
	return nil
}
