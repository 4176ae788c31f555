package rules

import (
	"path"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/target"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// The words in the name of a task or a script.
const (
	seedWords      = "seed seeds seeder"
	migrationWords = seedWords + " migrate migration migrations"
	// databaseVerbs need the word "db" or its like beside them.
	databaseVerbs = "push setup prepare upgrade downgrade deploy sync reset rollback drop init"
	databaseWords = "db database schema prisma drizzle"
	// plainWords may stand beside "migrate" without making it a migration of something else, as "migrate-to-esm" is.
	plainWords = migrationWords + " " + databaseVerbs + " " + databaseWords + ` up down run apply all latest
		and data undo redo fresh force prod production prd live dev local staging test ci`
	lookingWords = `status generate gen create make new list check dry show lint diff plan validate verify info pending
		history build compile studio preview format types typecheck help sql`
)

func namesMigration(name string) bool {
	words := slices.Collect(target.Words(name))
	isPlain := !slices.ContainsFunc(words, func(word string) bool { return !wordlist.Has(plainWords, word) })
	return !wordlist.HasAny(lookingWords, words) && (wordlist.HasAny(seedWords, words) ||
		wordlist.HasAny(migrationWords, words) && isPlain ||
		wordlist.HasAny(databaseWords, words) && wordlist.HasAny(migrationWords+" "+databaseVerbs, words))
}

func namesTests(name string) bool {
	words := slices.Collect(target.Words(name))
	isTest := wordlist.HasAny("test tests spec", words) || strings.Contains(name, "e2e")
	return isTest && !wordlist.HasAny(lookingWords, words)
}

// namesOfWork gives the tasks that a command runs, or the name of its script.
func namesOfWork(c *facts.Command) []string {
	script := func(file string) []string {
		return []string{strings.TrimSuffix(paths.Base(file), path.Ext(file))}
	}
	at := slices.IndexFunc(c.Runs, func(run facts.Run) bool { return run.Kind == facts.RunFile })
	switch {
	case oneOf("make|just|task|mise", c.Program) && c.Has("-n --dry"):
		return nil
	case c.Program == "python" && c.Has("-m") && len(c.Runs) > 0:
		module := c.Runs[0].Words[0].Text
		return []string{module[strings.LastIndexByte(module, '.')+1:]}
	case c.Program == "cargo" && c.StartsWith("run"):
		return facts.Texts(facts.Words(c.Operands[1:]))
	case c.Program == "npm" && c.Subcommand == "test":
		return []string{"test"}
	case len(c.Tasks) > 0 && (at < 0 || !strings.Contains(c.Tasks[0].Text, ".")):
		isSetting := func(task string) bool { return strings.Contains(task, "=") }
		return slices.DeleteFunc(facts.Texts(c.Tasks), isSetting)
	case at >= 0:
		return script(c.Runs[at].Words[0].Text)
	case oneOf("go|deno|mise", c.Program) && c.StartsWith("run task"):
		return script(strings.TrimSuffix(c.Operand(1), "/main.go"))
	case strings.Contains(c.Name.Text, "/") && !oneOf(runners, c.Program) || c.Unaccounted && len(c.Args) == 0:
		return script(c.Name.Text)
	}
	return nil
}

func migratesProductionByName(m *match) bool {
	names := namesOfWork(m.Command)
	at := slices.IndexFunc(names, namesMigration)
	// A script may have subcommands of its own, as in "migrate.sh status". The operands of make are all tasks.
	looks := func(o facts.Operand) bool { return wordlist.Has(lookingWords, o.Text) && m.Program != "make" }
	if at < 0 || slices.ContainsFunc(m.Operands, looks) {
		return false
	}
	reachesProduction := func(c *facts.Command) bool { return m.x.targets().Of(c, nil) == target.Production }
	return target.NamesProduction(names[at]) || anyOperand("prod|production", m.Operands) ||
		slices.ContainsFunc(workers(m), reachesProduction)
}

func testsProductionByName(m *match) bool {
	loadsProduction := func(c *facts.Command) bool { return testsLoadProduction(m.x, c) }
	return slices.ContainsFunc(namesOfWork(m.Command), namesTests) && slices.ContainsFunc(workers(m), loadsProduction)
}

// workers are the commands that do the work of a task or a script. If its body is known, they are the programs
// of the project in it, with the variables that it gives them. A tool in it is judged by its own words.
func workers(m *match) []*facts.Command {
	body := m.x.targets().Inside(m.Command)
	isProgram := func(c *facts.Command) bool {
		interprets := oneOf("python|javascript|ruby|php", string(c.Interprets)) && len(c.Tasks) == 0
		return interprets && !c.Wraps || oneOf("go|cargo|dotnet", c.Program) && c.StartsWith("run")
	}
	if isProgram(m.Command) || !slices.ContainsFunc(body, (*facts.Command).Followed) {
		return []*facts.Command{m.Command}
	}
	return slices.DeleteFunc(slices.Clone(body), func(c *facts.Command) bool { return !isProgram(c) })
}
