package main

import (
	"fmt"
	"strings"
	"time"
)

// table starts a Markdown table.
func table(headings ...string) {
	fmt.Println()
	row(headings...)
	fmt.Println("|---|" + strings.Repeat("--:|", len(headings)-1))
}

func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

func ms(d time.Duration) string { return fmt.Sprintf("%.2f", d.Seconds()*1000) }

func micros(d time.Duration) string { return fmt.Sprintf("%.1f", d.Seconds()*1e6) }

// chart draws what each proxy adds to the bare upstream at the median.
func chart(s samples, bare *target, rows []*target) []byte {
	const left, width, top, step = 180, 440, 48, 32
	added := func(t *target) time.Duration { return max(0, s.at(t, 50)-s.at(bare, 50)) }
	longest := time.Nanosecond
	for _, t := range rows {
		longest = max(longest, added(t))
	}
	svg := fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="720" height="%d" `+
		`font-family="sans-serif" font-size="14">`+"\n"+
		`<rect width="100%%" height="100%%" fill="white"/>`+"\n"+
		`<text x="16" y="28" font-weight="bold">Time added to a 130 KB request with one tool call (median; `+
		`shorter is better)</text>`+"\n", top+step*len(rows)+8)
	for i, t := range rows {
		colour := "#9aa4b2"
		if t.guarded {
			colour = "#1f6feb"
		}
		y, length := top+step*i, max(1, int(width*added(t)/longest))
		svg = fmt.Appendf(svg, `<text x="%d" y="%d" text-anchor="end">%s</text><rect x="%d" y="%d" width="%d" `+
			`height="20" fill="%s"/><text x="%d" y="%[2]d">%[9]s ms</text>`+"\n",
			left-10, y+15, t.name, left, y, length, colour, left+length+8, ms(added(t)))
	}
	return append(svg, "</svg>\n"...)
}
