package replay

import (
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/transcripts"
)

func TestAKeyOfManyLinesIsOneSecret(t *testing.T) {
	const label, line = "PRIVATE " + "KEY-----\n", "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cK"
	key := func(end string) string {
		return "-----BEGIN " + label + line + "j\n" + line + end + "\n-----END " + label
	}
	got := Run(history(t, key("a")+key("b")+key("a"), bash("cat a"), bash("cat b"), bash("cat c"))).Secrets
	if got.Different != 2 || got.Results != 3 || len(got.Groups) != 1 || got.Groups[0].Results != 3 {
		t.Errorf("%+v", got)
	}
}

func TestTooManySecretsGiveALowerBound(t *testing.T) {
	tally := newSecretTally()
	for i := range maxRemembered + 10 {
		result := transcripts.Result{Tool: "Bash", Origin: transcripts.Origin{Line: i}}
		tally.add(result, []sighting{{kind: "token", hash: uint64(i)}})
	}
	tally.add(transcripts.Result{}, []sighting{{kind: "password"}})
	var text strings.Builder
	Print(&text, Report{Secrets: tally.report()})
	for _, want := range []string{"at least 100000, in 100011 of", "password from unknown  1 secret in 1 result"} {
		if !strings.Contains(text.String(), want) {
			t.Errorf("want %q in %s", want, &text)
		}
	}
	if examples := tally.report().Groups[0].Examples; len(examples) != maxExamples || len(tally.known) > maxRemembered {
		t.Errorf("%d examples and %d hashes", len(examples), len(tally.known))
	}
}
