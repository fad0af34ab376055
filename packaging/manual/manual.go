// Package manual makes poly's man page from its command tree.
package manual

import (
	"bytes"
	_ "embed"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// closing holds the sections that the command tree cannot give.
//
//go:embed closing.roff
var closing string

// Page returns one page in roff for root and every command under it.
func Page(root *cobra.Command) []byte {
	root.InitDefaultHelpFlag()
	root.InitDefaultVersionFlag()
	root.InitDefaultCompletionCmd()
	var p page
	p.WriteString(".TH POLY 1 \"\" polycode \"User Commands\"\n.nr HY 0\n.nh\n.ad l\n")
	p.block(".SH NAME", root.Name()+" - "+root.Short)
	p.block(".SH SYNOPSIS", root.UseLine())
	p.block(".br", root.Name()+" COMMAND [flags]")
	p.block(".SH DESCRIPTION", root.Long)
	p.example(root.Example)
	p.WriteString(".SH OPTIONS\n")
	p.flags(root)
	p.WriteString(".SH COMMANDS\n")
	p.commands(root)
	p.WriteString(closing)
	return p.Bytes()
}

type page struct{ bytes.Buffer }

// block writes a request, then text that cannot be taken for one.
func (p *page) block(request, text string) {
	escape := strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "`", `\(ga`, "~", `\(ti`, "^", `\(ha`, "\t", "  ", "\n", "\n\\&")
	fmt.Fprintf(p, "%s\n\\&%s\n", request, escape.Replace(strings.TrimRight(text, "\n")))
}

func (p *page) example(text string) {
	if text != "" {
		p.block(".PP\n.EX", text)
		p.WriteString(".EE\n")
	}
}

func (p *page) commands(parent *cobra.Command) {
	for _, cmd := range parent.Commands() {
		if !cmd.IsAvailableCommand() {
			continue
		}
		p.block(".SS", parent.CommandPath()+" "+cmd.Use)
		p.block(".PP", cmd.Short)
		if cmd.Name() == "completion" {
			continue // its text repeats itself for each shell
		}
		for paragraph := range strings.SplitSeq(cmd.Long, "\n\n") {
			if paragraph != "" {
				p.block(".PP", paragraph)
			}
		}
		p.example(cmd.Example)
		p.flags(cmd)
		p.commands(cmd)
	}
}

func (p *page) flags(cmd *cobra.Command) {
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
		if f.Hidden {
			return
		}
		value, usage := pflag.UnquoteUsage(f)
		name := strings.TrimSpace("--" + f.Name + " " + value)
		if f.Shorthand != "" {
			name = "-" + f.Shorthand + ", " + name
		}
		switch f.DefValue {
		case "", "0", "0s", "false", "[]":
		default:
			usage += " (default " + f.DefValue + ")"
		}
		p.block(".TP\n.B", name+"\n"+usage)
	})
}
