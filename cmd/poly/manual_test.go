package main

import (
	"bytes"
	"os/exec"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"polycode/internal/polytest"
	"polycode/packaging/manual"
)

func TestManPageShowsEveryCommandAndFlag(t *testing.T) {
	root := newRoot()
	const markup = `.so \fB 'x' ~/a-b`
	root.AddCommand(&cobra.Command{Use: "odd", Short: markup, Long: "a\n" + markup + "!", Run: func(*cobra.Command, []string) {}})
	groff := exec.Command(polytest.NeedProgram(t, "groff"), "-man", "-Tascii", "-P-cbou", "-ww")
	var warnings bytes.Buffer
	groff.Stdin, groff.Stderr = bytes.NewReader(manual.Page(root)), &warnings
	out, err := groff.Output()
	if err != nil || warnings.Len() > 0 {
		t.Fatalf("groff: %v\n%s", err, &warnings)
	}
	oneLine := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	shows := func(text string) {
		if !strings.Contains(oneLine(string(out)), oneLine(text)) {
			t.Errorf("the page lacks %q", text)
		}
	}
	var check func(*cobra.Command)
	check = func(cmd *cobra.Command) {
		if !cmd.IsAvailableCommand() || cmd.Name() == "completion" {
			return
		}
		for _, text := range []string{cmd.CommandPath(), cmd.Short, cmd.Long, cmd.Example} {
			shows(text)
		}
		cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
			if value, usage := pflag.UnquoteUsage(f); !f.Hidden {
				shows("--" + f.Name + " " + value + " " + usage)
			}
		})
		for _, sub := range cmd.Commands() {
			check(sub)
		}
	}
	check(root)
}
