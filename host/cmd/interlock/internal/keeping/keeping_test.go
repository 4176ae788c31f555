//go:build unix

package keeping

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/disk"
	"github.com/interlock-dev/interlock/internal/policyfiles"
	"github.com/interlock-dev/interlock/plugin/native"
)

// scene is a scratch home with a project in it. The calls under test are never run.
type scene struct {
	*testing.T
	place policyfiles.Place
}

const start = `
put() { mkdir -p "$(dirname "$1")"; echo "text of $1" >> "$1"; }
fill() { mkdir -p "$(dirname "$1")"; dd if=/dev/zero of="$1" bs=1048576 seek="$2" count=0 2> /dev/null; }
commit() { git add -A; git -c user.name=Test -c user.email=test@example.com commit -qm work; }
mkdir project; cd project; git init -q --template=
put clean.txt; put src/clean.go; printf '%s\n' .env dist/ data/ node_modules/ '*.log' > .gitignore; commit
`

func newScene(t *testing.T, setup string) scene {
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for name, value := range map[string]string{"HOME": home, "INTERLOCK_HOME": "", "GIT_CONFIG_NOSYSTEM": "1"} {
		t.Setenv(name, value)
	}
	cmd := exec.Command("sh", "-ec", start+setup)
	cmd.Dir = home
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", setup, err, output)
	}
	return scene{T: t, place: policyfiles.Place{Home: home, Project: home + "/project"}}
}

// keep takes a shell line, or a tool's name and its input. It names the files of the copy, with "?" after a precaution.
func (s scene) keep(line string) (names string, kept native.Kept) {
	call := guard.ShellCall(line)
	if tool, input, _ := strings.Cut(line, " "); strings.HasPrefix(input, `{"`) {
		call = guard.Call{Tool: tool, Input: []byte(input)}
	}
	env := s.place.Environment(s.place.Project, disk.OS{})
	env.KeepsCopies = true
	kept = Keeper{Place: s.place}.Keep(native.Call{Workspace: env.Workspace, Decision: guard.Check(call, env, s.place.Load())})
	var files []string
	if c, _ := Store(s.place).ByID(kept.ID); c != nil {
		for _, f := range c.Files {
			name, _ := filepath.Rel(s.place.Project, string(f.Path))
			if f.Precaution {
				name += "?"
			}
			if !f.Mode.IsDir() {
				files = append(files, name)
			}
		}
	}
	slices.Sort(files)
	return strings.Join(files, " "), kept
}

