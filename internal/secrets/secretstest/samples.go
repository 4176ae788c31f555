// Package secretstest makes up secrets, inside the output that a coding agent meets.
package secretstest

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
)

// Sample is a tool's output with one secret in it.
type Sample struct {
	Text string
	// Secret must not reach the model, in any spelling. Of a private key it is one line.
	Secret string
}

// Samples are the same for the same seed, in every release.
func Samples(seed uint64, n int) []Sample {
	g := generator{rand.NewPCG(seed, 0)}
	samples := make([]Sample, n)
	for i := range samples {
		s := g.sample()
		s.Text = pick(g, views)(s.Text)
		samples[i] = s
	}
	return samples
}

// generator uses the source directly, since only its sequence is fixed for good.
type generator struct{ source *rand.PCG }

func (g generator) below(n int) int { return int(g.source.Uint64() % uint64(n)) }

func pick[T any](g generator, list []T) T { return list[g.below(len(list))] }

const (
	digits = "0123456789"
	hex    = digits + "abcdef"
	lower  = "abcdefghijklmnopqrstuvwxyz"
	upper  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	base62 = digits + lower + upper
)

func (g generator) text(alphabet string, size int) string {
	text := make([]byte, size)
	for i := range text {
		text[i] = alphabet[g.below(len(alphabet))]
	}
	return string(text)
}

func (g generator) sample() Sample {
	var name, secret string
	switch g.below(10) {
	case 0:
		return g.privateKey()
	case 1:
		secret = g.text(base62, 10+g.below(20))
		name = pick(g, []string{"DATABASE_URL", "broker", "remote"})
		scheme := pick(g, []string{"postgres://app", "redis://", "mongodb+srv://shop", "https://ci"})
		return Sample{fmt.Sprintf(pick(g, forms), name, scheme+":"+secret+"@db.internal:5432/shop"), secret}
	case 2, 3, 4:
		name, secret = pick(g, []string{"STRIPE", "value", "upstream", "SERVICE_TOKEN"}), g.vendorKey()
	case 5, 6:
		name = pick(g, []string{"DB_PASSWORD", "password", "smtpPassword", "REDIS_PASS", "admin_passwd"})
		secret = g.password()
	default:
		name = pick(g, []string{
			"API_KEY", "client_secret", "accessToken", "JWT_SECRET", "AWS_SECRET_ACCESS_KEY", "x-api-key",
			"SECRET_KEY_BASE", "BILLING_KEY", "auth_token",
		})
		secret = g.text(pick(g, []string{hex, base62, base62 + "+/", base62 + "-_", lower + digits}), 24+g.below(41))
	}
	return Sample{fmt.Sprintf(pick(g, forms), name, secret), secret}
}

func (g generator) vendorKey() string {
	return pick(g, []string{
		"sk_live_" + g.text(base62, 24), "sk-ant-api03-" + g.text(base62+"-_", 93) + "AA", "ghp_" + g.text(base62, 36),
		"sk-proj-" + g.text(base62+"-_", 120), "github_pat_" + g.text(base62, 22) + "_" + g.text(base62, 59),
		"AKIA" + g.text(upper+"234567", 16), "AIza" + g.text(base62+"-_", 35), "glpat-" + g.text(base62+"-_", 20),
		"xoxb-" + g.text(digits, 12) + "-" + g.text(digits, 13) + "-" + g.text(base62, 24), "npm_" + g.text(base62, 36),
		"SG." + g.text(base62, 22) + "." + g.text(base62, 43), "hf_" + g.text(lower+upper, 34), "SK" + g.text(hex, 32),
		"eyJhbGciOiJIUzI1NiJ9.eyJ" + g.text(base62, 60) + "." + g.text(base62+"-_", 43), "dop_v1_" + g.text(hex, 64),
	})
}

func (g generator) password() string {
	word := func() string { return pick(g, []string{"maple", "otter", "violet", "anchor", "pepper", "comet"}) }
	return pick(g, []string{
		g.text(base62, 12+g.below(20)), g.text(base62, 2) + g.text(base62+"!#$%*@^", 10+g.below(12)),
		"Blue" + word() + g.text(digits, 4) + "!", word() + "-" + word() + "-" + word() + "-" + word(),
	})
}

func (g generator) privateKey() Sample {
	label := pick(g, []string{"RSA ", "EC ", "OPENSSH ", "", "ENCRYPTED "}) + "PRIVATE KEY-----\n"
	lines := make([]string, 3+g.below(24))
	for i := range lines {
		lines[i] = g.text(base62+"+/", 64)
	}
	body := strings.Join(lines, "\n") + "\n" + g.text(base62, 22) + "==\n"
	return Sample{"-----BEGIN " + label + body + "-----END " + label, pick(g, lines)}
}

// forms take a name and a value.
var forms = []string{
	"PORT=3000\n%s=%s\nDEBUG=false\n",
	"export %s='%s'\n",
	"{\n  \"region\": \"eu-west-1\",\n  \"%s\": \"%s\"\n}\n",
	`{"id":7,"%s":"%s","active":true}`,
	"\"Env\": [\n    \"PATH=/usr/bin\",\n    \"%s=%s\"\n],\n",
	"services:\n  api:\n    environment:\n      %s: %s\n",
	"env:\n- name: %s\n  value: \"%s\"\n",
	"[default]\n%s = %s\n",
	"%s = \"%s\"\n",
	"const config = { %s: '%s', retries: 3 };\n",
	"<%[1]s>%[2]s</%[1]s>\n",
	"level=debug msg=\"loaded\" %s=%s took=3ms\n",
}

// views are the ways in which tools show a text.
var views = []func(string) string{
	func(text string) string { return text },
	func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
	prefixed("./deploy/settings:%d:"),
	prefixed("\x1b[35m\x1b[Kconf\x1b[m\x1b[K-%d-"),
	prefixed("%6d\t"),
	prefixed("%6d→"),
	func(text string) string { return "@@ -0,0 +1 @@\n+" + strings.ReplaceAll(text, "\n", "\n+") },
	inJSON,
	func(text string) string { return inJSON(inJSON(prefixed("%d\t")(text))) },
}

func prefixed(format string) func(string) string {
	return func(text string) string {
		var shown strings.Builder
		number := 8
		for line := range strings.Lines(text) {
			shown.WriteString(fmt.Sprintf(format, number) + line)
			number++
		}
		return shown.String()
	}
}

func inJSON(text string) string {
	quoted, _ := json.Marshal(text) // A string always encodes.
	return `{"exit_code":0,"output":` + string(quoted) + `}`
}
