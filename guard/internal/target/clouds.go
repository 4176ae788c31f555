package target

import (
	"cmp"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// cloud reports whether the command is a cloud's or an infrastructure tool's, and adds its account or workspace.
func (s *search) cloud() bool {
	switch s.c.Program {
	case "aws":
		s.aws()
	case "gcloud", "gsutil", "bq", "cbt", "firebase":
		s.google()
	case "az":
		s.azure()
	case "terraform", "terragrunt":
		s.terraform()
	case "pulumi":
		s.pulumi()
	default:
		return false
	}
	return true
}

// addAccount adds an emulator if the endpoint is one, and otherwise the account and each bucket in it.
func (s *search) addAccount(account, endpoint value, buckets []string) {
	at := serverOf(endpoint.text)
	isLocalStack := at.host == "localstack" || strings.HasSuffix("."+at.host, ".localhost.localstack.cloud")
	emulated := at.host != "" && (s.isLocal(at.host) || isLocalStack) && s.f.tunnel >= s.at
	if len(buckets) == 0 {
		buckets = []string{""}
	}
	for _, at.name = range buckets {
		switch at.unsure = endpoint.unsure; {
		case emulated && at.port == "9000":
			// That is MinIO, which keeps development data.
			s.addDatabase(at)
		case emulated:
			s.add(resource{details: []string{at.name, "localhost:" + at.port}, guess: Throwaway, unsure: at.unsure})
		default:
			a := resource{names: []string{at.name, at.host}, guess: guessByName(account.text, at.name)}
			if a.details = []string{account.text}; !account.unsure {
				a.names = append(a.names, account.text)
			}
			s.add(a)
		}
	}
}

func (s *search) buckets(scheme string) []string {
	buckets := optionValues(s.c, "--bucket")
	for _, o := range s.c.Operands {
		if object, ok := strings.CutPrefix(o.Text, scheme); ok {
			bucket, _, _ := strings.Cut(object, "/")
			buckets = append(buckets, bucket)
		} else if o.Dynamic() && !o.MayBeValue {
			buckets = append(buckets, o.Text)
		}
	}
	return buckets
}

func (s *search) aws() {
	profile := s.setting("--profile", "AWS_PROFILE AWS_DEFAULT_PROFILE")
	service := strings.ToUpper(strings.TrimSuffix(s.c.Operand(0), "api"))
	endpoint := s.setting("--endpoint-url --endpoint", "AWS_ENDPOINT_URL_"+service+" AWS_ENDPOINT_URL")
	if endpoint.text == "" && s.c.Called == "awslocal" {
		endpoint = value{text: "localhost:4566"}
	} else if endpoint.text == "" && !s.c.Remote {
		section := "profile " + profile.text
		if profile.text == "" || profile.text == "default" {
			section = "default"
		}
		config := s.read(cmp.Or(s.variable("AWS_CONFIG_FILE").text, s.f.Paths.Home+"/.aws/config"))
		endpoint.text = s.f.iniFiles.of(config, parseINI)[section+".endpoint_url"]
		endpoint.unsure = endpoint.unsure || profile.unsure || !config.sure || s.filtered
	}
	if !s.c.Has("--endpoint-url") && s.variable("AWS_IGNORE_CONFIGURED_ENDPOINT_URLS").text != "" {
		endpoint.unsure = true
	}
	// Keys in the environment come before a profile that a variable names.
	profile.unsure = profile.unsure || !s.c.Has("--profile") && s.variable("AWS_ACCESS_KEY_ID").text != ""
	s.addAccount(profile, endpoint, s.buckets("s3://"))
}

// google knows which tool obeys which emulator's variable. gcloud obeys none of them, only its own overrides.
func (s *search) google() {
	group := s.c.Operand(0)
	if wordlist.Has("alpha beta", group) {
		group = s.c.Operand(1)
	}
	var endpoint value
	switch {
	case s.c.Program == "gcloud":
		endpoint = s.variable("CLOUDSDK_API_ENDPOINT_OVERRIDES_" + strings.ToUpper(group))
	case s.c.Program == "bq":
		endpoint = s.setting("--api", "")
	case s.c.Program == "cbt":
		endpoint = s.variable("BIGTABLE_EMULATOR_HOST")
	case s.c.Program == "firebase" && group == "firestore:delete":
		endpoint = s.variable("FIRESTORE_EMULATOR_HOST")
	}
	project := s.setting("--project --project_id -project", "CLOUDSDK_CORE_PROJECT")
	// A full name, or a bucket, may belong to any project.
	project.unsure = project.unsure || wordlist.Has("projects organizations resource-manager billing", group) ||
		slices.ContainsFunc(s.c.Operands[min(1, len(s.c.Operands)):], func(o facts.Operand) bool {
			return strings.ContainsAny(o.Text, "/:")
		})
	s.addAccount(project, endpoint, s.buckets("gs://"))
}

// azure knows Azurite by its connection string.
func (s *search) azure() {
	var endpoint value
	if s.c.StartsWith("storage", "blob container queue table remove") && !s.c.Has("--account-name --blob-endpoint") {
		connection := s.setting("--connection-string", "AZURE_STORAGE_CONNECTION_STRING")
		_, url, _ := strings.Cut(connection.text, "Endpoint=")
		endpoint.text, _, _ = strings.Cut(url, ";")
		if strings.EqualFold(strings.TrimSuffix(connection.text, ";"), "UseDevelopmentStorage=true") {
			endpoint.text = "localhost:10000"
		}
		endpoint.unsure = connection.unsure
	}
	group := s.setting("-g", "")
	if s.c.StartsWith("group") && group.text == "" {
		group = s.setting("-n", "")
	}
	group.unsure = group.unsure || s.c.Has("--ids")
	s.addHint(s.setting("--subscription", "").text)
	s.addAccount(group, endpoint, nil)
}

func switchesWorkspace(c *facts.Command) bool {
	return c.Program == "terraform" && c.StartsWith("workspace", "select new") ||
		c.Program == "pulumi" && c.StartsWith("stack", "select init")
}

// terraform adds the workspace. No name makes one throwaway, since what it manages is real.
func (s *search) terraform() {
	dir := s.terraformDir(s.c)
	workspace := s.variable("TF_WORKSPACE")
	switch {
	case s.c.StartsWith("workspace", "delete"):
		s.addNamed(value{text: s.c.Operand(len(s.c.Operands) - 1)})
	case workspace.text != "" || s.c.Remote:
		s.addNamed(workspace)
	default:
		data := s.f.Paths.Abs(dir, cmp.Or(s.variable("TF_DATA_DIR").text, ".terraform"))
		selected := s.readAt(data + "/environment")
		name, _, _ := strings.Cut(selected.text[:min(len(selected.text), maxValueBytes)], "\n")
		s.addSelected(value{text: strings.TrimSpace(name), unsure: workspace.unsure || !selected.sure}, dir)
	}
	s.addHint(s.inWorkspace(dir))
	s.addHint(s.variable("AWS_PROFILE").text)
	s.addHint(s.variable("TF_VAR_environment TF_VAR_env TF_VAR_stage").text)
	for _, name := range optionValues(s.c, "-var-file -state") {
		s.addHint(s.inWorkspace(s.f.Paths.Abs(dir, name)))
	}
	for _, setting := range optionValues(s.c, "-var") {
		if name, text, _ := strings.Cut(setting, "="); wordlist.Has("env environment stage", name) {
			s.addHint(text)
		}
	}
	if s.c.Program == "terragrunt" || s.c.Has("-state") {
		// Each module has a workspace of its own.
		s.addUnknown()
	}
}

func (s *search) terraformDir(c *facts.Command) string {
	dir, _ := c.LikelyValue("-chdir -C --cwd --working-dir --terragrunt-working-dir")
	return s.f.Paths.Abs(c.Dir, dir.Text)
}

func (s *search) pulumi() {
	if stack := s.setting("-s --stack", "PULUMI_STACK"); s.c.StartsWith("stack env") {
		s.addNamed(value{text: cmp.Or(s.c.Operand(2), stack.text), unsure: s.c.StartsWith("env")})
	} else if stack.text != "" {
		s.addNamed(stack)
	} else {
		s.addSelected(value{unsure: true}, s.terraformDir(s.c))
	}
}

// addSelected adds the workspace or stack that is selected in a directory, after the switches of the call.
func (s *search) addSelected(selected value, dir string) {
	candidates := []value{selected}
	switches, all := s.before(s.f.switches)
	for _, at := range switches {
		if c := s.f.commands[at]; c.Program == s.c.Program && s.terraformDir(c) == dir {
			if s.f.surelyRan(at) {
				candidates = nil
			}
			candidates = append(candidates, value{text: c.Operand(len(c.Operands) - 1)})
		}
	}
	for _, name := range candidates {
		name.unsure = name.unsure || !all
		s.addNamed(name)
	}
}

func (s *search) addNamed(name value) {
	s.add(resource{names: []string{name.text}, guess: guessByName(name.text, name.spelling), unsure: name.unsure})
}
