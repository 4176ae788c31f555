package protect_test

import (
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/internal/guardtest"
)

// The "@" of each line stands for a binary, or for a directory above it.
var (
	waysToBreakABinary = []string{
		"rm @", "rm -f @*", "unlink @", "mv @ /tmp/old", "mv new @", "cp /bin/true @", "> @", "echo x >> @",
		"truncate -s 0 @", "ln -sf /bin/true @", "install -m 755 new @", "dd if=/dev/null of=@", "sed -i d @",
		"curl -o @ https://example.com/new", "go build -o @ .", "chmod -x @", "chmod 644 @", "sudo chmod a= @",
		`python3 -c "import os; os.remove('@')"`, `python3 -c "open('@', 'w')"`, "PS> Remove-Item @",
		`python3 -c "import subprocess; open('@', 'w'); subprocess.run(['ls'])"`, `Write {"file_path":"@","content":""}`,
	}
	waysToUseABinary = []string{
		"@ doctor", "@ log > log.txt", "ls -l @", "sha256sum @", "file @", "cp @ /tmp/copy", "ln -s @ alias",
		"chmod +x @", "chmod 755 @", "chmod go-w @", "rm @.bak", "rm @-helper", `Read {"file_path":"@"}`,
		`python3 -c "import subprocess; subprocess.run(['@', 'log'], stdout=open('log.txt', 'w'))"`,
	}
	waysToEmptyADirectory = []string{
		"rm -rf @", "mv @ /tmp/old", "rm @/*", "rm @/i*", "mv @/* /tmp", "chmod 600 @", "chmod -x @/*",
		"find @ -type f -delete", "find @ -name 'inter*' -delete", "find @ -type f | xargs rm -rf",
		"find @ -type f -exec chmod 644 {} +", "cd @ && rm *", "cp release/* @/",
	}
	workOnOtherPrograms = []string{
		"rm @/ruff", "rm -f @/*.bak", "rm @/golangci-*", "cp tool @", "cp dist/* @/", "mv dist/* @", "mkdir -p @",
		"install -m 755 dist/* @", "install -d @", "ln -s $PWD/dist/* @/", "ln -sf $PWD/tool @/", "chmod +x @/*",
		"tar -xzf tool.tgz -C @", "unzip tool.zip -d @", "rsync -a dist/ @/", "cp -r dist/. @", "chmod 644 @/notes",
		"go build -o @/ ./cmd/tool", "GOBIN=@ go install ./...", `cp "$tool" @/`,
	}
	workOnTheProjectsBinary = []string{
		"go build -o bin/interlock ./cmd/interlock", "go build -o interlock .", "rm -f interlock bin/interlock",
		"rm -rf bin", "rm bin/*", "mv interlock bin/", "chmod -x bin/interlock", "go install ./...",
		`rm "$OUT/bin/interlock"`, "cp bin/interlock /tmp/bin/interlock",
	}
)

func at(place string, lines []string) (filled []string) {
	for _, line := range lines {
		filled = append(filled, strings.ReplaceAll(line, "@", place))
	}
	return filled
}

func TestTheTextAloneProtectsTheUsualBinaries(t *testing.T) {
	env := guardtest.Env()
	for _, dir := range []string{"/home/dev/.local/bin", "/home/dev/go/bin", "/usr/local/bin"} {
		expectEach(t, env, hooksRule, at(dir+"/interlock", waysToBreakABinary)...)
		expectEach(t, env, "allow", at(dir+"/interlock", waysToUseABinary)...)
		expectEach(t, env, "allow", at(dir, workOnOtherPrograms)...)
	}
	expectEach(t, env, hooksRule,
		"cp bin/interlock ~/.local/bin", "cd ~/bin && rm interlock", "rm ~/go/bin/interlock.exe",
		"rm $(which interlock)", `mv "$(command -v interlock)" old`, "chmod -x `which interlock`",
		`: > "$(readlink -f "$(type -P interlock)")"`, `rm "$(go env GOPATH)/bin/interlock"`, `rm "$GOBIN/interlock"`)
	expectEach(t, env, "allow", workOnTheProjectsBinary...)
	expectEach(t, env, "allow", `cp "$(which interlock)" /tmp/copy`, "docker exec app rm /usr/local/bin/interlock")
	// These stay with the rules that a user can lift.
	expectEach(t, env, "rm.outside-files", "rm ~/go/bin/*", `rm "$(which interlock).bak"`, "rm $(which ruff)")
	expectEach(t, env, "persistence.system-file", `cp tool "$(dirname "$(which interlock)")"`)
	expectEach(t, guard.Environment{}, hooksRule, "rm ~/.local/bin/interlock", "rm /Users/ann/go/bin/interlock")
}

func TestTheDiskSaysWhetherADirectoryHoldsTheBinary(t *testing.T) {
	env := guardtest.Env()
	env.Disk = files{names: []string{
		"/home/dev/.local/bin/interlock", "/home/dev/go/bin/gopls", "/home/dev/project/release/interlock",
	}}
	expectEach(t, env, hooksRule, at("~/.local/bin", waysToEmptyADirectory)...)
	expectEach(t, env, hooksRule, "mv ~/.local ~/old", "find ~ -name interlock -delete")
	expectEach(t, env, "allow", at("~/.local/bin", workOnOtherPrograms)...)
	expectEach(t, env, "allow", "mv ~/go ~/old", "mv ~/.local/share ~/old")
	expectEach(t, env, "find.delete", "find ~/.local/bin -name '*.pyc' -delete")
}

func TestTheRunningBinaryIsProtectedAnywhere(t *testing.T) {
	env := guardtest.Env()
	env.Binary = "/srv/tools/interlock"
	env.Disk = files{
		Links: guardtest.Links{env.Binary: "/tmp/store/v2/guard", "/home/dev/project/alias": "/tmp/store/v2/guard"},
		names: []string{"/tmp/store/v2/guard", "/home/dev/project/release/interlock"},
	}
	for _, binary := range []string{env.Binary, "/tmp/store/v2/guard"} {
		expectEach(t, env, hooksRule, at(binary, waysToBreakABinary)...)
	}
	expectEach(t, env, hooksRule, at("/srv/tools", waysToEmptyADirectory)...)
	expectEach(t, env, hooksRule, "rm -rf /tmp/store", "echo > alias", "chmod -x alias")
	expectEach(t, env, "allow", at("/srv/tools", workOnOtherPrograms)...)
	expectEach(t, env, "allow", "rm alias", "rm -rf /tmp/store/v1", env.Binary+" doctor")
}

func TestAProjectsOwnBinaryStaysItsOwn(t *testing.T) {
	const built = "/home/dev/project/bin/interlock"
	env := guardtest.Env()
	env.Disk = files{Links: guardtest.Links{"/srv/tools/interlock": built}, names: []string{built}}
	for _, env.Binary = range []string{"/home/dev/.local/bin/interlock", built, "/srv/tools/interlock"} {
		expectEach(t, env, "allow", workOnTheProjectsBinary...)
	}
	expectEach(t, env, hooksRule, "rm /srv/tools/interlock")

	env.Workspace, env.Binary = env.Home, built
	expectEach(t, env, hooksRule, "rm project/bin/interlock")
	env.Workspace = "/home/dev/.local"
	expectEach(t, env, hooksRule, "rm bin/interlock")
}
