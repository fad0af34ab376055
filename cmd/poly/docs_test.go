//go:build unix

package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"polycode/internal/polytest"
)

func readRepoFile(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("../..", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func docPages(t *testing.T) []string {
	t.Helper()
	paths, _ := filepath.Glob("../../docs/*.md")
	for i, path := range paths {
		paths[i] = strings.TrimPrefix(path, "../../")
	}
	return append(paths, "README.md", "CONTRIBUTING.md", "CHANGELOG.md")
}

func firstExample(t *testing.T, page, language string) string {
	t.Helper()
	_, rest, _ := strings.Cut(readRepoFile(t, page), "```"+language+"\n")
	example, _, found := strings.Cut(rest, "```")
	if !found {
		t.Fatalf("%s has no %s example", page, language)
	}
	return example
}

func TestDocsLinksResolve(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^):#]+)[#)]`)
	for _, page := range docPages(t) {
		for _, match := range link.FindAllStringSubmatch(readRepoFile(t, page), -1) {
			if _, err := os.Stat(filepath.Join("../..", filepath.Dir(page), match[1])); err != nil {
				t.Errorf("%s links to %s, which is not there", page, match[1])
			}
		}
		if strings.HasPrefix(page, "docs/") {
			polytest.Contains(t, readRepoFile(t, "README.md"), "("+page+")")
		}
	}
}

func TestDocsNameEveryCommandAndFlag(t *testing.T) {
	var docs string
	for _, page := range docPages(t) {
		docs += readRepoFile(t, page)
	}
	var check func(*cobra.Command)
	check = func(cmd *cobra.Command) {
		cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
			if !strings.Contains(docs, "--"+f.Name) {
				t.Errorf("no page names %s --%s", cmd.CommandPath(), f.Name)
			}
		})
		for _, sub := range cmd.Commands() {
			if !regexp.MustCompile(cmd.CommandPath() + ` \S*` + sub.Name()).MatchString(docs) {
				t.Errorf("no page names %s", sub.CommandPath())
			}
			check(sub)
		}
	}
	check(newRoot())
}

func TestDocsExamples(t *testing.T) {
	p, _ := scripted(t, fileSet{"secrets/key": "", "script.json": firstExample(t, "docs/subagents.md", "json")})
	polytest.Contains(t, p.Succeed("-p", "go", "--model", "script:script.json", "--json").Stdout, `"output":"There is a script."`)
	p.Config(firstExample(t, "docs/config.md", "jsonc"))
	tryCommands(t, p, map[string]bool{"ls": true, "git push": false, "cat secrets/key": false})
	p.Config(firstExample(t, "docs/permissions.md", "jsonc"))
	tryCommands(t, p, map[string]bool{"git diff": true, "ls": false})
}
