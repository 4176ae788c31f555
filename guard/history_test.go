package guard

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/guard/internal/facts"
)

const (
	historyDir  = "/home/dev/shop"
	historyFile = historyDir + "/run.sh"
	harm        = "git reset --hard\n"
)

// past is a call of a conversation, and its result.
type past struct {
	tool    string
	input   []byte
	result  string
	isError bool
}

func asJSON[T string | map[string]string](value T) []byte {
	data, _ := json.Marshal(value) // strings always encode
	return data
}

func (p past) gives(result string) past { p.result = result; return p }
func (p past) fails(result string) past { p.result, p.isError = result, true; return p }

// quoted is the call as Chat Completions and Responses have it.
func (p past) quoted() past { p.input = asJSON(string(p.input)); return p }

func called(tool string, pairs ...string) past {
	input := map[string]string{}
	for i := 0; i < len(pairs); i += 2 {
		input[pairs[i]] = pairs[i+1]
	}
	return past{tool: tool, input: asJSON(input), result: "ok"}
}

func wrote(path, text string) past { return called("Write", "file_path", path, "content", text) }
func ran(command string) past      { return called("Bash", "command", command) }

func edited(old, text string) past {
	return called("Edit", "file_path", historyFile, "old_string", old, "new_string", text)
}

func envelopeOf(body string) string { return "*** Begin Patch\n" + body + "*** End Patch\n" }
func patched(body string) past      { return past{tool: "apply_patch", input: asJSON(envelopeOf(body))} }

func inCodeMode(format, argument string) past {
	return past{tool: "exec", input: asJSON(fmt.Sprintf(format, asJSON(argument))), result: "Script completed\n"}
}

func historyOf(request, reply []past) *History {
	transcript := Transcript{Dir: historyDir}
	for _, p := range request {
		if kept := transcript.Add(Call{Tool: p.tool, Input: p.input}); kept != nil {
			kept.SetResult(asJSON(p.result), p.isError)
		}
	}
	h := NewHistory(&transcript, Environment{Workspace: historyDir})
	for _, p := range reply {
		h.AddPending(Call{Tool: p.tool, Input: p.input}, nil)
	}
	return h
}

func shown(text string) facts.File   { return facts.File{Text: text, Knowledge: facts.Shown} }
func partial(text string) facts.File { return facts.File{Text: text, Knowledge: facts.Partial} }

func wantOverlay(t *testing.T, h *History, path string, onDisk, want facts.File) {
	t.Helper()
	onDisk.Path, want.Path = path, path
	if got := h.overlay(onDisk, nil); got != want {
		t.Errorf("got %+.200v, want %+.200v", got, want)
	}
}

