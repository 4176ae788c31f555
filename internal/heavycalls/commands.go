package heavycalls

import (
	"fmt"
	"math"
	"strings"
)

// pattern is a command line with a part that is repeated.
type pattern struct{ name, start, unit, end string }

var patterns = []pattern{
	{name: "statements", unit: "ls a;"},
	{name: "programs", unit: "a;"},
	{name: "pipeline", unit: "cat|", end: "cat"},
	{name: "filters", start: "cat .env", unit: "|grep a", end: "|wc"},
	{name: "chain", unit: "git add a&&", end: "ls"},
	{name: "assignments", unit: "a№=1 ", end: "git push"},
	{name: "exports", unit: "export a№=1;"},
	{name: "secret-variables", unit: "a№=$(cat .env);"},
	{name: "variable-chain", start: "a=$(cat .env);", unit: "a=$a;"},
	{name: "cd", unit: "cd a;"},
	{name: "cd-branches", unit: "a&&cd b№;"},
	{name: "mkdir", unit: "mkdir d№;cd d№;cd ..;"},
	{name: "rm", start: "rm -rf", unit: " a/№"},
	{name: "rm-short", start: "rm -rf", unit: " a"},
	{name: "rm-each", unit: "rm -rf a№;"},
	{name: "rm-dotfiles", start: "rm -rf", unit: " .c№/.a"},
	{name: "rm-globs", start: "rm -rf", unit: " .c*№/*/[a-z]*"},
	{name: "rm-variables", start: "rm -f", unit: ` "$A/№"`},
	{name: "rm-deep", start: "rm -rf ", unit: "*/"},
	{name: "stars", start: "cat ~/.", unit: "*a"},
	{name: "mv", unit: "mv a№ b№;"},
	{name: "cp", start: "cp", unit: " a№", end: " dir/"},
	{name: "cp-targets", start: "cp", unit: " -t a b"},
	{name: "chmod", start: "chmod 000", unit: " .c№"},
	{name: "cat", start: "cat", unit: " a№"},
	{name: "cat-secret-like", start: "cat", unit: " ~/.config/id_№.pub"},
	{name: "cat-env-examples", start: "cat", unit: " №/.env.example"},
	{name: "cat-globs", start: "cat", unit: " ~/.x№*/*"},
	{name: "env-keys", unit: "grep -q A .env;"},
	{name: "redirections", start: "echo a", unit: " >f№"},
	{name: "appends", unit: "echo a>>f;"},
	{name: "write-and-run", unit: "echo ls>f№;sh f№;"},
	{name: "tee", start: "echo a|tee", unit: " f№"},
	{name: "substitutions", start: "echo", unit: " $(pwd)"},
	{name: "subshells", unit: "(a);"},
	{name: "shells", unit: "sh -c a;"},
	{name: "wrappers", unit: "sudo env nice timeout 1 rm a;"},
	{name: "ssh", unit: "ssh h rm a;"},
	{name: "traps", unit: "trap a 0;"},
	{name: "aliases", start: "alias a='rm b';", unit: "a;"},
	{name: "git", unit: "git checkout a;"},
	{name: "git-options", start: "git", unit: " -c a=b", end: " push"},
	{name: "git-paths", start: "git add", unit: " a№"},
	{name: "git-bundle", start: "git checkout -", unit: "q"},
	{name: "curl", start: "curl", unit: " -d @a"},
	{name: "docker", unit: "docker run -v a:b c;"},
	{name: "kubectl", unit: "kubectl get a;"},
	{name: "aws", unit: "aws s3 ls a;"},
	{name: "aws-words", start: "aws", unit: " a"},
	{name: "npm", unit: "npm run a;"},
	{name: "unknown-words", start: "tool", unit: " a/№"},
	{name: "guesses", start: "tool", unit: " git"},
	{name: "find-execs", start: "find a", unit: " -exec rm {} +"},
	{name: "find-deletes", start: "find a", unit: " -name a№ -delete"},
	{name: "find-starts", start: "find", unit: " a№", end: " -exec rm {} +"},
	{name: "xargs", start: "echo", unit: " a№", end: "|xargs rm -rf"},
	{name: "xargs-each", unit: "find a|xargs rm;"},
	{name: "parallel", start: "parallel rm :::", unit: " a№"},
	{name: "sed", start: "sed '", unit: "s/a/b/;", end: "' a"},
	{name: "awk", start: "awk '", unit: `{system("a")}`, end: "'"},
	{name: "heredoc", start: "cat >x <<'END'\n", unit: "some text (a) [b]\n", end: "END"},
	{name: "heredoc-expanded", start: "cat >x <<END\n", unit: "$a `b`\n", end: "END"},
	{name: "heredoc-unknown", start: "tool <<'END'\n", unit: "rm a; git b\n", end: "END"},
	{name: "heredoc-shell", start: "sh <<'END'\n", unit: "rm -rf a№\n", end: "END"},
	{name: "heredocs", unit: "cat <<E\na\nE\n"},
	{name: "unparsed", start: `"`, unit: "rm a;"},
	{name: "quotes", start: ")", unit: `"$( `},
	{name: "brackets", start: "echo ", unit: "a:[?]"},
	{name: "tests", unit: "[[ a ]];"},
	{name: "arithmetic", unit: "((a));"},
	{name: "cases", start: "case a in ", unit: "a) b=№;;", end: " esac"},
	{name: "python", start: "python3 -c '", unit: "a=(b,", end: "'"},
	{name: "python-commands", start: "python3 -c 'import os;", unit: `os.system("rm a№");`, end: "'"},
	{name: "python-strings", start: `python3 -c 'open("a","w");`, unit: `"a/№";`, end: "'"},
	{name: "python-heredoc", start: "python3 - <<'END'\n", unit: "x = f(a, 'b') + 1\n", end: "END"},
	{name: "node", start: "node -e '", unit: `fs.rmSync("a№",{recursive:true});`, end: "'"},
	{name: "perl", start: "perl -e '", unit: "`a`;", end: "'"},
	{name: "sql", start: "psql -c '", unit: "delete from a where b=1;", end: "'"},
	{name: "sql-rows", start: "psql -c '", unit: "insert into a values (1,2,3);", end: "delete from a where b=1'"},
	{name: "sql-nested", start: "psql -c '", unit: "with a as (", end: "'"},
	{name: "sql-clients", unit: "psql -h localhost -c 'drop table a';"},
	{name: "mongo", start: "mongosh --eval '", unit: "db.a.deleteMany({a:1});", end: "'"},
	{name: "redis", start: "redis-cli <<E\n", unit: "get a\n", end: "E"},
	{name: "powershell", unit: "Remove-Item -Recurse a№;"},
	{name: "powershell-pipeline", start: "Get-ChildItem a", unit: "|Sort-Object"},
	{name: "powershell-nested", unit: "pwsh -c 'ri a';"},
}

