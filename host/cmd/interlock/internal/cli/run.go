package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/gateway"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/gateway/local"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/gateway/relay"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/launch"
	"github.com/interlock-dev/interlock/internal/policyfiles"
)

type runFlags struct {
	upstream, judge, config  string
	allowInChat, maskSecrets *bool
	plugin                   pluginFlag
}

func runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run [flags] -- AGENT [ARGS...]",
		Short: "Run claude, codex, gemini or opencode behind a gateway of its own",
		Long: "Run claude, codex, gemini or opencode behind a gateway of its own, " +
			"with your policy and the project's.\n" +
			"The agent keeps its model API and its login. The exit status is the agent's.",
		Example: "  interlock run -- claude\n" +
			"  interlock run --judge claude-haiku-4-5 -- claude\n" +
			"  interlock run --upstream http://127.0.0.1:4000/v1 -- codex exec 'fix the tests'",
		ValidArgs: launch.Programs(),
		RunE: func(cmd *cobra.Command, command []string) error {
			if len(command) == 0 {
				return errors.New("name the agent: interlock run -- claude")
			}
			if f.judge = strings.TrimSpace(f.judge); cmd.Flags().Changed("judge") && !isModelName(f.judge) {
				return errors.New("--judge needs a model's name: interlock run --judge MODEL -- claude")
			}
			f.allowInChat, f.maskSecrets = givenBool(cmd, "allow-in-chat"), givenBool(cmd, "mask-secrets")
			status, err := f.run(cmd.Context(), command, cmd.ErrOrStderr())
			if status != 0 {
				return exitStatus(status)
			}
			return err
		},
	}
	cmd.Flags().SetInterspersed(false)
	cmd.Flags().StringVar(&f.upstream, "upstream", "", "relay to the model API at `URL`, not to the agent's own")
	cmd.Flags().StringVar(&f.judge, "judge", "",
		"have `MODEL` judge the calls that no rule decides, at the agent's model API and with its API key")
	cmd.Flags().Bool("allow-in-chat", false, "lift a block once when you type its phrase, allow CODE, to the agent")
	maskSecretsFlag(cmd)
	configFlag(cmd, &f.config, gatewayConfigUsage)
	f.plugin.register(cmd)
	return cmd
}

// isModelName is false for what --judge takes as its value when the name is left out.
func isModelName(value string) bool { return value != "" && !strings.HasPrefix(value, "-") }

func (f *runFlags) run(ctx context.Context, command []string, stderr io.Writer) (int, error) {
	// A reader that has gone must not cost the agent's exit status. If the signal were ignored, not
	// caught, the agent would inherit that.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	defer func() { _ = listener.Close() }()
	scratch, err := os.MkdirTemp("", "interlock-run-")
	if err != nil {
		return 0, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	request := launch.Request{
		Command: command, Gateway: "http://" + listener.Addr().String(), Judge: f.judge, Scratch: scratch,
	}
	plan, place, err := f.plan(ctx, request)
	if err != nil {
		return 0, err
	}
	summary := &runSummary{out: &console{w: stderr}, masks: maskTally{gaps: maskingGaps(plan)}}
	divertLog(summary.notice)
	for _, why := range plan.Unguarded {
		summary.notice("not guarded: " + why)
	}
	g, err := f.start(ctx, plan, place, summary)
	if err != nil {
		return 0, err
	}
	server := gateway.NewServer(local.Admit(summary.counting(g)))
	go func() { _ = server.Serve(listener) }()
	summary.hold()
	started := time.Now()
	status, err := plan.Run()
	summary.countWithoutVerdict(g.Metrics())
	_, _ = server.Close(), g.Close() // Their only client has gone, so errors do not matter.
	if err == nil {
		summary.print()
		summary.printLosses(place, started)
	}
	return status, err
}

func (f *runFlags) plan(
	ctx context.Context, request launch.Request,
) (plan launch.Plan, place policyfiles.Place, err error) {
	if f.upstream != "" {
		if request.Upstream, err = relay.ParseUpstream(f.upstream); err != nil {
			return plan, place, err
		}
	}
	if request.Dir, err = os.Getwd(); err != nil {
		return plan, place, err
	}
	place = policyfiles.User().In(request.Dir)
	request.Home, request.Project = place.Home, place.Project
	plan, err = launch.Prepare(ctx, request)
	if f.maskSecrets != nil && *f.maskSecrets && errors.Is(err, launch.ErrUseHook) {
		err = fmt.Errorf("%w. A hook stops calls, but cannot mask secrets", err)
	}
	return plan, place, err
}

func (f *runFlags) start(
	ctx context.Context, plan launch.Plan, place policyfiles.Place, summary *runSummary,
) (*gateway.Gateway, error) {
	transport, err := plan.Transport()
	if err != nil {
		return nil, err
	}
	options := gateway.Options{
		Upstream:             plan.Relay(transport, summary.notice),
		Callouts:             transport,
		UpstreamAnswersCheck: plan.OnlyAnthropic(),
		ConfigFile:           f.config,
		AllowInChat:          f.allowInChat,
		MaskSecrets:          f.maskSecrets,
		Place:                place,
		Instances:            1, // One agent cannot keep a second instance busy.
		Decided:              summary.decided,
		Notice:               summary.notice,
		Enforcing:            summary.enforcing,
	}
	if err := f.plugin.choose(&options, true); err != nil {
		return nil, err
	}
	if plan.Judge != nil {
		return startWithJudge(ctx, options, plan.Judge)
	}
	return gateway.New(options)
}
