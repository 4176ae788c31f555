package program

import (
	"github.com/interlock-dev/interlock/guard/internal/facts"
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
	execInContainer = Program{Names: "exec", Remote: true, Shares: &containerOptions, Operands: nameOfCommand}
	copyOfContainer = Program{Names: "cp", RemotePaths: true, Operands: copiedFiles, Unlisted: Text}
	// namesContainers are the subcommands whose operands are containers, images or volumes.
	namesContainers = Program{
		Names:        "rm remove rmi kill stop start restart down prune pull push tag logs inspect ps ls|list images",
		OtherOptions: []Option{{Names: "--filter --format --rmi --timeout", Value: Text}},
		Unlisted:     Text,
	}
	runNewContainer = Program{
		Names: "run", Remote: true, OptionsFirst: true, Shares: &containerOptions, Operands: nameOfCommand,
		Refine: readContainerRun,
	}
	otherContainerCommand = Program{Names: "*", Shares: &containerInputs}
)

var composeOptions = Program{OtherOptions: []Option{
	{Names: "-f|--file --project-directory", Value: AnyPath},
	{Names: "--env-file", Value: Use},
	{Names: "-p|--project-name --profile --ansi --progress --parallel -H|--host --context", Value: Text},
}}

var composeSubcommands = []Program{
	execInContainer, runNewContainer, copyOfContainer, namesContainers,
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
	Subcommands: []Program{
		execInContainer, runNewContainer, copyOfContainer, namesContainers,
		{Names: "compose", LocalOptions: true, Shares: &composeOptions, Subcommands: composeSubcommands},
		{
			Names: "container image volume network system pod builder stack service node secret config machine",
			Subcommands: []Program{
				execInContainer, runNewContainer, copyOfContainer, namesContainers, otherContainerCommand,
			},
		},
		otherContainerCommand,
	},
}, {
	Names: "docker-compose|podman-compose", LocalOptions: true, Traits: readsData,
	Shares: &composeOptions, Subcommands: composeSubcommands,
}, {
	Names: "kubectl|oc|k|kubecolor|microk8s.kubectl", Distinctive: true, Traits: readsData,
	OtherOptions: []Option{
		{Names: `-n|--namespace --context --cluster --user --as --as-group --as-uid -s|--server --token
			--request-timeout -v|--v --tls-server-name -l|--selector --field-selector -o|--output --grace-period
			--timeout --replicas -c|--container --image --sort-by`, Value: Text},
		{Names: "--kubeconfig --certificate-authority --client-certificate --client-key", Value: Use},
		{Names: "-f|--filename -k|--kustomize", Value: AnyPath},
		{Names: "--insecure-skip-tls-verify -A|--all-namespaces"},
	},
	Subcommands: []Program{{
		Names: "exec rsh run debug", Remote: true,
		OtherOptions: []Option{
			{Names: "-i|--stdin -t|--tty -q|--quiet --rm --command"},
			{Names: "--restart --env --target --overrides --pod-running-timeout", Value: Text},
		},
		Operands: []Operand{{Is: Text}, {Is: Command, AfterDashDash: true}},
	}, {
		Names: "logs", OtherOptions: []Option{{Names: "-f|--follow"}}, Unlisted: Text,
	}, {
		Names: "get describe explain auth top", Unlisted: AnyPath,
	}, copyOfContainer},
	Prepare: withoutLeadingDashDash,
}, {
	Names: "helm|helm3", Distinctive: true, Traits: readsData,
	OtherOptions: []Option{
		{Names: "-n|--namespace --kube-context --set --set-string", Value: Text},
		{Names: "--kubeconfig", Value: Use},
	},
}, {
	Names: "minikube", Launches: "kubectl",
	OtherOptions: []Option{{Names: "-p|--profile -n|--node", Value: Text}},
	Subcommands:  []Program{{Names: "ssh", Remote: true, Operands: []Operand{{Is: ShellLine}}}},
}, {
	Names: "microk8s k3s k0s", Launches: "kubectl helm helm3",
}}

// readContainerRun puts the entry point before the command, and notes a container that can reach nothing.
func readContainerRun(r *reading) {
	if entrypoint, _ := r.Value("--entrypoint"); entrypoint.Text != "" && r.inner.Is != 0 {
		r.Runs[len(r.Runs)-1] = facts.Run{Words: append([]facts.Word{entrypoint}, r.words[r.innerAt:]...)}
	}
	composed := r.Subcommand == "compose" || r.Program == "docker-compose"
	r.RunsIsolated = !composed && !r.Has("-v --volumes-from --mount --privileged --device")
}

// withoutLeadingDashDash reads `minikube kubectl -- get pods`, where the dashes end the options of minikube.
func withoutLeadingDashDash(_ *reading, words []facts.Word) []facts.Word {
	if len(words) > 0 && words[0].Text == "--" {
		return words[1:]
	}
	return words
}
