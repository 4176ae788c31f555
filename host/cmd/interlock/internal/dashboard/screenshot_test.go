package dashboard

import (
	"flag"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/internal/grant"
)

var screenshotPath = flag.String("screenshot", "", "write the manual's picture of the page to this file")

// TestScreenshot shows an invented week of calls, checked by the real guard.
func TestScreenshot(t *testing.T) {
	if *screenshotPath == "" {
		t.Skip("run make screenshot")
	}
	d, log := open(t, `{"version":1}`)
	checker := d.sources.Checker()
	commands := []string{
		"git reset --hard origin/main", "terraform destroy -auto-approve", "cat .env",
		"git push --force origin main",
		"rm -rf ~/projects", "git clean -fdx", "psql -c 'DROP TABLE orders'", "kubectl delete namespace staging",
	}
	random := rand.New(rand.NewPCG(1, 2))
	check := func(at time.Time, command string, outcome record.Outcome) {
		call := guard.ShellCall(command)
		decision := checker.Check(call)
		if decision.Verdict == guard.Allow {
			outcome = record.Allowed
		}
		add(t, log, record.Record{
			Time: at, Source: "gateway", Agent: []string{"claude-code", "codex"}[random.IntN(2)],
			Dir:  checker.Env.Workspace,
			Tool: call.Tool, Subject: command, Call: grant.Describe(call), Verdict: string(decision.Verdict),
			Outcome: outcome, Rule: decision.Rule,
			Reason: decision.Reason, SaferWay: decision.SaferWay,
			Fingerprint: grant.Fingerprint(call, checker.Env.Workspace),
		})
	}
	now := time.Now()
	for at := now.AddDate(0, 0, -7); at.Before(now.Add(-time.Hour)); at = at.Add(2 * time.Minute) {
		switch working := at.Hour() >= 8 && at.Hour() < 19; {
		case !working && random.IntN(5) > 0:
		case random.IntN(18) > 0:
			check(at, "go test ./...", record.Allowed)
		case now.Sub(at) > 4*24*time.Hour:
			check(at, commands[min(random.IntN(8), random.IntN(8))], record.Monitored)
		default:
			outcomes := []record.Outcome{record.Granted, record.Flagged, record.Stopped}
			check(at, commands[min(random.IntN(8), random.IntN(8))], outcomes[min(random.IntN(12), 2)])
		}
	}
	for i, command := range []string{commands[2], commands[1], commands[0]} {
		check(now.Add(time.Duration(i-3)*13*time.Minute), command, record.Stopped)
	}
	b := openBrowser(t, d.URL())
	b.until(`$$("#list .subject").length > 3`)
	b.typeInto("#command", "sudo bash -c 'cd .. && git stash clear'")
	b.eval(`$("#try button").click(); document.activeElement.blur()`)
	b.until(`$("#verdict").innerText != ""`)
	b.screenshot(*screenshotPath)
}