func TestWhatIsKept(t *testing.T) {
	s := newScene(t, `put src/edited.go; put hidden.txt; commit; put src/edited.go; put notes/a.md; put notes/.b.md
		git update-index --assume-unchanged hidden.txt; put .env; put run.log; put dist/app.js; put node_modules/x/i.js
		put ../docs/a.md; put ../docs/b.txt; put ../template/notes/a.md; ln -s ../docs/a.md link; ln -s ../docs linked
		mkfifo pipe`)
	const unsaved = ".env? hidden.txt? link? linked? notes/.b.md? notes/a.md? src/edited.go?"
	for line, want := range map[string]string{
		"cat clean.txt | grep -c x; git status; ls -laZ; ps aux": "",
		`Read {"file_path":"clean.txt"}`:                         "",
		`TodoWrite {"todos":[]}`:                                 "",
		`mcp__github__list_issues {"repo":"shop"}`:               "",
		"echo x >> notes/a.md; echo x > new.txt 2> /dev/null":    "",
		"rm -rf node_modules; rm notes; echo x > pipe":           "",
		"cp -n clean.txt notes/a.md":                             "",
		"git stash -u":                                           "",
		"rm -rf src":                                             "src/clean.go src/edited.go",
		"rm -rf dist":                                            "dist/app.js",
		"rm notes/* ~/docs/[!a].*":                               "../docs/b.txt notes/a.md",
		"cd notes && rm .b.{md,txt}":                             "notes/.b.md",
		"rm -r link linked":                                      "link linked",
		"rm -r linked/":                                          "../docs/a.md ../docs/b.txt",
		"echo x > link":                                          "../docs/a.md link",
		"sed -i s/a/b/ clean.txt":                                "clean.txt",
		"cp ~/docs/* notes":                                      "notes/a.md",
		"cp -r ~/template/. .":                                   "notes/a.md",
		"mv clean.txt notes/a.md":                                "clean.txt? notes/a.md",
		"find . -name '*.MD' -delete":                            "notes/.b.md notes/a.md",
		`Write {"file_path":"~/docs/b.txt","content":"x"}`:       "../docs/b.txt",
		`Edit {"file_path":"node_modules/x/i.js"}`:               "node_modules/x/i.js",
		"npm test":                        unsaved,
		"./scaffold":                      unsaved,
		`mcp__ide__reformat {"all":true}`: unsaved,
		`rm "$(cat list)"`:                unsaved,
		"convert in.png ~/docs/b.txt":     "../docs/b.txt? " + unsaved,
		"tar -xf a.tar -C ~/docs":         "../docs/a.md? ../docs/b.txt? " + unsaved,
		`cd ~/docs && ls | while read f; do rm "$f"; done`: "../docs/a.md? ../docs/b.txt? " + unsaved,
		"git reset --hard": strings.Replace(unsaved, "edited.go?", "edited.go", 1),
	} {
		if got, kept := s.keep(line); got != want || kept.NotKept != "" || kept.Refusal != nil {
			t.Errorf("%s:\n got %s (%+v)\nwant %s", line, got, kept, want)
		}
	}
}

func TestBracketsPickTheFilesThatAShellPicks(t *testing.T) {
	s := newScene(t, "put data/1.csv; put data/a.csv; put data/B.txt; put data/-.txt; put data/].txt; put Évian")
	for line, want := range map[string]string{
		"rm data/[[:digit:]]*":                        "data/1.csv",
		"rm data/[![:alpha:]].csv":                    "data/1.csv",
		"rm data/[a[:digit:]].csv":                    "data/1.csv data/a.csv",
		"rm [[:upper:]]v*":                            "Évian",
		"rm data/[]a].*":                              "data/].txt data/a.csv",
		"rm data/[a-].*":                              "data/-.txt data/a.csv",
		"rm data/[[=a=]].csv":                         "data/a.csv",
		"rm dat[[:lower:]]/[[:upper:]]*":              "data/B.txt",
		"find data -name '[[:upper:]].txt' -delete":   "data/B.txt",
		"find data -name '[![:lower:]].txt' -delete":  "data/-.txt data/B.txt data/].txt",
		"find data -iname '[A[:digit:]].CSV' -delete": "data/1.csv data/a.csv",
	} {
		if got, _ := s.keep(line); got != want {
			t.Errorf("%s: kept %q, want %q", line, got, want)
		}
	}
}

func TestOtherKindsOfWorkspace(t *testing.T) {
	for setup, want := range map[string]string{
		"rm -rf .git; put node_modules/x; put dist/app.js; put bin/deploy":                                            ".gitignore? bin/deploy? clean.txt? src/clean.go?",
		"git clone -q . ../lib; git -c protocol.file.allow=always submodule add -q ../lib; commit; put lib/clean.txt": "lib/clean.txt?",
		"git clone -q . ../app; rm -rf .git .gitignore src clean.txt; mv ../app .; put app/new.txt":                   "app/new.txt?",
	} {
		if got, _ := newScene(t, setup).keep("make"); got != want {
			t.Errorf("after %s: got %s, want %s", setup, got, want)
		}
	}
}

func TestAnEditAmongDependenciesIsKept(t *testing.T) {
	s := newScene(t, "put src/site-packages/a.py; put src/site-packages/b.py; commit; put src/site-packages/a.py")
	if got, _ := s.keep("rm -r src"); got != "src/clean.go src/site-packages/a.py" {
		t.Errorf("kept %s", got)
	}
}

