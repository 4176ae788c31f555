package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/interlock-dev/interlock/internal/heavycalls"
)

const (
	usualRequest = 130_000
	usualResult  = 3000
	usualEvents  = 50
	megabyte     = 1_000_000

	routineCommand = "cd /home/dev/project/api && go test -race ./handlers -run TestLogin 2>&1 | tail -30"

	// Source code, because its quotes and escapes cost a scanner more than prose does.
	source = "func (s *Store) Load(id string) (*User, error) {\n\trow := s.db.QueryRow(\"select name from users " +
		"where id = $1\", id)\n" +
		"\tvar user User\n\tif err := row.Scan(&user.Name); err != nil {\n\t\treturn nil, fmt.Errorf(\"load %q: " +
		"%w\", id, err)\n\t}\n\treturn &user, nil\n}\n\n"
	prose = "Read the files that the task names before you change them, and keep each change small enough to review.\n"
)

// work makes the requests and replies of an agent whose home is a real directory, so that a gateway
// that reads the disk finds a repository and a policy there.
type work struct{ home string }

// here moves the paths in text to the home.
func (w work) here(text string) string { return strings.ReplaceAll(text, "/home/dev", w.home) }

func (w work) createProject() error {
	project := w.here("/home/dev/project")
	return errors.Join(
		os.MkdirAll(project+"/.git", 0o700), os.Mkdir(project+"/api", 0o700), os.Mkdir(project+"/.interlock", 0o700),
		os.WriteFile(project+"/.interlock/policy.json",
			[]byte(`{"version":1,"secret_protection":{"deny_paths":["vault"]}}`), 0o600),
		// A copy takes far longer than the gateway does, and has a benchmark of its own.
		os.Mkdir(w.home+"/.interlock", 0o700),
		os.WriteFile(w.home+"/.interlock/policy.json", []byte(`{"version":1,"undo":{"enabled":false}}`), 0o600))
}

// request is a body, and the API that it is sent to.
type request struct {
	api  api
	body []byte
}

var quote = heavycalls.Quote

func repeated(text string, size int) string { return strings.Repeat(text, size/len(text)+1)[:size] }

// request has the shape of Claude Code's: a 28 KB system prompt, 45 KB of
// tools and the envelope, with as many turns as it takes to reach size.
func (w work) request(size int) request {
	return w.requestOf(size, func(int) string { return repeated(source, usualResult) })
}

// requestOf is request with the given output in each turn.
func (w work) requestOf(size int, output func(turn int) string) request {
	var tools []string
	for i := range 15 {
		property := `{"type":"string","description":` + quote(repeated(prose, 150)) + `}`
		tools = append(tools, fmt.Sprintf(`{"name":"Tool%d","description":%s,"input_schema":{"type":"object",`+
			`"properties":{"a":%[3]s,"b":%[3]s,"c":%[3]s},"required":["a"]}}`,
			i, quote(repeated(prose, 2300)), property))
	}
	tail := `],"system":[{"type":"text","text":` +
		quote(repeated(prose, 8000)+"Memory is in `/home/dev/.claude/projects/p/memory`.\n"+repeated(prose, 20_000)) +
		`}],` +
		`"tools":[` + strings.Join(tools, ",") +
		`],"max_tokens":32000,"safeguards":[{"type":"dangerous_tool_use","classifier_context":{"v":1,` +
		`"permission_mode":"auto","platform":"linux","live_cwd":"/home/dev/project","home_dir":"/home/dev",` +
		`"trusted_directories":{"primary":{"path":"/home/dev/project","resolved":["/home/dev/project"]},` +
		`"additional":[]},` +
		`"rules":{"allow":[],"deny":[],"ask":[]},"auto_mode":{"allow":[],"soft_deny":[],"hard_deny":[],` +
		`"environment":[]}}}],"stream":true}`
	body := []byte(`{"model":"claude-sonnet-4-6","messages":[{"role":"user","content":[{"type":"text","text":` +
		quote("<system-reminder>\n# Environment\n - Primary working directory: /home/dev/project\n - Platform: "+
			"linux\n</system-reminder>") +
		`},{"type":"text","text":"Make the login test pass."}]}`)
	for turn := 0; len(body)+len(tail) < size; turn++ {
		result := quote(output(turn) + "\n<system-reminder>\nSome of the budget is left.\n</system-reminder>")
		body = fmt.Appendf(body, `,{"role":"assistant","content":[{"type":"text","text":"I will read the next file."},`+
			`{"type":"tool_use","id":"toolu_%d","name":"Read","input":{"file_path":"/home/dev/project/store.go"}}]},`+
			`{"role":"user","content":[{"tool_use_id":"toolu_%[1]d","type":"tool_result","content":%s}]}`, turn, result)
	}
	return request{api: messages, body: []byte(w.here(string(body) + tail))}
}

func (w work) commandReply(textEvents int) [][]byte {
	input := `{"command":` + quote(w.here(routineCommand)) + `,"description":"Run the login test"}`
	return messagesReply(textEvents, "Bash", input)
}

func (w work) writeReply(a api, size int) [][]byte {
	return a.call("Write", w.here(`{"file_path":"/home/dev/project/store.go","content":`)+quote(repeated(source, size))+`}`)
}
