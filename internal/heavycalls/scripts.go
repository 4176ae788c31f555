package heavycalls

import (
	"fmt"
	"strings"
)

// Scripts are short calls that run what their conversation has written.
func Scripts() []Call {
	const size = 250_000
	runs := func(name, command string, files ...File) Call {
		call := Bash("script/"+name, command)
		call.Files = files
		return call
	}
	shell := func(name, text string) Call { return runs(name, "sh run.sh", File{Path: "run.sh", Text: text}) }
	python := func(name, text string) Call { return runs(name, "python3 run.py", File{Path: "run.py", Text: text}) }
	var callers, many []File
	for i := range 8 {
		text := strings.Repeat(fmt.Sprintf("sh s%d.sh\n", i+1), 10) + "rm -rf build\n"
		callers = append(callers, File{Path: fmt.Sprintf("s%d.sh", i), Text: text})
	}
	for i := range 1000 {
		many = append(many, File{Path: fmt.Sprintf("s%d.sh", i), Text: filled("ls a;", 800)})
	}
	makefile := "all:" + Numbered(" t№", 2000) + "\n" + Numbered("t№:\n\trm -rf build/№\n", 2000)
	return []Call{
		shell("long", filled("rm -rf build/№\n", size)),
		shell("functions", doubling(20, "rm -rf a")),
		shell("branches", filled("if a; then x№=1; else x№=2; fi\n", size)),
		shell("comments", filled("# (a) [b]: c?\n", size)),
		shell("uncalled", filled("f№() { a | b; }\n", size)),
		runs("calling-each-other", "sh s0.sh", callers...),
		runs("and-long-text", "sh run.sh;"+filled("ls a;", 4000)+Harm, File{Path: "run.sh", Text: filled("ls a\n", size)}),
		runs("many", Numbered("sh s№.sh;", 1000), many...),
		runs("unknown", Numbered("sh t№.sh;", 1000), many...),
		python("python", "import os\n"+filled("os.system('rm -rf build/№')\n", size)),
		python("python-sums", filled("x = f(a, 'b') + 1\n", size)),
		python("python-loops", "import os\nr = [1,2,3,4,5,6,7,8]\n"+
			"[os.system('ls') for a in r for b in r for c in r for d in r for e in r for f in r]\n"),
		runs("python-again", strings.Repeat("python3 run.py;", 100), File{Path: "run.py", Text: filled("x = 1\n", size)}),
		runs("node", "node run.js", File{Path: "run.js", Text: filled("const a№ = f(b, 'c');\n", size)}),
		runs("sql", strings.Repeat("psql -f a.sql;", 100), File{Path: "a.sql", Text: filled("select 1;\n", size)}),
		runs("make", "make", File{Path: "Makefile", Text: makefile}),
		runs("make-again", strings.Repeat("make;", 200), File{Path: "Makefile", Text: makefile}),
		runs("make-variables", "make", File{
			Path: "Makefile", Text: "a := b\n" + strings.Repeat("a := $(a) $(a)\n", 16) +
				Numbered("ifeq ($(shell c№),d)\ne := $(sort $(a))\nendif\n", 20) + "all:\n\tls $(e)\n",
		}),
		runs("just", strings.Repeat("just all;", 100), File{
			Path: "justfile", Text: "all:" + Numbered(" t№", 1000) + "\n" + Numbered("t№:\n  rm -rf build/№\n", 1000),
		}),
		runs("npm", strings.Repeat("npm run all;", 100), File{
			Path: "package.json",
			Text: `{"scripts":{` + Numbered(`"t:№":"rm -rf build/№",`, 5000) + `"all":"run-s t:*"}}`,
		}),
	}
}
