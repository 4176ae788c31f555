// Package apitest checks what the public packages offer to library users.
package apitest

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// These packages also export functions for Interlock's own use, which cannot be
// withdrawn. Each must be marked as deprecated, so that tools warn a user off it.
func TestOnlyFunctionsForUsersAreOffered(t *testing.T) {
	for dir, want := range map[string][]string{
		"guard/policy": {
			"HasMachinePolicy", "ListedRulebooks", "Mode", "Names", "ParseRulebook", "ParseRulebookSource", "Problems",
			"Relaxations", "Report", "RetentionDays", "RunTests", "Safety", "State", "String", "Undo", "Without",
		},
		"plugin/config": {"HasPolicy", "MarshalText", "Parse", "Sources", "UnmarshalJSON", "UnmarshalText", "WithProfile"},
	} {
		if got := offered(t, filepath.Join("..", "..", dir)); !slices.Equal(got, want) {
			t.Errorf("%s offers %v, want %v", dir, got, want)
		}
	}
}

// offered lists the exported functions and methods of a package that are not deprecated.
func offered(t *testing.T, dir string) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		for _, declaration := range file.Decls {
			function, ok := declaration.(*ast.FuncDecl)
			if ok && function.Name.IsExported() && !strings.Contains(function.Doc.Text(), "\n\nDeprecated: ") {
				names = append(names, function.Name.Name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
