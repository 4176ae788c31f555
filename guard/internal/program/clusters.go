package program

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// clusterTools work on Kubernetes. Their tables are routine. A whole object or a log is not, since it may show a
// secret among its variables.
var clusterTools = []Program{{
	Names: "kubectl|oc|k|kubecolor|microk8s.kubectl", Distinctive: true, Traits: readsData,
	RoutineOptions: []Option{{Names: "-n|--namespace --context --request-timeout", Value: Text}},
	OtherOptions: []Option{
		{Names: `--cluster --user --as --as-group --as-uid -s|--server --token
			-v|--v --tls-server-name -l|--selector --field-selector -o|--output --grace-period
			--timeout --replicas -c|--container --image --sort-by`, Value: Text},
		{Names: "--kubeconfig --certificate-authority --client-certificate --client-key", Value: Use},
		{Names: "-f|--filename -k|--kustomize", Value: AnyPath},
		{Names: "--insecure-skip-tls-verify -A|--all-namespaces"},
	},
	Subcommands: []*Program{{
		Names: "exec rsh run debug", Remote: true,
		OtherOptions: []Option{
			{Names: "-i|--stdin -t|--tty -q|--quiet --rm --command"},
			{Names: "--restart --env --target --overrides --pod-running-timeout", Value: Text},
		},
		Operands: []Operand{{Is: Text}, {Is: Command, AfterDashDash: true}},
	}, {
		Names: "logs", OtherOptions: []Option{{Names: "-f|--follow"}}, Unlisted: Text,
	}, {
		Names: "get top", Routine: true, Shares: &clusterTables, Operands: kindsAndNames, Unlisted: AnyPath,
	}, {
		Names: "explain", Routine: true, Unlisted: AnyPath,
		RoutineOptions: []Option{{Names: "--recursive"}},
		Operands:       []Operand{{Is: AnyPath, Accepts: isProgramName}},
	}, {
		Names: "version api-resources api-versions cluster-info", Routine: true,
		RoutineOptions: []Option{{Names: "--client --short"}},
	}, {
		Names: "config", Subcommands: []*Program{{Names: "current-context get-contexts", Routine: true}},
	}, {
		Names: "rollout",
		Subcommands: []*Program{{
			Names: "status history", Routine: true, Operands: kindsAndNames,
			RoutineOptions: []Option{{Names: "--timeout", Value: Name}},
		}},
	}, {
		Names: "describe auth", Unlisted: AnyPath,
	}, copyOfContainer},
	Prepare: withoutLeadingDashDash,
}, {
	Names: "helm|helm3", Distinctive: true, Traits: readsData,
	RoutineOptions: []Option{{Names: "-n|--namespace --kube-context", Value: Text}},
	OtherOptions:   []Option{{Names: "--set --set-string", Value: Text}, {Names: "--kubeconfig", Value: Use}},
	// The status of a release has its notes, and a template its secrets.
	Subcommands: []*Program{{
		Names: "list|ls history version", Routine: true,
		RoutineOptions: []Option{
			{Names: "-A|--all-namespaces -a|--all -q|--short --deployed --failed --pending"},
			{Names: "-o|--output --max", Value: Name},
		},
		Operands: []Operand{{Is: Unknown, Accepts: isObjectName}},
	}, {
		Names: "lint", Routine: true, Here: Build, RoutineOptions: []Option{{Names: "--strict --quiet"}},
		Operands: []Operand{{Is: Search, Repeats: true}},
	}},
}, {
	Names:        "minikube",
	OtherOptions: []Option{{Names: "-p|--profile -n|--node", Value: Text}},
	Subcommands:  []*Program{{Names: "ssh", Remote: true, Operands: []Operand{{Is: ShellLine}}}},
}, {
	Names: "microk8s k3s k0s",
}}

var clusterTables = Program{RoutineOptions: []Option{
	{Names: "-A|--all-namespaces -w|--watch --no-headers --show-labels --containers"},
	{Names: "-l|--selector --field-selector --sort-by", Value: Text},
	{Names: "-o|--output", Value: Text, OneOf: "wide name"},
}}

const plainKinds = `all pod po deployment deploy service svc node no namespace ns replicaset rs statefulset sts
	daemonset
	ds job cronjob cj ingress ingresses ing endpoint ep event ev persistentvolume pv persistentvolumeclaim pvc
	storageclass storageclasses sc hpa pdb crd networkpolicy networkpolicies netpol serviceaccount sa`

// arePlainKinds accepts "pods", "pods,svc" and "deploy/web".
func arePlainKinds(text string) bool {
	kinds, name, _ := strings.Cut(text, "/")
	return (name == "" || isSpelledWith(name, "-.")) && allItems(kinds, ",", func(kind string) bool {
		return wordlist.Has(plainKinds, kind) || wordlist.Has(plainKinds, strings.TrimSuffix(kind, "s"))
	})
}

func isObjectName(text string) bool { return isSpelledWith(text, "-") || arePlainKinds(text) }

var kindsAndNames = []Operand{
	{Is: AnyPath, Required: true, Accepts: arePlainKinds}, {Is: AnyPath, Repeats: true, Accepts: isObjectName},
}

// withoutLeadingDashDash reads `minikube kubectl -- get pods`, where the dashes end the options of minikube.
func withoutLeadingDashDash(_ *reading, words []facts.Word) []facts.Word {
	if len(words) > 0 && words[0].Text == "--" {
		return words[1:]
	}
	return words
}
