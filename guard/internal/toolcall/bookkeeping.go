package toolcall

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/wordlist"
	"github.com/interlock-dev/interlock/internal/rawjson"
)

// bookkeepingTools keep an agent's own notes, or show it what it has already started. None asks the user, starts or
// messages an agent, or reaches the network. Names and keys are as on the wire: "task_create" is what some agents
// call the tool "create" of a server "task".
var bookkeepingTools = [...]struct{ names, keys string }{
	{names: "TodoWrite TodoRead todowrite todoread write_todos update_todo update_todo_list", keys: "todos"},
	{names: "todo_write", keys: "todos merge"},
	{names: "manage_todo_list", keys: "todoList operation"},
	{names: "update_plan", keys: "plan explanation"},
	// To give a task an "owner" sends that agent a message.
	{
		names: "TaskCreate TaskUpdate TaskGet TaskList",
		keys:  "taskId subject description activeForm status addBlocks addBlockedBy metadata",
	},
	{names: "think", keys: "thought"},
	{names: "report_intent", keys: "intent"},
	{names: "get_goal get_context_remaining list_agents list_bash list_powershell CronList"},
	{names: "ToolSearch tool_search", keys: "query max_results limit"},

	{names: "TaskOutput BashOutput", keys: "task_id bash_id block timeout filter"},
	{names: "read_bash read_powershell", keys: "shellId sessionId delay"},
	{names: "wait", keys: "cell_id yield_time_ms max_tokens"},
	{names: "wait_agent", keys: "targets ids timeout_ms"},
	{names: "write_stdin", keys: "session_id yield_time_ms max_output_tokens"},
}

// isBookkeeping reports whether a call is of a bookkeeping tool, with no argument that the table does not list.
func isBookkeeping(name string, input rawjson.Value) bool {
	name = strings.TrimPrefix(name, "functions.")
	for _, row := range bookkeepingTools {
		if !wordlist.Has(row.names, name) || !input.IsObject() {
			continue
		}
		var d decoder
		hasOther := slices.ContainsFunc(d.members(input), func(m member) bool {
			typesNothing := m.key == "chars" && string(m.value) == `""`
			return !typesNothing && !wordlist.Has(row.keys, m.key)
		})
		return !hasOther && !d.duplicates
	}
	return false
}
