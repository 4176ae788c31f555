package gateway

import (
	"strings"
	"testing"
	"time"

	"github.com/interlock-dev/interlock/plugin/config"
)

func TestAJudgeJoinsAConfigThatHasNone(t *testing.T) {
	options := Options{Judge: &config.Chat{Endpoint: config.Endpoint{URL: "http://judge.test", Model: "m"}}}
	for text, timeout := range map[string]time.Duration{
		"guard: {}": JudgeTimeout,
		"{guard: {}, safeguards: {action_safety: {evaluator: guard, timeout: 90s}}}": 90 * time.Second,
	} {
		parsed, _ := parseConfig([]byte(text), false)
		err := options.addJudge(parsed)
		safety := parsed.Safeguards.ActionSafety
		if err != nil || !safety.UsesModel() || !safety.EnforceDenials || safety.Deadline() != timeout {
			t.Errorf("%s: got %+v (%v)", text, safety, err)
		}
	}
	for text, cause := range map[string]string{
		"log: {}": "no guard section",
		"{guard: {}, safeguards: {action_safety: {evaluator: chat, " +
			"chat: {url: 'http://a.test', model: m}}}}": "its own",
	} {
		parsed, _ := parseConfig([]byte(text), false)
		if err := options.addJudge(parsed); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}
