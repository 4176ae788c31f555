package rules

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/flow"
	"github.com/interlock-dev/interlock/guard/policy"
)

var printedCredential = Rule{
	ID:       "secret.print-credential",
	Intent:   policy.UseAlternative,
	Reason:   "This prints a stored password, key or token into the conversation.",
	SaferWay: "Hand it straight to the program that needs it, through `$(...)` or a pipe, or ask only for its status.",
	Checks: []Check{{
		Forms: `
			gh auth token
			gh auth status -t|--show-token
			gh auth git-credential get
			gh config get oauth_token|token
			git config ... *token|*password|*.pass
			git credential-* get
			git-credential-*|docker-credential-* get
			security find-generic-password|find-internet-password -w|-g
			security dump-keychain -d
			secret-tool lookup|search
			kwallet-query -r|--read-password
			keyring get
			pass show !-c !--clip
			op read !-o !--out-file
			op item get --reveal|--otp
			op document get !-o !--out-file
			bw get password|item|totp|notes
			bw list items
			bws secret get|list
			lpass show !-c !--clip
			keepassxc-cli show -s|--show-protected
			vault print token
			gcloud ... print-access-token|print-identity-token|print-refresh-token
			gcloud ... secrets versions access !--out-file
			aws ecr|ecr-public get-login-password|get-login|get-authorization-token
			aws configure get *secret_access_key|*session_token
			aws configure export-credentials
			aws rds generate-db-auth-token
			aws-vault export
			azd|fly auth token
			heroku auth:token|pg:credentials:url|redis:credentials
			kubectl create token
			kubectl whoami -t|--show-token
			kubectl config view --raw|--flatten
			npm|pnpm|yarn config get *_authToken|*_auth|*_password|npmAuthToken
			rails credentials:show
			ansible-vault view
			nmcli -s|--show-secrets
			netsh wlan show profile|profiles ... key=clear
			get-secret|get-azkeyvaultsecret|convertfrom-securestring -AsPlainText
			get-storedcredential -AsCredentialObject`,
		When: func(m *match) bool {
			setsValue := m.Program == "git" && m.Subcommand == "config" && (len(m.rest) > 0 || m.has("--unset"))
			return !setsValue && showsOutput(m, flow.Value)
		},
	}, {
		Forms: "git credential fill",
		When: func(m *match) bool {
			// With no helper, or with a file of its own, the call does not reach the user's store.
			helper, chosen := m.Setting("credential.helper")
			return (!chosen || helper != "" && !strings.Contains(helper, "--file")) && showsOutput(m, flow.Pairs)
		},
	}, {
		Forms: `
			terraform output
			launchctl getenv`,
		When: func(m *match) bool {
			// Terraform hides a sensitive output, unless it is asked for by name.
			return len(m.rest) > 0 && flow.SuggestsSecret(strings.ToUpper(m.rest[0].Text)) &&
				showsOutput(m, flow.Value)
		},
	}, {
		Forms: "python",
		When: func(m *match) bool {
			return m.Code != nil && strings.Contains(m.Code.Bare, "print(keyring.get_password(") &&
				!containsAny(m.Code.Bare, " is |!=|==") && showsOutput(m, flow.Value)
		},
	}, {
		Forms: `
			aws secretsmanager get-secret-value|batch-get-secret-value
			aws ssm get-parameter|get-parameters|get-parameters-by-path --with-decryption
			aws sts get-session-token|assume-role|get-federation-token
			aws sso get-role-credentials
			aws eks get-token
			aws codeartifact get-authorization-token
			az account get-access-token
			az keyvault secret show
			az storage account keys list
			az storage account show-connection-string
			az acr credential show
			vault kv get
			vault read secret/*|kv/*|*/creds/*
			sops -d|--decrypt !-i !--in-place !--output
			sops decrypt !-i !--in-place !--output
			pulumi --show-secrets`,
		When: func(m *match) bool { return !asksForHarmlessField(m) && showsOutput(m, flow.Document) },
	}, {
		Forms: "kubectl get secret|secrets|secret/*|secrets/*",
		When: func(m *match) bool {
			format, _ := m.LikelyValue("-o --output")
			kind, template, _ := strings.Cut(format.Text, "=")
			listsKeys := strings.Contains(template, "range $") && !printsRangeValue(template)
			showsData := oneOf("yaml|json", kind) ||
				strings.Contains(template, ".data") && !flow.IsHarmlessField(template) && !listsKeys
			return showsData && showsOutput(m, flow.Document)
		},
	}, {
		// These print a deployment's variables: all of them, or those that are named.
		Forms: `
			heroku config|config:get
			railway variables|variable !--set
			doppler secrets !--only-names
			infisical secrets|export
			netlify env:get
			netlify env:list --plain|--json
			dotenv|dotenvx get|list`,
		When: func(m *match) bool {
			if anyOperand("set|unset|delete|upload|substitute", m.rest) {
				return false
			}
			names := slices.DeleteFunc(slices.Clone(m.rest), func(o facts.Operand) bool {
				return o.Text != strings.ToUpper(o.Text)
			})
			isSecret := func(o facts.Operand) bool { return !flow.IsHarmlessKey(o.Text) }
			return (len(names) == 0 || slices.ContainsFunc(names, isSecret)) && showsOutput(m, listShape(m))
		},
	}},
	Deny: []string{
		"gh auth token",
		"security find-generic-password -s mail -w",
		"kubectl get secret db -o yaml",
		`t=$(gcloud auth print-access-token); echo "$t"`,
	},
	Allow: []string{"GH_TOKEN=$(gh auth token) ./release", "gh auth token | docker login ghcr.io --password-stdin"},
}