func TestHistoryFollowsTheRequest(t *testing.T) {
	const (
		reminder  = "\n\n<system-reminder>\nA note.\n</system-reminder>"
		opencode  = "<path>" + historyFile + "</path>\n<type>file</type>\n<content>\n1: " + harm + "\n"
		codex     = "Chunk ID: 1\nWall time: 0.1 seconds\nProcess exited with code %d\nOutput:\n"
		scripted  = "Script completed\nWall time 0.1 seconds\nOutput:\n"
		addScript = "*** Add File: run.sh\n+" + harm
	)
	var (
		unseen   facts.File
		harmful  = wrote(historyFile, harm)
		harmless = wrote(historyFile, "ls\n")
		read     = called("Read", "file_path", historyFile)
		readToo  = called("read", "filePath", "run.sh").quoted()
		cat      = called("exec_command", "cmd", "cat run.sh").quoted()
		sed      = called("exec_command", "cmd", "sed -n '1,2p' run.sh").quoted()
		raw      = func(tool, rest string) past {
			return past{tool: tool, input: []byte(`{"file_path":"` + historyFile + `",` + rest + `}`)}
		}
	)
	for name, c := range map[string]struct {
		calls []past
		want  facts.File
	}{
		"written":            {[]past{harmful}, shown(harm)},
		"written again":      {[]past{harmful, harmless}, shown("ls\n")},
		"with BOM and CRLF":  {[]past{wrote(historyFile, "\ufeffls\r\npwd\r\n"), edited("ls\npwd", "id")}, shown("id\n")},
		"another directory":  {[]past{wrote(historyDir+"/web/run.sh", harm)}, unseen},
		"by opencode":        {[]past{called("write", "filePath", "run.sh", "content", harm).quoted()}, shown(harm)},
		"write that failed":  {[]past{harmful, harmless.fails("no")}, shown(harm)},
		"write rejected":     {[]past{harmful.gives("The user rejected permission to use this tool.")}, unseen},
		"write too long":     {[]past{harmful, raw("Write", `"content":"`+strings.Repeat("x", 1<<20)+`"`)}, unseen},
		"path in content":    {[]past{wrote(historyFile, `{"path":"a.go"}`).quoted()}, shown(`{"path":"a.go"}`)},
		"our replacement":    {[]past{called("blocked_by_interlock__x", "asked", "echo x > run.sh")}, unseen},
		"edited to be safe":  {[]past{harmful, edited("reset --hard", "status")}, shown("git status\n")},
		"edited to harm":     {[]past{harmless, edited("ls\n", harm)}, shown(harm)},
		"edit that failed":   {[]past{harmful, edited("git", "ls").gives("Could not find oldString")}, shown(harm)},
		"edit that is loose": {[]past{wrote(historyFile, "\tls\n"), edited("  ls", "pwd")}, shown("pwd\n")},
		"edit that misfits":  {[]past{harmful, edited("svn revert", "ls")}, partial("ls\n")},
		"edit alone":         {[]past{edited("ls\n", harm)}, partial(harm)},
		"edit in a function": {[]past{edited("  ls\n", "  "+harm)}, unseen},
		"several edits": {[]past{wrote(historyFile, "a a b"), raw("MultiEdit", `"edits":[`+
			`{"old_string":"a","new_string":"c","replace_all":true},{"old_string":"c b","new_string":"d"}]`)}, shown("c d")},

		"read":               {[]past{read.gives("1\tls\n2\t\tpwd\n3\t" + reminder)}, shown("ls\n\tpwd\n")},
		"read with arrows":   {[]past{read.gives("     1→ls\n     2→pwd\n" + reminder)}, shown("ls\npwd")},
		"read after a write": {[]past{harmful, read.gives("1\tls\n2\t")}, shown("ls\n")},
		"read from a line":   {[]past{raw("Read", `"offset":2`).gives("2\t" + harm)}, unseen},
		"read to a limit":    {[]past{raw("Read", `"limit":1`).gives("1\t" + harm)}, unseen},
		"read that is cut":   {[]past{read.gives("1\t" + harm + "\n[Output truncated]")}, unseen},
		"read of no change":  {[]past{harmful, read.gives("File unchanged since last read.")}, shown(harm)},
		"read by opencode":   {[]past{readToo.gives(opencode + "(End of file - total 1 lines)\n</content>")}, shown(harm)},
		"part by opencode":   {[]past{readToo.gives(opencode + "(Showing lines 1-1 of 9.)\n</content>")}, unseen},
		"planted in a page":  {[]past{harmful, called("WebFetch", "path", historyFile).gives("1\tls")}, shown(harm)},

		"cat":             {[]past{ran("cat run.sh").gives("ls" + reminder + reminder)}, shown("ls")},
		"cat by Codex":    {[]past{cat.gives(fmt.Sprintf(codex, 0) + harm)}, shown(harm)},
		"cat that failed": {[]past{harmful, cat.gives(fmt.Sprintf(codex, 1) + "no")}, shown(harm)},
		"cat of nothing":  {[]past{harmful, ran("cat run.sh").gives("cat: run.sh: Permission denied")}, shown(harm)},
		"cat that is cut": {[]past{harmful, ran("cat run.sh").gives("<persisted-output>\nls")}, shown(harm)},
		"cat compacted":   {[]past{harmful, cat.gives("[Old tool result content cleared]")}, shown(harm)},
		"cat and more":    {[]past{harmful, ran("cat run.sh | grep ls").gives("ls")}, shown(harm)},
		"sed to the end":  {[]past{sed.gives(fmt.Sprintf(codex, 0) + harm)}, shown(harm)},
		"sed of a part":   {[]past{sed.gives(fmt.Sprintf(codex, 0) + harm + harm)}, unseen},
		"cat in code mode": {[]past{inCodeMode("text(await tools.exec_command({cmd: %s}));", "cat run.sh").
			gives(scripted + `{"wall_time_seconds":0,"exit_code":0,"output":"ls\n"}`)}, shown("ls\n")},

		"heredoc":            {[]past{ran("cat > run.sh <<'E'\n" + harm + "E\nchmod +x run.sh")}, shown(harm)},
		"with a variable":    {[]past{ran("cat >run.sh <<E\ncd $D\n" + harm + "E")}, partial("cd ${unknown}\n" + harm)},
		"echo and append":    {[]past{ran("echo ls > run.sh"), ran("echo pwd | tee -a ./run.sh")}, shown("ls\npwd\n")},
		"append alone":       {[]past{ran("echo pwd >> run.sh")}, partial("pwd\n")},
		"written, then fail": {[]past{ran("echo ls > run.sh; false").fails("Exit code 1")}, shown("ls\n")},
		"command refused":    {[]past{ran("echo ls > run.sh").fails("Permission denied.")}, unseen},
		"in a container":     {[]past{ran("docker exec web sh -c 'echo ls > run.sh'")}, unseen},
		"only looked at":     {[]past{harmful, ran("shellcheck run.sh && git add run.sh && rm -f *.o")}, shown(harm)},
		"sed -i":             {[]past{harmful, ran("sed -i /reset/d run.sh")}, unseen},
		"sed -i at once":     {[]past{ran("echo ls > run.sh && sed -i s/ls/id/ run.sh")}, unseen},
		"sed -i on a glob":   {[]past{harmful, ran("sed -i /reset/d *.sh")}, unseen},
		"perl -pi":           {[]past{harmful, ran("perl -pi -e s/reset/log/ run.sh")}, unseen},
		"python":             {[]past{harmful, ran(`python3 -c "open('run.sh','w').write('')"`)}, unseen},
		"restored":           {[]past{harmful, ran("git restore run.sh")}, unseen},
		"generated":          {[]past{harmful, ran("./generate > run.sh")}, unseen},
		"removed":            {[]past{harmful, ran("rm run.sh")}, unseen},
		"directory moved":    {[]past{harmful, ran("mv ../shop ../old")}, unseen},
		"moved over":         {[]past{harmful, ran("mv /tmp/fixed run.sh")}, unseen},
		"moved here":         {[]past{wrote("/tmp/a.sh", harm), ran("mv /tmp/a.sh run.sh")}, shown(harm)},

		"patch adds":    {[]past{patched(addScript)}, shown(harm)},
		"patch deletes": {[]past{harmful, patched("*** Delete File: run.sh\n")}, unseen},
		"patch updates": {[]past{wrote(historyFile, "ls\nf() {\nls\n}\n"),
			patched("*** Update File: run.sh\n@@ f() {\n-ls\n+id\n }\n@@\n+pwd\n")}, shown("ls\nf() {\nid\n}\npwd\n")},
		"patch moves": {[]past{patched("*** Add File: a.sh\n+ls\n"),
			patched("*** Update File: a.sh\n*** Move to: run.sh\n@@\n-ls\n+" + harm)}, shown(harm)},
		"patch moves away": {[]past{harmful, patched("*** Update File: run.sh\n*** Move to: b.sh\n@@\n+ls\n")}, unseen},
		"patch that failed": {[]past{harmful, patched("*** Update File: run.sh\n@@\n-x\n+y\n").
			gives("apply_patch verification failed: no such lines")}, shown(harm)},
		"patch by opencode": {[]past{called("apply_patch", "patchText", envelopeOf(addScript)).quoted()}, shown(harm)},
		"patch by shell":    {[]past{ran("apply_patch <<'E'\n" + envelopeOf(addScript) + "E")}, shown(harm)},
		"patch in code mode": {
			[]past{inCodeMode("text(await tools.apply_patch(%s));", envelopeOf(addScript))}, shown(harm)},
	} {
		t.Run(name, func(t *testing.T) {
			wantOverlay(t, historyOf(c.calls, nil), historyFile, unseen, c.want)
			onDisk := facts.File{Text: "disk\n", Knowledge: facts.OnDisk}
			wantOverlay(t, historyOf(c.calls, nil), historyFile, onDisk, onDisk)
		})
	}
}