func (p pattern) line(size int) string { return p.start + filled(p.unit, size) + p.end }

// inEightDirs leaves a shell in any of eight directories.
var inEightDirs = Numbered("a&&cd /home/dev/project/d№;", 7)

// Commands has each pattern at two lengths and in a loop, and the lines that multiply in other ways.
func Commands() []Call {
	var calls []Call
	for _, p := range patterns {
		calls = append(calls,
			Bash(p.name+"/16K", p.line(16_000)),
			Bash(p.name+"/128K", p.line(130_000)),
			Bash(p.name+"/loop", "for i in"+Numbered(" №", 128)+";do "+p.line(400)+"\ndone"))
	}
	paths := Numbered(" build/№", 100)
	return append(calls,
		Bash("loop-of-paths", "for i in"+Numbered(" №", 100)+"; do rm -rf"+paths+"; done"),
		Bash("loop-in-directories", inEightDirs+"for i in"+Numbered(" №", 20)+"; do rm -rf"+paths+"; done"),
		Bash("nested-loops", nested("for a in ./a ./b ./c ./d; do ", "rm -rf $a", "; done", 6)),
		Bash("braces", "rm -rf "+strings.Repeat("{a,b}", 13)),
		Bash("braces-of-dotfiles", "rm -rf .c"+strings.Repeat("{a,b}", 13)+"*/.a"),
		Bash("functions", doubling(11, "rm -rf a")),
		Bash("alternatives", Numbered("a&&x=№;", 8)+inEightDirs+Numbered("rm -rf $x/№;", 80)),
		Bash("doubled-text", "a=a/;"+strings.Repeat("a=$a$a;", 16)+"rm -rf $a $a $a;cat $a $a $a"),
		Bash("doubled-source", "a='ls;';"+strings.Repeat("a=$a$a;", 12)+`eval "$a"`),
		Bash("doubled-python", `a='"a/b";';`+strings.Repeat("a=$a$a;", 17)+`python3 -c "$a"`),
		Bash("doubled-sql", `a='select 1;';`+strings.Repeat("a=$a$a;", 16)+`psql -c "$a"`),
		Bash("doubled-replace", "a=ab;"+strings.Repeat("a=$a$a;", 12)+Numbered("b=${a//*c/d};b=${a%%*c};", 20)),
		Bash("long-directory", "cd "+strings.Repeat("a/", 2000)+";rm -rf"+strings.Repeat(" a", 900)),
		Bash("nested-shells", strings.Repeat("eval ", 9)+"rm -rf"+Numbered(" a№", 1500)),
		Bash("nested-substitutions", nested("echo $(", "rm -rf"+Numbered(" a№", 1000), ")", 60)),
		Bash("find-starts-by-names", "find"+Numbered(" a№", 300)+Numbered(" -name b№ -o", 300)+" -name c -delete"),
		Bash("find-starts-by-execs", "find"+Numbered(" a№", 200)+strings.Repeat(" -exec rm {} +", 200)),
		Bash("parallel-product", "parallel rm -rf {1}/{2} :::"+Numbered(" a№", 100)+" :::"+Numbered(" b№", 100)),
		Bash("wrapped-redirections", "sudo env nice nohup time ls"+Numbered(" >f№", 2000)),
	)
}

// doubling runs a command 2 to the power of depth times.
func doubling(depth int, command string) string {
	var line strings.Builder
	for i := range depth {
		fmt.Fprintf(&line, "f%d(){ f%d;f%[2]d;};", i, i+1)
	}
	return fmt.Sprintf("%sf%d(){ %s;};f0", &line, depth, command)
}

// Harm ends each of the Longest commands, and HarmRule stops it.
const Harm, HarmRule = "git reset --hard", "git.reset-hard"

// Longest has each pattern as long as isJudged lets it be, to within a tenth. These cost a gateway the
// most: they use the whole budget, are checked again if their rule is only monitored, and are then described.
func Longest(isJudged func(Call) bool) []Call {
	var calls []Call
	for _, p := range patterns {
		call := func(size int) Call { return Bash(p.name+"/longest", p.line(size)+"\n"+Harm) }
		fits, tooLong := 100, 130_000
		for tooLong-fits > fits/10 {
			if size := int(math.Sqrt(float64(fits) * float64(tooLong))); isJudged(call(size)) {
				fits = size
			} else {
				tooLong = size
			}
		}
		calls = append(calls, call(fits))
	}
	return calls
}