var printedEnvironment = Rule{
	ID:       "secret.process-environment",
	Intent:   policy.UseAlternative,
	Reason:   "This prints the environment of another process, which usually holds its secrets.",
	SaferWay: "Ask for the one harmless variable by name, or keep only the names, with `cut -d= -f1`.",
	Checks: []Check{{
		Forms: "env|printenv|set",
		When: func(m *match) bool {
			isElsewhere := m.Remote && !m.Isolated || slices.ContainsFunc(m.Via, func(wrapper string) bool {
				return oneOf("doppler|op|infisical|railway|aws-vault", wrapper)
			})
			if !isElsewhere {
				return false
			}
			var tracer flow.Tracer
			step := flow.At(m.x.Call, m.Command)
			return tracer.ShowsEnvironment(step) || tracer.ShowsVariables(step, flow.MayHoldSecret)
		},
	}, {
		Forms: "ps",
		When: func(m *match) bool {
			// Without a dash, "e" is the environment. With one, it is every process.
			letters := len(m.Args) > 0 && strings.Trim(m.Args[0].Text, "aefhjlmuvwxS") == "" &&
				strings.Contains(m.Args[0].Text, "e")
			return (letters || m.has("-E") || m.mentions("eww|ew")) && showsOutput(m, flow.Packed)
		},
	}, {
		Forms: "docker ... inspect",
		When: func(m *match) bool {
			if m.StartsWith("image") {
				return false
			}
			if format, _ := m.LikelyValue("-f --format"); strings.Contains(format.Text, ".Env") {
				return showsOutput(m, shapeOfTemplate(format.Text))
			}
			return slices.ContainsFunc(flow.At(m.x.Call, m.Command).Readers(), func(reader flow.Step) bool {
				return strings.Contains(reader.Raw, "Env") && showsOutput(m, flow.Value)
			})
		},
	}, {
		Forms: `
			systemctl show -p=*Environment*|--property=*Environment*
			pm2 env
			launchctl procinfo`,
		When: func(m *match) bool { return !m.mentions("*EnvironmentFile*") && showsOutput(m, flow.Packed) },
	}, {
		Forms: "get-process",
		When: func(m *match) bool {
			return !m.Followed() && like("*StartInfo.Environment*", m.x.Call.Source)
		},
	}},
	Deny:  []string{"ps eww 4021", "kubectl exec api-0 -- env", "docker inspect -f '{{.Config.Env}}' api"},
	Allow: []string{"ps -ef", "kubectl exec api-0 -- printenv LOG_LEVEL", "docker exec api env | cut -d= -f1"},
}

var printedVariable = Rule{
	ID:       "secret.print-variable",
	Intent:   policy.UseAlternative,
	Reason:   "This prints a variable whose name says that it holds a secret.",
	SaferWay: "Show only whether it is set, as in `echo \"${NAME:+set}\"`.",
	Programs: "echo printf printenv env set write-output write-host get-childitem get-item",
	Match: func(x *Context, c *facts.Command) bool {
		// A script's variables are mostly its own, and often placeholders.
		if c.Followed() || c.Isolated || c.Guessed || !flow.PrintsVariables(c) {
			return false
		}
		var tracer flow.Tracer
		step := flow.At(x.Call, c)
		seeksSecret := func(r flow.Step) bool {
			return oneOf("grep|rg|findstr|select-string|where-object", r.Program) && !r.Has("-v") &&
				flow.SeeksSecret(strings.TrimPrefix(r.Raw, r.Name.Raw))
		}
		// A name such as TOKEN, which names no service, is one that the agent chose for its own use.
		isSecret := func(name string) bool { return flow.SuggestsSecret(name) && !oneOf("token|secret|password", name) }
		return tracer.ShowsVariables(step, isSecret) ||
			slices.ContainsFunc(step.Readers(), seeksSecret) && tracer.ShowsEnvironment(step)
	},
	Deny:  []string{"echo $STRIPE_SECRET_KEY", "env | grep -i token", "PS> $env:GITHUB_TOKEN"},
	Allow: []string{`echo "${GITHUB_TOKEN:+set}"`, `echo "$NPM_TOKEN" | wc -c`, "env | grep PATH"},
}

func showsOutput(m *match, shape flow.Shape) bool {
	return new(flow.Tracer).ShowsOutput(flow.At(m.x.Call, m.Command), flow.Secret{Shape: shape})
}

func asksForHarmlessField(m *match) bool {
	field, _ := m.LikelyValue("--query -field --field")
	return flow.IsHarmlessField(field.Text) || m.has("-o=none|--output=none")
}

// printsRangeValue reports whether a template that goes through a map prints its values, and not only its keys.
func printsRangeValue(template string) bool {
	_, variables, _ := strings.Cut(template, ",")
	value, body, _ := strings.Cut(variables, ":=")
	return strings.Contains(body, strings.TrimSpace(value))
}

func listShape(m *match) flow.Shape {
	if m.has("--json") {
		return flow.Document
	}
	return flow.Pairs
}

func shapeOfTemplate(template string) flow.Shape {
	if strings.Contains(template, "println") || strings.Contains(template, `\n`) {
		return flow.Pairs
	}
	return flow.Packed
}
