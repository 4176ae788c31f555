package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// command is the line that an agent runs.
type command struct {
	program, agent string
	approves       bool
}

const approveFlag = " --approve"

// String quotes by hand. syntax.Quote refuses a path with a no-break or
// full-width space, and it would respell installed commands, whose exact text
// is what Codex and Hermes have approved.
func (c command) String() string {
	program := c.program
	if strings.ContainsFunc(program, needsQuotes) {
		program = "'" + strings.ReplaceAll(program, "'", `'\''`) + "'"
	}
	if c.approves {
		return program + c.arguments() + approveFlag
	}
	return program + c.arguments()
}

func (c command) arguments() string { return " hook " + c.agent }

func needsQuotes(r rune) bool {
	isAlphanumeric := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
	return !isAlphanumeric && !strings.ContainsRune("/._-:+@", r)
}

// programIn recognises this hook in a line, whether or not it approves, and even if it runs another copy of
// Interlock. Other tools have a `hook AGENT` command too.
func (c command) programIn(line string) (string, bool) {
	program, ok := strings.CutSuffix(strings.TrimSuffix(strings.TrimSpace(line), approveFlag), c.arguments())
	if n := len(program); n > 1 && program[0] == program[n-1] && (program[0] == '\'' || program[0] == '"') {
		program = strings.ReplaceAll(program[1:n-1], `'\''`, "'")
	}
	return program, ok && (program == c.program || strings.HasPrefix(filepath.Base(program), "interlock"))
}

func lineApproves(line string) bool { return strings.HasSuffix(strings.TrimSpace(line), approveFlag) }

// Self is the absolute path of this program. Its name on the PATH is preferred,
// since a package manager keeps that link and moves the file on each upgrade.
func Self() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if IsSelf("interlock") {
		self, err = exec.LookPath("interlock")
	}
	return filepath.ToSlash(self), err
}

// IsSelf reports whether running program would run this very file.
func IsSelf(program string) bool {
	self, _ := os.Executable()
	found, _ := exec.LookPath(program)
	selfInfo, selfErr := os.Stat(self)
	foundInfo, foundErr := os.Stat(found)
	return selfErr == nil && foundErr == nil && os.SameFile(selfInfo, foundInfo)
}

// CommandLine is what the user types to install the hook.
func CommandLine(agent string, inProject, approves bool) string {
	line := "interlock install " + agent
	if inProject {
		line = "interlock install --project " + agent
	}
	if approves {
		line += approveFlag
	}
	return line
}
