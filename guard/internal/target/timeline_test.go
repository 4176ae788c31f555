package target

import (
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/program"
)

// project knows each of its files equally well.
type project facts.Knowledge

func (project) List(string) []string { return nil }

func (p project) Read(path string) facts.File {
	text := map[string]string{
		"/home/dev/.kube/config": "current-context: kind-dev\n",
		"/home/dev/shop/.env":    "DATABASE_URL=postgres://localhost/shop_test\n",
	}[path]
	if text == "" {
		return facts.File{Path: path, Knowledge: facts.Missing}
	}
	return facts.File{Path: path, Text: text, Knowledge: facts.Knowledge(p)}
}

func command(line string) *facts.Command {
	words := strings.Fields(line)
	c := &facts.Command{Called: words[0], Name: facts.Lit(words[0]), Dir: "/home/dev/shop", Raw: line}
	for _, word := range words[1:] {
		c.Args = append(c.Args, facts.Lit(word))
	}
	program.Describe(c)
	return c
}

func TestOnlyWhatTheDiskStillShowsIsThrowaway(t *testing.T) {
	resolver := paths.New(paths.Config{Workspace: "/home/dev/shop", Home: "/home/dev"})
	for _, test := range []struct {
		knowledge     facts.Knowledge
		pending, line string
		want          Class
	}{
		{facts.OnDisk, "ls", "kubectl delete ns shop", Throwaway},
		{facts.OnDisk, "ls", "prisma migrate reset", Throwaway},
		{facts.Shown, "ls", "kubectl delete ns shop", Unknown},
		{facts.Shown, "ls", "prisma migrate reset", Unknown},
		{facts.Partial, "ls", "prisma migrate reset", Unknown},
		{facts.OnDisk, "kubectx staging", "kubectl delete ns shop", Unknown},
		{facts.OnDisk, "kubectl config use-context prod", "kubectl delete ns shop", Production},
		{facts.OnDisk, "cp other .env", "prisma migrate reset", Unknown},
		{facts.OnDisk, "source vars.sh", "dropdb shop_test", Unknown},
	} {
		c := command(test.line)
		f := NewFinder(Config{
			Call: &facts.Call{Commands: []*facts.Command{c}}, Pending: []*facts.Command{command(test.pending)},
			Paths: &resolver, Files: project(test.knowledge), Getenv: func(string) string { return "" },
		})
		if got := f.Of(c, nil); got != test.want {
			t.Errorf("%+v: got %d", test, got)
		}
	}
}
