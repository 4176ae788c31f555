package program

import (
	"path"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// containerInputs hand a file or a variable to a container, which does not show it.
var containerInputs = Program{OtherOptions: []Option{
	{Names: "-v|--volume -e|--env --env-file --secret --mount --ssh", Value: Use},
}}

var containerOptions = Program{
	Shares: &containerInputs,
	OtherOptions: []Option{
		{Names: "-w|--workdir", Value: Directory},
		{Names: `-u|--user --index --volumes-from --name --network|--net -p|--publish --entrypoint --platform -l|--label
			-m|--memory --cpus -c|--cpu-shares --gpus --device --add-host -h|--hostname --restart --cap-add --cap-drop
			--security-opt --tmpfs --ulimit --shm-size --pull --link --pid --ipc --dns --expose --log-driver --log-opt
			--detach-keys --userns --group-add --runtime --stop-timeout --network-alias --memory-swap --pids-limit
			--health-cmd --health-interval --health-retries --health-timeout --sysctl --pod -a|--attach
			--cpuset-cpus --cgroupns --stop-signal --mac-address --ip --annotation`, Value: Text},
		{Names: `-i|--interactive -t|--tty -d|--detach -T|--no-tty|--no-TTY -P|--publish-all -q|--quiet --rm --init
			--privileged --read-only --no-deps --build --service-ports --remove-orphans --quiet-pull`},
	},
}

// The subcommands that docker and docker compose have in common.
var (
	execInContainer = &Program{Names: "exec", Remote: true, Shares: &containerOptions, Operands: nameOfCommand}
	copyOfContainer = &Program{Names: "cp", RemotePaths: true, Operands: copiedFiles, Unlisted: Text}
	// namesContainers are the subcommands whose operands are containers, images or volumes.
	namesContainers = &Program{
		Names:        "rm remove rmi kill stop start restart down prune pull push tag logs inspect",
		OtherOptions: []Option{{Names: "--filter --format --rmi --timeout", Value: Text}},
		Unlisted:     Text,
	}
	// listsContainers print tables. Their logs and the output of inspect may show a secret, and so are not routine.
	listsContainers = &Program{
		Names: "ps ls|list images", Routine: true, Here: Enter, Operands: anyText, Unlisted: Text,
		RoutineOptions: []Option{
			{Names: "-a|--all -q|--quiet -l|--latest -s|--size --digests --services"},
			{Names: "-f|--filter --status --format", Value: Text},
		},
		Refine: func(r *reading) { r.routineIf(!wordlist.Has("secret config", r.Subcommand)) },
	}
	describesEngine = &Program{
		Names: "version info df stats", Routine: true, Here: Enter,
		RoutineOptions: []Option{{Names: "--no-stream --short"}, {Names: "--format", Value: Text}},
	}
	runNewContainer = &Program{
		Names: "run", Remote: true, OptionsFirst: true, Shares: &containerOptions, Operands: nameOfCommand,
		Refine: readContainerRun,
	}
	otherContainerCommand = &Program{Names: "*", Shares: &containerInputs}
)

var composeOptions = Program{
	RoutineOptions: []Option{
		{Names: "-f|--file", Value: AnyPath, Accepts: isComposeFile},
		{Names: "-p|--project-name --profile", Value: Text},
	},
	OtherOptions: []Option{
		{Names: "--project-directory", Value: AnyPath},
		{Names: "--env-file", Value: Use},
		{Names: "--ansi --progress --parallel -H|--host --context", Value: Text},
	},
}

func isComposeFile(file string) bool {
	return staysBelow(file) && strings.Contains(path.Base(file), "compose") &&
		wordlist.Has(".yml .yaml", path.Ext(file))
}

var composeSubcommands = []*Program{
	execInContainer, runNewContainer, copyOfContainer, namesContainers, listsContainers, describesEngine,
	{
		// Whole, the configuration has the values of its variables.
		Names: "config", Routine: true, Here: Enter, Shares: &containerInputs,
		RoutineOptions: []Option{{Names: "-q|--quiet --services"}}, Refine: needsASwitch,
	},
	{Names: "up", OtherOptions: []Option{{Names: "--env-file", Value: Use}}, Unlisted: Text},
	otherContainerCommand,
}

var containerTools = []Program{{
	Names: "docker|podman|nerdctl|finch", LocalOptions: true, Distinctive: true, Version: "--version -v",
	Traits: readsData,
	OtherOptions: []Option{
		{Names: "-H|--host -c|--context|--connection -l|--log-level -n|--namespace --url --config", Value: Text},
		{Names: "--tlscacert --tlscert --tlskey", Value: Use},
		{Names: "-D|--debug --tls --tlsverify -r|--remote"},
	},
	Subcommands: []*Program{
		execInContainer, runNewContainer, copyOfContainer, namesContainers, listsContainers, describesEngine,
		{Names: "compose", LocalOptions: true, Shares: &composeOptions, Subcommands: composeSubcommands},
		{
			Names: "container image volume network system pod builder stack service node secret config machine",
			Subcommands: []*Program{
				execInContainer, runNewContainer, copyOfContainer, namesContainers, listsContainers, describesEngine,
				otherContainerCommand,
			},
		},
		otherContainerCommand,
	},
}, {
	Names: "docker-compose|podman-compose", LocalOptions: true, Traits: readsData,
	Shares: &composeOptions, Subcommands: composeSubcommands,
}}

// readContainerRun puts the entry point before the command, and notes a container that can reach nothing.
func readContainerRun(r *reading) {
	if entrypoint, _ := r.Value("--entrypoint"); entrypoint.Text != "" && r.inner.Is != 0 {
		r.Runs[len(r.Runs)-1] = facts.Run{Words: append([]facts.Word{entrypoint}, r.words[r.innerAt:]...)}
	}
	composed := r.Subcommand == "compose" || r.Program == "docker-compose"
	r.RunsIsolated = !composed && !r.Has("-v --volumes-from --mount --privileged --device")
}
