package dashboard

import (
	"bufio"
	"encoding/json"
	"os"
	"os/exec"
	"testing"
	"time"
)

// browser drives one tab of a headless Chromium over the DevTools protocol.
type browser struct {
	t        *testing.T
	commands *os.File
	replies  *bufio.Reader
	lastID   int
	session  string
}

func findChromium(t *testing.T) string {
	for _, name := range []string{os.Getenv("CHROMIUM"), "chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Fatal("no browser: install Chromium, or set CHROMIUM")
	return ""
}

func openBrowser(t *testing.T, url string) *browser {
	path := findChromium(t)
	// Not t.TempDir, which fails the test if one of the browser's children is still writing.
	profile := must(os.MkdirTemp("", "interlock-chromium-"))
	cmd := exec.Command(path, "--headless", "--remote-debugging-pipe", "--user-data-dir="+profile, "--disable-gpu",
		"--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--disable-quic",
		"--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--hide-scrollbars")
	if os.Geteuid() == 0 {
		cmd.Args = append(cmd.Args, "--no-sandbox")
	}
	theirInput, commands, errIn := os.Pipe()
	replies, theirOutput, errOut := os.Pipe()
	cmd.ExtraFiles = []*os.File{theirInput, theirOutput}
	if errIn != nil || errOut != nil || cmd.Start() != nil {
		t.Fatal("cannot start ", path)
	}
	theirInput.Close()
	theirOutput.Close()
	_ = replies.SetReadDeadline(time.Now().Add(3 * time.Minute))
	t.Cleanup(func() {
		commands.Close() // the browser ends with its pipe
		stuck := time.AfterFunc(20*time.Second, func() { _ = cmd.Process.Kill() })
		_ = cmd.Wait()
		stuck.Stop()
		replies.Close()
		os.RemoveAll(profile)
	})

	b := &browser{t: t, commands: commands, replies: bufio.NewReader(replies)}
	target := b.call("Target.createTarget", map[string]any{"url": "about:blank"}).TargetID
	b.session = b.call("Target.attachToTarget", map[string]any{"targetId": target, "flatten": true}).SessionID
	b.call("Emulation.setDeviceMetricsOverride",
		map[string]any{"width": 1280, "height": 960, "deviceScaleFactor": 1.5, "mobile": false})
	b.call("Page.navigate", map[string]any{"url": url})
	return b
}

type result struct {
	TargetID, SessionID string
	Data                []byte
	Result              struct{ Value any }
}

func (b *browser) call(method string, params map[string]any) result {
	b.t.Helper()
	b.lastID++
	message := map[string]any{"id": b.lastID, "method": method, "params": params}
	if b.session != "" {
		message["sessionId"] = b.session
	}
	must(b.commands.Write(append(must(json.Marshal(message)), 0)))
	for {
		var reply struct {
			ID     int
			Error  json.RawMessage
			Result result
		}
		data, err := b.replies.ReadBytes(0)
		if err != nil || json.Unmarshal(data[:len(data)-1], &reply) != nil || reply.Error != nil {
			b.t.Fatalf("%s: %v %s", method, err, data)
		}
		if reply.ID == b.lastID {
			return reply.Result
		}
	}
}

func (b *browser) eval(script string) any {
	const helpers = `var $ = s => document.querySelector(s), $$ = s => [...document.querySelectorAll(s)];`
	return b.call("Runtime.evaluate",
		map[string]any{"expression": helpers + script, "returnByValue": true}).Result.Value
}

// until waits for a condition to hold in the page.
func (b *browser) until(condition string) {
	b.t.Helper()
	for deadline := time.Now().Add(time.Minute); b.eval(condition) != true; time.Sleep(25 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.t.Fatalf("never true: %s\n%s", condition, b.eval("document.body.innerText"))
		}
	}
}

func (b *browser) typeInto(selector, text string) {
	b.eval(`$("` + selector + `").focus(); $("` + selector + `").select()`)
	b.call("Input.insertText", map[string]any{"text": text})
}

func (b *browser) screenshot(path string) {
	if err := os.WriteFile(path, b.call("Page.captureScreenshot", map[string]any{}).Data, 0o644); err != nil {
		b.t.Fatal(err)
	}
}