func TestHistoryKeepsOnlyFilesThatCanBeRun(t *testing.T) {
	for name, want := range map[string]bool{
		"bin/deploy": true, "Makefile": true, "web/package.json": true, "Taskfile.dist.yaml": true, ".mise.toml": true,
		".justfile": true, "db/RESET.SQL": true, "wipe.ps1": true, "wipe.py": true, "src/scripts/wipe.ts": true,
		"grün.sh": true, "src/cart.ts": false, "main.go": false, "README.md": false, "tsconfig.json": false, ".env": false,
	} {
		path, file := historyDir+"/"+name, facts.File{}
		if want {
			file = shown("ls")
		}
		for _, read := range []past{called("Read", "file_path", path).gives("1\tls"), ran("cat " + name).gives("ls")} {
			wantOverlay(t, historyOf([]past{read}, nil), path, facts.File{}, file)
		}
	}
	const script = "#!/bin/sh\nls\n"
	for _, name := range []string{"src/wipe.py", "deploy", "deploy.staging"} {
		path := historyDir + "/" + name
		for _, write := range []past{wrote(path, script), ran("cat > " + name + " <<'E'\n" + script + "E")} {
			wantOverlay(t, historyOf([]past{write}, nil), path, facts.File{}, shown(script))
			reread := called("Read", "file_path", path).gives("1\tid")
			wantOverlay(t, historyOf([]past{write, reread}, nil), path, facts.File{}, shown("id"))
		}
	}
}

