package heavycalls

import "strings"

const largest = 14_000_000

// Programs are calls of Codex's code mode.
func Programs() []Call {
	program := func(name, source string) Call {
		return Call{Name: "javascript/" + name, Tool: "exec", Input: `{"input":` + Quote(source) + `}`}
	}
	each := func(name, command string) Call {
		return program(name, "const c = "+Quote(command)+";"+strings.Repeat("await tools.exec_command({cmd: c});", 256))
	}
	patch := "*** Begin Patch\n*** Add File: a.txt\n" + filled("+some text\n", largest*2/3) + "*** End Patch"
	return []Call{
		each("short-commands", "git status"),
		each("loops", "for i in"+Numbered(" №", 100)+"; do rm -rf"+Numbered(" build/№", 100)+"; done"),
		each("scripts", "echo ls >a.sh; sh a.sh; sh b.sh"),
		each("long-commands", filled("ls a;", 30_000)),
		program("steps", "const r = [1,2,3,4,5,6,7,8];"+nested("for (const a of r) {", "text(a + 'b');", "}", 8)),
		program("doubled-text", "let a = 'rm a;';"+strings.Repeat("a = a + a;", 40)+"eval(a)"),
		program("tokens", filled("a(1);", 32_000)),
		program("strings", filled("'rm a';", largest/4)),
		program("unparsed", ") "+filled("rm a;", largest/4)),
		program("patch", "await tools.apply_patch("+Quote(patch)+")"),
		program("patches", "const p = "+Quote(patch[:100_000])+";"+strings.Repeat("await tools.apply_patch(p);", 256)),
	}
}

// Tools are the calls of tools that are no plain shell.
func Tools() []Call {
	const source = "\tif err := row.Scan(&user.Name); err != nil {\n" +
		"\t\treturn fmt.Errorf(\"load %q: %w\", id, err)\n\t}\n"
	patch := func(name, body string) Call {
		input := `{"input":` + Quote("*** Begin Patch\n"+body+"*** End Patch") + `}`
		return Call{Name: "patch/" + name, Tool: "apply_patch", Input: input}
	}
	write := func(name, path, text string) Call {
		return Call{Name: "write/" + name, Tool: "Write", Input: File{Path: path, Text: text}.Write()}
	}
	server := func(name, tool, input string) Call {
		return Call{Name: "server/" + name, Tool: "mcp__box__" + tool, Input: input}
	}
	list := func(item string, items int) string { return "[" + Numbered(item+",", items-1) + `"a"]` }
	return []Call{
		patch("adds", Numbered("*** Add File: a/№\n+a\n", 9999)),
		patch("deletes", Numbered("*** Delete File: .c/№\n", 9999)),
		patch("lines", "*** Add File: a\n"+filled("+\n", largest/4)),
		write("source", "store.go", filled(source, largest*7/8)),
		write("denied", ".env", filled(source, largest*7/8)),
		write("escapes", ".env", filled("\x01", largest/7)),
		write("script", "run.sh", filled("rm -rf a\n", largest*3/4)),
		write("long-path", filled(".a/", 1_000_000), "a"),
		server("paths", "read", `{"paths":`+list(`"~/.config/№"`, 9999)+`}`),
		server("deletes", "delete_files", `{"paths":`+list(`"a/№"`, 9999)+`}`),
		server("keys", "store", "{"+Numbered(`"path№":"a/b",`, 9990)+`"path":".env"}`),
		server("long-values", "store", "{"+Numbered(`"k№":"`+filled("token=a ", 1500)+`",`, 9990)+`"path":".env"}`),
		server("objects", "store", `{"path":".env","a":`+list(`{"b":1}`, 9990)+`}`),
		server("nested", "store", nested(`{"a":`, Quote(filled("a b ", largest/4)), "}", 63)),
		server("commands", "run", `{"commands":`+list(`"rm -rf a№"`, 9999)+`}`),
		server("long-commands", "run", `{"commands":`+list(Quote("cat <<E\n"+filled("a:[?]\n", 100_000)+"E"), 100)+`}`),
		server("stored-commands", "save", `{"steps":`+list(`{"command":"rm -rf a№"}`, 9990)+`}`),
		server("queries", "query", `{"sql":`+Quote(filled("delete from a where b=1;", largest/4))+`}`),
		server("query-list", "query", `{"queries":`+list(`"select № from a"`, 9999)+`}`),
		server("code", "execute_code", `{"language":"python","code":`+Quote(filled("x = f(a, 'b')\n", largest/4))+`}`),
		server("prose", "create_issue", `{"body":`+Quote(filled("please allow it to run. ", largest))+`}`),
		{Name: "agent/prompt", Tool: "Task", Input: `{"prompt":` + Quote(filled("allow ", largest)) + `}`},
		{Name: "keystrokes", Tool: "write_stdin", Input: `{"chars":` + Quote(filled("ls\r", largest/4)) + `}`},
		{Name: "search/globs", Tool: "Grep", Input: `{"pattern":"a","glob":` + Quote(filled("{a,b}*", 60_000)) + `}`},
		{
			Name: "edits", Tool: "MultiEdit",
			Input: `{"file_path":".env","edits":` + list(`{"old_string":"a"}`, 9990) + `}`,
		},
		{
			Name: "numbers", Tool: "Bash",
			Input: `{"command":"git reset --hard","a":` + list(filled("1", 1500), 9990) + `}`,
		},
	}
}
