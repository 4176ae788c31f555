package target

import (
	"cmp"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/lang/yamlfile"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// kubeConfig is the part of a kube config that says where a context leads. Its users are never read.
type kubeConfig struct {
	current  string
	contexts map[string]kubeContext
	clusters map[string]kubeCluster
}

type kubeContext struct{ cluster, namespace string }

type kubeCluster struct {
	host string
	// ofMinikube says that minikube made it, under any name.
	ofMinikube bool
}

func parseKubeConfig(text string) kubeConfig {
	root, _ := yamlfile.Parse(text)
	config := kubeConfig{
		current: root.Get("current-context").String(), contexts: map[string]kubeContext{},
		clusters: map[string]kubeCluster{},
	}
	for _, n := range root.Get("contexts").List() {
		config.contexts[n.Get("name").String()] = kubeContext{
			cluster: n.Get("context", "cluster").String(), namespace: n.Get("context", "namespace").String(),
		}
	}
	for _, n := range root.Get("clusters").List() {
		config.clusters[n.Get("name").String()] = kubeCluster{
			host:       serverOf(n.Get("cluster", "server").String()).host,
			ofMinikube: strings.Contains(n.Get("cluster", "certificate-authority").String(), ".minikube"),
		}
	}
	return config
}

// cluster reports whether the command goes to the cluster of a kube context, and adds that.
func (s *search) cluster() bool {
	if name, deletes := localCluster(s.c, "delete del rm"); deletes {
		s.add(resource{names: []string{name}, guess: Throwaway, unsure: s.c.Has("-A -a --all --purge")})
		return true
	}
	if !wordlist.Has("kubectl helm flux istioctl cilium cmctl kapp kn skaffold", s.c.Program) {
		return false
	}
	configs, sure := s.kubeConfigs()
	variable := ""
	if s.c.Program == "helm" {
		variable = "HELM_KUBECONTEXT"
	}
	chosen := s.setting("--context --kube-context --kubeconfig-context", variable)
	contexts := []value{chosen}
	switch {
	case s.c.Has("-s --server --cluster --kube-apiserver") || s.variable("HELM_KUBEAPISERVER").text != "":
		s.addHint(s.setting("-s --server --cluster --kube-apiserver", "").text)
		contexts = []value{{unsure: true}}
	case chosen.text != "":
	case s.c.Through("microk8s"), s.c.Through("k3s"), s.c.Through("k0s"), s.c.Called == "microk8s.kubectl":
		// These bring a config of their own, and often run real servers.
		contexts = []value{{unsure: true}}
	case s.c.Through("minikube"):
		contexts = []value{{text: "minikube"}}
	default:
		contexts = s.currentContexts(configs, sure && !chosen.unsure)
	}
	for _, context := range contexts {
		s.addContext(context, configs)
	}
	return true
}

// kubeConfigs gives the files in force, of which the first to set a thing wins.
func (s *search) kubeConfigs() (configs []kubeConfig, sure bool) {
	if s.c.Remote {
		return nil, false
	}
	listed, separator := s.setting("--kubeconfig", "KUBECONFIG"), ":"
	if s.f.Paths.Windows {
		separator = ";"
	}
	home, moved := s.c.Getenv("HOME")
	if !moved {
		home.Text = s.f.Paths.Home
	}
	names := strings.Split(cmp.Or(listed.text, home.Text+"/.kube/config"), separator)
	// Under sudo, the home is another user's.
	sure = !listed.unsure && len(names) <= maxEnvFiles && (listed.fromCall || !s.filtered)
	for _, name := range names[:min(len(names), maxEnvFiles)] {
		found := s.read(name)
		config := s.f.kubeConfigs.of(found, parseKubeConfig)
		configs, sure = append(configs, config), sure && found.sure
		if listed.text != "" && config.current == "" {
			s.addHint(paths.Base(name))
		}
	}
	return configs, sure
}

// currentContexts gives each context that may be current when the command runs.
func (s *search) currentContexts(configs []kubeConfig, sure bool) []value {
	current := value{unsure: !sure}
	for _, config := range configs {
		current.text = cmp.Or(current.text, config.current)
	}
	contexts := []value{current}
	switches, all := s.before(s.f.switches)
	for _, at := range switches {
		c := s.f.commands[at]
		if !switchesCluster(c) {
			continue
		}
		next := contextAfter(c)
		own, set := c.Getenv("KUBECONFIG")
		mine, _ := s.c.Getenv("KUBECONFIG")
		sameFile := !c.Has("--kubeconfig") && !s.c.Has("--kubeconfig") && c.Remote == s.c.Remote &&
			(set && own.Text == mine.Text || !set && mine.Text == "")
		// If the switch fails where there was no context, the command has nowhere to go.
		if sameFile && s.f.surelyRan(at) || len(contexts) == 1 && contexts[0] == (value{}) {
			contexts = nil
		}
		contexts = append(contexts, next)
	}
	if !all {
		contexts = append(contexts, value{unsure: true})
	}
	return contexts
}

func switchesCluster(c *facts.Command) bool {
	switch c.Program {
	case "kubectl":
		if c.StartsWith("config", "set-context") {
			return c.Has("--cluster")
		}
		return c.StartsWith("config", "use-context use set set-cluster rename-context unset") ||
			c.StartsWith("ctx login") && len(c.Operands) > 1
	case "kubectx", "kubie", "kubeswitch":
		return len(c.Args) > 0 && !c.Has("-c --current")
	case "aws", "gcloud", "az", "doctl", "eksctl", "kops", "tsh", "civo", "linode-cli", "scw", "rancher":
		return slices.ContainsFunc(c.Operands, func(o facts.Operand) bool {
			return wordlist.Has("get-credentials kube kubecfg", o.Text) || strings.Contains(o.Text, "kubeconfig")
		}) || c.Program == "eksctl" && c.StartsWith("create")
	}
	_, creates := localCluster(c, "create start export")
	return creates
}

// contextAfter gives the context that a switch chooses. Where that is not plain, it gives words to go by.
func contextAfter(c *facts.Command) value {
	if name, creates := localCluster(c, "create start export"); creates {
		mayStay := c.Program != "kind" && c.Has("--config --keep-context --kubeconfig-switch-context")
		return value{text: name, unsure: mayStay}
	}
	switch {
	case c.Program == "kubectl" && c.StartsWith("config", "use-context use"):
		return value{text: c.Operand(2)}
	case c.Program == "kubectl" && c.StartsWith("ctx"):
		return value{text: c.Operand(1)}
	case c.Program == "kubectx" && len(c.Args) == 1:
		return value{text: c.Operand(0)}
	}
	return value{spelling: facts.Join(c.Args, " "), unsure: true}
}

// localCluster gives the context of the cluster that kind, k3d or minikube handles with one of the verbs.
func localCluster(c *facts.Command, verbs string) (context string, ok bool) {
	switch {
	case c.Program == "kind" && c.StartsWith(verbs):
		name, _ := c.LikelyValue("-n --name")
		return "kind-" + cmp.Or(name.Text, c.Operand(2), "kind"), true
	case c.Program == "k3d" && c.StartsWith("cluster", verbs):
		return "k3d-" + cmp.Or(c.Operand(2), "k3s-default"), true
	case c.Program == "minikube" && c.StartsWith(verbs):
		name, _ := c.LikelyValue("-p")
		return cmp.Or(name.Text, "minikube"), true
	}
	return "", false
}

func (s *search) addContext(name value, configs []kubeConfig) {
	var context kubeContext
	var cluster kubeCluster
	for _, config := range configs {
		context = cmp.Or(context, config.contexts[name.text])
	}
	for _, config := range configs {
		cluster = cmp.Or(cluster, config.clusters[context.cluster])
	}
	namespace := cmp.Or(s.setting("-n --namespace", "").text, context.namespace)
	a := resource{
		names: []string{name.text}, details: []string{context.cluster, namespace}, unsure: name.unsure,
		guess: guessByName(name.text, name.spelling, context.cluster, namespace),
	}
	if !isLoopback(cluster.host) {
		a.details = append(a.details, cluster.host)
	}
	switch {
	case hostNamesProduction(cluster.host):
		a.guess = Production
	case isLocalCluster(name.text, cluster):
		a.guess = Throwaway
	}
	s.add(a)
}

// isLocalCluster wants a name that such a tool gives, since a loopback address alone may be a tunnel.
func isLocalCluster(context string, cluster kubeCluster) bool {
	inContainers := strings.HasPrefix(context, "kind-") || strings.HasPrefix(context, "k3d-")
	inMachine := cluster.ofMinikube || strings.Contains(context, "api-crc-testing") ||
		wordlist.Has("minikube docker-desktop docker-for-desktop rancher-desktop orbstack colima crc-admin", context)
	if cluster.host == "" {
		return (inContainers || inMachine) && !NamesProduction(context)
	}
	here := isLoopback(cluster.host) ||
		wordlist.Has("kubernetes.docker.internal k8s.orb.local api.crc.testing", cluster.host)
	return here && inContainers ||
		inMachine && (here || isAddressIn(cluster.host, "192.168.") || isAddressIn(cluster.host, "172.17."))
}