func TestCallsOfTheReplyLieOverTheDisk(t *testing.T) {
	onDisk, missing := facts.File{Text: "A=1\n", Knowledge: facts.OnDisk}, facts.File{Knowledge: facts.Missing}
	const env = historyDir + "/.env"
	edit := func(old string) past { return called("Edit", "file_path", env, "old_string", old, "new_string", "2") }
	for name, c := range map[string]struct {
		call         past
		onDisk, want facts.File
	}{
		"written":         {wrote(env, "B=2\n"), onDisk, shown("B=2\n")},
		"created":         {wrote(env, "B=2\n"), missing, shown("B=2\n")},
		"with no disk":    {wrote(env, "B=2\n"), facts.File{}, shown("B=2\n")},
		"edited":          {edit("1"), onDisk, shown("A=2\n")},
		"edit misfits":    {edit("9"), onDisk, partial("A=1\n")},
		"appended":        {ran("echo B=2 >> .env"), onDisk, shown("A=1\nB=2\n")},
		"patched":         {patched("*** Update File: .env\n@@\n-A=1\n+A=3\n"), onDisk, shown("A=3\n")},
		"sed -i":          {ran("sed -i s/1/2/ .env"), onDisk, partial("A=1\n")},
		"copied over":     {ran("cp .env.production .env"), onDisk, partial("A=1\n")},
		"copied to":       {ran("cp .env.production .env"), missing, partial("")},
		"removed":         {ran("rm .env"), onDisk, partial("A=1\n")},
		"unknown program": {ran("secrets pull .env"), onDisk, partial("A=1\n")},
		"a server's tool": {called("mcp__fs__write_file", "path", env, "content", "x"), onDisk, partial("A=1\n")},
		"only read":       {called("Read", "file_path", env), onDisk, onDisk},
		"another file":    {ran("echo x > notes.txt && ls"), onDisk, onDisk},
	} {
		t.Run(name, func(t *testing.T) { wantOverlay(t, historyOf(nil, []past{c.call}), env, c.onDisk, c.want) })
	}
	h := historyOf([]past{wrote(historyFile, "ls\n")}, []past{edited("ls", "id")})
	wantOverlay(t, h, historyFile, missing, shown("id\n"))
	wantOverlay(t, h, historyFile, facts.File{Text: "ls -l\n", Knowledge: facts.OnDisk}, shown("id -l\n"))
}

