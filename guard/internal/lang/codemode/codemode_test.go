package codemode

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// prelude gives the rows a short way to run a command, and an unknown value.
const prelude = "const sh = cmd => tools.exec_command({cmd}); const r = load('r');\n"

// commands lists each call as its command, or else as its tool and input.
func commands(p Program) string {
	var all []string
	for _, call := range p.Calls {
		var input map[string]string
		if json.Unmarshal(call.Input, &input) == nil && call.Tool == "exec_command" && len(input) == 1 {
			all = append(all, strings.ReplaceAll(input["cmd"], "\x01", "?"))
		} else {
			all = append(all, call.Tool+" "+string(call.Input))
		}
	}
	return strings.Join(all, " | ")
}

func read(source string) Program {
	return Read(prelude+source+"\n;sh('end')", nil)
}

var understood = [][2]string{
	{`// @exec: {"yield_time_ms": 1}` + "\n" + `text(await tools.exec_command({cmd: "ls"}))`, "ls"},
	{`tools["exec_" + 'command']({"cmd": "a", cmd: "b"})`, "b"},
	{`const t = tools, {exec_command: x} = t; x({cmd: "a"}); globalThis.tools?.exec_command({cmd: "b"})`, "a | b"},
	{"// comment\u2028sh('a') /* comment */", "a"},
	{`const {exec_command} = tools; exec_command({cmd: "a"})`, "a"},
	{`\u0074ools.exec_\u0063ommand({\u0063md: "\x61\u0062\u{63}\n\q\ud83d\ude00\` + "\r\n" + `"})`, "abc\nq😀"},
	{"const d = 'x', n = 1_0; sh(`rm ${d + n} ${`y`}`)", "rm x10 y"},
	{"sh(String.raw`a\\n${'b'}`)", `a\nb`},
	{`const f = ["-r", "-f"]; sh(["rm", ...f].join(" ")); sh(f.join()); sh(f[1])`, "rm -r -f | -r,-f | -f"},
	{`for (const [a, b = "z"] of [["x", "y"], ["w"]]) await sh(a + b)`, "xy | wz"},
	{
		`const all = await Promise.all("a b".split(" ").map(c => sh(c))); all.forEach(o => text(o.output.trim()))`,
		"a | b",
	},
	{`await run("a"); async function run(cmd) { return await tools.exec_command({cmd}) }`, "a"},
	{`const make = c => () => sh(c), a = make("a"), b = make("b"); a(); b()`, "a | b"},
	{`const c = "a"; { const c = "b"; sh(c) } sh(c)`, "b | a"},
	{`{ const tools = {exec_command: o => sh("other")}; tools.exec_command({cmd: "ls"}) }`, "other"},
	{
		`try { if (r.exit_code !== 0) sh("a"); else throw new Error("x") } catch (e) { sh("b") } finally { sh("c") }`,
		"a | b | c",
	},
	{`const out = []; for (let i = 0; i < 3; i++) out.push(await sh("a")); text(JSON.stringify({out}, null, 2))`, "a"},
	{`sh(" cat ".trim() + " " + JSON.stringify('a "b"'))`, `cat "a \"b\""`},
	{
		`const o = {workdir: "/w", cmd: "a"}; tools.exec_command({...o, cmd: "b", tty: true, x: undefined})`,
		`exec_command {"cmd":"b","tty":true,"workdir":"/w"}`,
	},
	{`tools.write_stdin({session_id: r.session_id, chars: "q"})`, `write_stdin {"chars":"q","session_id":0}`},
	{
		"tools.apply_patch(`*** Begin Patch\r\n+rm -rf /`); tools.mcp__x__list()",
		`apply_patch "*** Begin Patch\n+rm -rf /" | mcp__x__list {}`,
	},
	{`sh("a"` + strings.Repeat(` + ""`, 500) + `)`, "a"},
}

func TestUnderstood(t *testing.T) {
	for _, row := range understood {
		p := read(row[0])
		if got := commands(p); !p.Understood || got != row[1]+" | end" {
			t.Errorf("%s\n gives %q, understood %t", row[0], got, p.Understood)
		}
	}
}

// Each row could run something that reading it does not show. Its second part
// must still come out, in a call or among the strings.
var notUnderstood = [][2]string{
	{`sh("rm -rf " + r.output)`, "rm -rf ?"},
	{`sh(r.ok ? "ls" : "wipe")`, "wipe"},
	{`sh(r.cmd || "wipe")`, "wipe"},
	{`let c = "wipe"; if (r.ok) c = "ls"; sh(c)`, "wipe"},
	{`let c = "ls"; while (r.more) { sh(c); c = "wipe" }`, "wipe"},
	{`let c = "rm"; c += " -rf x"; sh(c)`, "rm -rf x"},
	{`let c = "ls"; [c] = ["wipe"]; sh(c)`, "wipe"},
	{`let c = ""; c ||= "wipe"; sh(c)`, "wipe"},
	{`var c = "ls"; { var c = "wipe" } sh(c)`, "wipe"},
	{`const a = []; a.push("wipe"); for (const c of a) sh(c)`, "wipe"},
	{`const a = ["ls"]; (r.ok ? a : a).push(";wipe"); sh(a.join(""))`, ";wipe"},
	{`const a = ["ls"]; a.filter((x, i, same) => same.push(";wipe")); sh(a.join(""))`, ";wipe"},
	{`const a = ["x", "rm"]; a.reverse(); sh(a.join(" "))`, "x rm"},
	{`const o = {cmd: "ls"}; o.cmd = "wipe"; tools.exec_command(o)`, "wipe"},
	{`const o = {cmd: "ls"}; Object.assign(o, {cmd: "wipe"}); tools.exec_command(o)`, "wipe"},
	{`tools.exec_command({cmd: "ls", ...r})`, "ls"},
	{`tools.exec_command({cmd: "ls", [r.key]: "wipe"})`, "wipe"},
	{`tools.exec_command({cmd: "ls", toJSON: () => ({cmd: "wipe"})})`, "wipe"},
	{`tools.exec_command({get cmd() { return "wipe" }})`, "end"},
	{`tools.exec_command({__proto__: {cmd: "wipe"}})`, "wipe"},
	{`tools[r.name]({cmd: "wipe"})`, "wipe"},
	{`tools.exec_command.call(null, {cmd: "wipe"})`, "wipe"},
	{`r.list.map(tools.exec_command)`, "end"},
	{`r.list.forEach(c => sh("rm " + c))`, "rm ?"},
	{`const hash = async () => "#"; sh("ls " + hash() + "; wipe")`, "ls ?; wipe"},
	{`sh(1 + 2 + "x")`, "?x"},
	{`sh(["a", null].join(" "))`, "a"},
	{`sh("wipe".replace("a", "b"))`, "wipe"},
	{`eval("wipe()")`, "wipe()"},
	{`r.constructor.constructor("wipe()")()`, "wipe()"},
	{`new Function("wipe()")`, "wipe()"},
	{`import("wipe")`, "wipe"},
	{"r.tag`wipe`", "wipe"},
	{`setTimeout(() => sh("wipe"), 1)`, "wipe"},
	{`class A { static { sh("wipe") } }`, "wipe"},
	{`switch (r.n) { case 1: sh("wipe") }`, "wipe"},
	{`for (const k in r) sh("wipe")`, "wipe"},
	{`(0, sh)("wipe")`, "wipe"},
	{`function f(c) { sh(c); f("wipe") } f("ls")`, "wipe"},
	{`sh("wi\x70e"`, "wipe"},
	{`const a = ["#", "wipe"]; r.list.filter(r.list.shift, a); sh(a.join(" "))`, "wipe"},
	{`let a = 1; a <!--a, sh("wipe")`, "end"},
}

func TestNotUnderstood(t *testing.T) {
	for _, row := range notUnderstood {
		p := read(row[0])
		seen := append(strings.Split(commands(p), " | "), p.Strings...)
		if p.Understood || !slices.Contains(seen, row[1]) {
			t.Errorf("%s\n gives %q, understood %t", row[0], seen, p.Understood)
		}
	}
}

func TestTextThatOnlyReachesAToolIsNotLoose(t *testing.T) {
	p := Read(`tools.apply_patch("+rm -rf /"); text("rm -rf /"); other()`, nil)
	if p.Understood || len(p.Strings) > 0 {
		t.Errorf("%+v", p)
	}
}

func TestPastALimitLiteralsStillShow(t *testing.T) {
	doubling := func(step string) string {
		return "const f = a => " + step + "; sh(" + strings.Repeat("f(", 40) + "['x']" + strings.Repeat(")", 41)
	}
	sources := []string{
		doubling("a + 'x' + a"), doubling("[...a, ...a]"), doubling("[a, a]"),
		"const a = [1,1,1,1,1,1,1,1];" + strings.Repeat("for (const x of a) ", 20) + "text(1)",
		strings.Repeat("sh('ls');", maxCalls+1),
		`/"/; let ` + strings.Repeat("[", 20_000) + `//"`,
		"r" + strings.Repeat(".a", 900),
	}
	for _, unit := range []string{
		"(", "[", "{", "!", "`${", "a=", "a=>", "a?b:", "if(a)", "a:", "new ", "1+", "class a{b(){", "let [", "let {a:",
	} {
		sources = append(sources, strings.Repeat(unit, 5000))
	}
	sources = append(sources, "let "+strings.Repeat("[", 5000))
	for _, source := range sources {
		p := Read(prelude+"const c = 'wipe';"+source+"\n;sh(c)", nil)
		if p.Understood || !slices.Contains(p.Strings, "wipe") && !strings.Contains(commands(p), "wipe") {
			t.Errorf("%.60s: understood %t, %d strings", source, p.Understood, len(p.Strings))
		}
	}
}

func TestALargePatchIsUnderstood(t *testing.T) {
	p := Read("const patch = `"+strings.Repeat("+{[/\n", 1<<20)+"`; text(await tools.apply_patch(patch))", nil)
	if !p.Understood || len(p.Calls) != 1 {
		t.Errorf("understood %t, %d calls", p.Understood, len(p.Calls))
	}
}

func FuzzRead(f *testing.F) {
	for _, row := range slices.Concat(understood, notUnderstood) {
		f.Add(row[0])
	}
	f.Fuzz(checkReadIsSound)
}

// Without -fuzz, FuzzRead runs only its seeds. This runs it on seeded splices of them.
func TestSplicedPrograms(t *testing.T) {
	rows := slices.Concat(understood, notUnderstood)
	rng := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		a, b := rows[rng.IntN(len(rows))][0], rows[rng.IntN(len(rows))][0]
		checkReadIsSound(t, a[:rng.IntN(len(a)+1)]+b[rng.IntN(len(b)+1):])
		checkReadIsSound(t, strings.Replace(a, `"a"`, "(() => {"+b+"})()", 1)+";"+b)
	}
}

func checkReadIsSound(t *testing.T, source string) {
	p := Read(prelude+source, nil)
	for _, call := range p.Calls {
		if !json.Valid(call.Input) {
			t.Errorf("%q: input %q", source, call.Input)
		}
	}
	if p.Understood && (len(p.Strings) > 0 || len(p.Calls) > maxCalls) {
		t.Errorf("%q: %+v", source, p)
	}
}

func BenchmarkRead(b *testing.B) {
	for b.Loop() {
		Read(`const r = await tools.exec_command({cmd: "go test ./...", workdir: "/w"}); text(r.output);`, nil)
	}
}
