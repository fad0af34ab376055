package sandbox_test

import (
	"os"
	"strings"
	"testing"

	"polycode/internal/polytest"
)

// These use the machine's real toolchains, so they keep the user's home.
func TestRealBuilds(t *testing.T) {
	home := os.Getenv("HOME")
	for program, c := range map[string]struct {
		files      map[string]string
		line, want string
		again      string // what a second sandbox's run shows of the first
	}{
		"go": {map[string]string{
			// x/sys is in the host's module cache, since poly uses it.
			"go.mod":  "module sample\ngo 1.26.0\n" + linesOf(t, "../../go.mod", "golang.org/x/sys ", "require "),
			"go.sum":  linesOf(t, "../../go.sum", "golang.org/x/sys ", ""),
			"main.go": "package main\nimport _ \"golang.org/x/sys/cpu\"\nfunc main() { println(\"built\") }",
		}, "go vet && echo compiled: $(go build -v 2>&1 | wc -l) && ./sample", "built", "compiled: 0"},
		"npm": {map[string]string{
			"package.json":     `{"scripts": {"test": "node --test"}}`,
			"lib/package.json": `{"name": "lib", "version": "1.0.0"}`, "lib/index.js": "module.exports = 42",
			"a.test.js": `require("node:test")("sum", () => require("assert").equal(require("lib"), 42))`,
		}, "npm pack ./lib && npm install --offline ./lib-1.0.0.tgz && npm test", "pass 1", "pass 1"},
		"python3": {map[string]string{
			"test_a.py": "import unittest\nclass A(unittest.TestCase):\n def test(self): self.assertTrue(1)",
		}, "python3 -m venv --without-pip .env && .env/bin/python -m unittest", "OK", "OK"},
		"cargo": {map[string]string{
			"Cargo.toml": "[package]\nname = \"sample\"\nversion = \"0.1.0\"\nedition = \"2021\"",
			"src/lib.rs": "#[test] fn sum() { assert_eq!(1 + 1, 2); }",
		}, "cargo test -v --lib", "1 passed", "Fresh sample"},
		"javac": {map[string]string{
			"A.java": `class A { public static void main(String[] a) throws Exception {
				System.out.println("host " + java.net.InetAddress.getLocalHost().isLoopbackAddress() + " " + System.getProperty("user.home")); } }`,
		}, "javac A.java && java A", "host true " + home, "host true"},
	} {
		t.Run(program, func(t *testing.T) {
			polytest.NeedProgram(t, program)
			f := newNative(t, c.files)
			t.Setenv("HOME", home)
			f.policy.CacheDir = f.Home + "/cache"
			if program == "go" { // the standard library takes long to compile
				f.policy.Read = []string{"~/.cache/go-build"}
			}
			f.works(c.line, c.want)
			f.reopen()
			f.works(c.line, c.again)
		})
	}
}

// linesOf returns a file's lines that begin with start, each after prefix.
func linesOf(t *testing.T, file, start, prefix string) (lines string) {
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		if strings.HasPrefix(strings.TrimSpace(line), start) {
			lines += prefix + line
		}
	}
	return lines
}
