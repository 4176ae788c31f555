package release

import (
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

// An archive is a part of the repository, so a link that works in one works in both.
func TestManualLinks(t *testing.T) {
	archive := fstest.MapFS{}
	for _, f := range must(readTrees(os.DirFS("../.."), shipped...)) {
		archive[f.name] = &fstest.MapFile{Data: f.data}
	}
	for _, link := range brokenLinks(archive) {
		t.Errorf("%s leads nowhere in a release archive: correct it, or add its file to shipped", link)
	}
}

func TestBrokenLinksAreFound(t *testing.T) {
	got := brokenLinks(fstest.MapFS{
		"README.md": {Data: []byte("# Top\n[a](docs/a.md#a-machines-run---x) [b](docs/a.md#again-1) [c](#top) [d](docs/)\n" +
			"[e](https://example.com/x.md) `[f](code.md)` [g](docs/a.md#top) ![h](gone.png)\n\n" +
			"| A |\n|---|\n| [i](gone.md) |\n")},
		"docs/a.md": {Data: []byte("## A machine's `run --x`\n## Again\n## Again\n[j](../README.md) [k](#again-2)\n")},
	})
	want := []string{"README.md: docs/a.md#top", "README.md: gone.md", "README.md: gone.png", "docs/a.md: #again-2"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

// brokenLinks lists the relative links that name a missing file or heading, each as "PAGE: LINK".
func brokenLinks(files fstest.MapFS) []string {
	pages := map[string]page{}
	for name, f := range files {
		if path.Ext(name) == ".md" {
			pages[name] = readPage(f.Data)
		}
	}
	var broken []string
	for name, from := range pages {
		for _, link := range from.links {
			address := must(url.Parse(link))
			if address.IsAbs() {
				continue
			}
			target := name
			if address.Path != "" {
				target = path.Join(path.Dir(name), address.Path)
			}
			_, err := fs.Stat(files, target)
			if err != nil || address.Fragment != "" && !pages[target].anchors[address.Fragment] {
				broken = append(broken, name+": "+link)
			}
		}
	}
	slices.Sort(broken)
	return broken
}

type page struct {
	links   []string
	anchors map[string]bool
}

func readPage(source []byte) page {
	p := page{anchors: map[string]bool{}}
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	visit(document, func(node ast.Node) {
		switch node := node.(type) {
		case *ast.Link:
			p.links = append(p.links, string(node.Destination))
		case *ast.Image:
			p.links = append(p.links, string(node.Destination))
		case *ast.Heading:
			first := anchorOf(node, source)
			anchor := first
			for n := 1; p.anchors[anchor]; n++ {
				anchor = fmt.Sprintf("%s-%d", first, n)
			}
			p.anchors[anchor] = true
		}
	})
	return p
}

// anchorOf names a heading as GitHub does, which is not how goldmark does.
func anchorOf(heading *ast.Heading, source []byte) string {
	var title []byte
	visit(heading, func(node ast.Node) {
		if words, ok := node.(*ast.Text); ok {
			title = append(title, words.Value(source)...)
		}
	})
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r):
			return unicode.ToLower(r)
		default:
			return -1
		}
	}, string(title))
}

func visit(node ast.Node, do func(ast.Node)) {
	do(node)
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		visit(child, do)
	}
}