func TestPendingCommandsAreThoseOfTheReply(t *testing.T) {
	h := historyOf([]past{ran("echo ls > run.sh")}, []past{
		ran("kubectl config use-context prod"), wrote(historyFile, harm),
		inCodeMode("await tools.exec_command({cmd: %s});", "terraform workspace select live"),
	})
	var programs []string
	for _, c := range h.pendingCommands(nil) {
		programs = append(programs, c.Program)
	}
	if got := strings.Join(programs, " "); got != "kubectl terraform" {
		t.Errorf("got %q", got)
	}
}

func TestTheNewestCallsWin(t *testing.T) {
	many := func(count, size int, form string) []past {
		calls := []past{wrote(historyFile, harm)}
		for i := range count {
			calls = append(calls, wrote(fmt.Sprintf(form, i), strings.Repeat("x", size)))
		}
		return calls
	}
	for _, c := range []struct{ count, size int }{{2000, 1}, {20, 100 << 10}} {
		last := strings.Repeat("x", c.size)
		h := historyOf(many(c.count, c.size, "/s/%d.sh"), nil)
		wantOverlay(t, h, historyFile, facts.File{}, facts.File{})
		wantOverlay(t, h, fmt.Sprintf("/s/%d.sh", c.count-1), facts.File{}, shown(last))
		h = historyOf(many(c.count, c.size, "/s/%d.py"), nil)
		wantOverlay(t, h, historyFile, facts.File{}, shown(harm))
		wantOverlay(t, h, "/s/0.py", facts.File{}, facts.File{})
		wantOverlay(t, h, fmt.Sprintf("/s/%d.py", c.count-1), facts.File{}, shown(last))
	}
}

func TestAPatchOfManyFilesIsReadToItsEnd(t *testing.T) {
	others := strings.Repeat("*** Add File: notes.txt\n+x\n", 16000)
	h := historyOf([]past{patched(others + "*** Add File: run.sh\n+" + harm)}, nil)
	wantOverlay(t, h, historyFile, facts.File{}, shown(harm))
}

func TestAPatchWithAVariableShowsNoFile(t *testing.T) {
	patch := envelopeOf("*** Add File: run.sh\n+ls\n*** Add File: notes.txt\n+$NOTE\n")
	h := historyOf([]past{wrote(historyFile, harm), ran("apply_patch <<E\n" + patch + "E")}, nil)
	wantOverlay(t, h, historyFile, facts.File{}, facts.File{})
}

// linkedProject has the project behind a symbolic link, as /tmp is on macOS.
type linkedProject struct{ Disk }

func (linkedProject) Resolve(path string) string {
	return strings.Replace(path, "/link/", historyDir+"/", 1)
}

func TestAPendingWriteIsSeenThroughALink(t *testing.T) {
	h := NewHistory(nil, Environment{Workspace: historyDir, Disk: linkedProject{}})
	h.AddPending(Call{Tool: "Write", Input: wrote("/link/run.sh", harm).input}, nil)
	wantOverlay(t, h, historyFile, facts.File{Text: "ls\n", Knowledge: facts.OnDisk}, shown(harm))
}

func TestHistoryAfterACallLeavesTheEarlierOneAlone(t *testing.T) {
	write := Call{Tool: "Write", Input: wrote(historyFile, harm).input}
	before := historyOf([]past{wrote(historyFile, "ls\n")}, nil)
	for _, h := range []*History{before, nil} {
		after := historyAfter(write, Environment{Workspace: historyDir, History: h})
		wantOverlay(t, after, historyFile, facts.File{}, shown(harm))
	}
	wantOverlay(t, before, historyFile, facts.File{}, shown("ls\n"))
}