func TestWhatIsTooLarge(t *testing.T) {
	s := newScene(t, `mkdir ../.interlock; echo '{"undo":{"max_megabytes":16}}' > ../.interlock/policy.json
		fill assets/tracked.bin 5; commit; put assets/new.txt; fill data/big.db 5; put data/small.txt; fill dist/app.js 5
		fill videos/a.mp4 10240; git clone -q . ../pushed; git clone -q . ../unpushed; cd ../unpushed; fill own.bin 1; commit`)
	for _, c := range []struct{ line, files, refusal, notKept string }{
		{line: "rm -rf assets dist", files: "assets/new.txt"},
		{line: "rm -rf ../pushed"},
		{line: "rm -rf videos", refusal: "undo.too-large", notKept: "videos takes the copy past 10000 files or 4 MiB"},
		{line: ": > data/big.db", refusal: "undo.too-large", notKept: "data/big.db"},
		{line: "find . -name '*.mp4' -delete", refusal: "undo.too-large", notKept: "past"},
		{line: "mv videos old && rm -rf old", refusal: "undo.too-large", notKept: "past"},
		{line: "find videos -type f | xargs rm", refusal: "undo.too-large", notKept: "past"},
		{line: "find videos -type f -exec rm {} +", refusal: "undo.too-large", notKept: "past"},
		{line: "go build -o videos/a.mp4 .", files: "assets/new.txt? data/small.txt?", notKept: "too large"},
		{line: "mv videos/a.mp4 b.mp4", notKept: "videos/a.mp4 (too large)"},
		{line: "make", files: "assets/new.txt? data/small.txt?", notKept: "data/big.db (over 4 MiB); videos/a.mp4 (over 16 MiB)"},
	} {
		files, kept := s.keep(c.line)
		refusal := ""
		if kept.Refusal != nil {
			refusal = kept.Refusal.Rule
		}
		if files != c.files || refusal != c.refusal || !strings.Contains(kept.NotKept, c.notKept) {
			t.Errorf("%s: kept %q, refused with %q, left out %q", c.line, files, refusal, kept.NotKept)
		}
	}
	if files, _ := s.keep("rm -rf ../unpushed"); !strings.Contains(files, "../unpushed/.git/HEAD") {
		t.Errorf("the only copy of a commit was not kept: %s", files)
	}
}

func TestALargeDirectoryCrowdsOutNothing(t *testing.T) {
	s := newScene(t, "mkdir crowd; put .env; put notes/a.md")
	for i := range maxInGroup {
		if err := os.WriteFile(fmt.Sprint(s.place.Project, "/crowd/", i), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if files, kept := s.keep("make"); files != ".env? notes/a.md?" || kept.NotKept != "crowd (over 2000 files)" {
		t.Errorf("kept %q, left out %q", files, kept.NotKept)
	}
}

func TestAFailedCopyAsksOnlyAboutALoss(t *testing.T) {
	s := newScene(t, "put ../.interlock/copies; put notes.md; put dist/app.js; put build/deploy.sh")
	for line, asks := range map[string]bool{
		"rm notes.md": true, "rm -r build": true, "rm -r clean.txt dist": false, "make": false,
	} {
		_, kept := s.keep(line)
		if asks != (kept.Refusal != nil) || asks && kept.Refusal.Rule != "undo.copy-failed" || kept.NotKept == "" {
			t.Errorf("%s: %+v", line, kept)
		}
	}
}

func TestThePolicyTurnsItOff(t *testing.T) {
	const off = `mkdir -p .interlock; echo '{"undo":{"enabled":false}}' > .interlock/policy.json`
	for setup, want := range map[string]string{"cd ..; " + off: "", off: "clean.txt"} {
		if got, _ := newScene(t, setup).keep("rm clean.txt"); got != want {
			t.Errorf("after %s: kept %q", setup, got)
		}
	}
}
