package clearing_test

import (
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/guard/internal/guardtest"
)

func TestVariableOfCmdStaysOpen(t *testing.T) {
	env := guardtest.Env()
	env.Home, env.Workspace, env.Dirs = `C:\Users\dev`, `C:\Users\dev\shop`, nil
	expectAll(t, "cleared", env, `shell_command {"command":"git log \"--format=%h%n%s\""}`)
	expectAll(t, "open", env, `shell_command {"command":"echo \"%DEPLOY_KEY%\""}`,
		`shell_command {"command":"echo '%deploy_key:~0,9%'"}`)
}

func TestSearchDoesNotLookFarBackInAPipeline(t *testing.T) {
	expectAll(t, "open", guardtest.Env(), "PS> Get-ChildItem"+strings.Repeat(" | Sort-Object", 20)+" | Select-String a")
}

func TestRuleForAnAliasCoversItsCmdlet(t *testing.T) {
	env := guardtest.Env()
	env.Clearing.Reserved = []string{"PowerShell(gc *)"}
	expectAll(t, "open", env, "PS> gc a", "PS> Get-Content a", "PS> cat a")
	expectAll(t, "cleared", env, "PS> Get-ChildItem")
}
