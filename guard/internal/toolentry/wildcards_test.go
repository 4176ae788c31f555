package toolentry_test

import (
	"testing"

	"github.com/interlock-dev/interlock/guard/internal/guardtest"
)

func TestWildcardInAListedWordStaysInIt(t *testing.T) {
	tools := commands("clear", "git push origin feat/*", "acme run check* * -n dev", "tools/* *")
	expectAll(t, tools, guardtest.Env(), map[string]string{
		"cleared": `git push origin feat/a/b
			acme run check:all a -n b -n dev
			tools/gen
			tools/gen a b`,
		"open": `git push origin feat/a main
			git push origin feat/a:main
			git push origin feat/a --no-verify
			tools/gen a/.. b`,
	})
}

func TestWildcardInAnExceptionStaysInItsWord(t *testing.T) {
	tools := commands("allow", "rm -rf /srv/build/*", "rm -rf /srv/cache/* -v", "git push --force origin feat/*")
	expectAll(t, tools, guardtest.Env(), map[string]string{
		"open": `rm -rf /srv/build/a
			rm -rf /srv/build/"a b"
			rm -rf /srv/build/*
			git push --force origin feat/a`,
		"rm.recursive-force-outside-cwd": `rm -rf /srv/build/a /srv/data
			rm -rf /srv/build/it\'s /srv/data
			rm -rf /srv/build/.""./data
			rm -rf /srv/build/.\./data
			rm -rf /srv/build/{..,a}/data
			rm -rf /srv/cache/a/.. -v`,
		"git.push-force": `git push --force origin feat/a main
			git push --force origin feat/a:main`,
	})
}
