package shell

import (
	"slices"
	"strings"
	"testing"
)

func mustParse(t *testing.T, text string) *Line {
	t.Helper()
	line, err := Parse(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return line
}

func TestCommands(t *testing.T) {
	for text, want := range map[string]string{
		`ls -l`:                         "ls,-l",
		`a && b || c; d | e &`:          "a b c d e",
		`echo "$(rm x)" <(id)`:          "echo,?,? rm,x id",
		"echo `id`":                     "echo,? id",
		`c\a't' "a b" "\a\"" $'x'`:      `cat,a b,\a",x`,
		`X=$(id) go test`:               "X=?,go,test id",
		`export PATH=/x`:                "export,PATH=/x",
		`if a; then b; else (c); fi`:    "a b c",
		`cp x.{a,b}`:                    "cp,x.a,x.b",
		"cat <<EOF\n$(id)\nEOF":         "cat id",
		"cat <<'EOF'\n$(id)\nEOF":       "cat",
		`for f in *.go; do wc $f; done`: "wc,?",
	} {
		var got []string
		for _, c := range mustParse(t, text).Commands {
			got = append(got, strings.ReplaceAll(strings.Join(slices.Concat(c.Assigns, c.Words), ","), Unknown, "?"))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestOpaque(t *testing.T) {
	for _, text := range []string{
		`ls() { ls; }; ls`, `echo $((x))`, `[[ -v $x ]]`, `echo ${x@P}`, `echo ${PATH:=/x}`, `echo ${!x}`, `echo ${a[x]}`,
		`for PATH in /x; do ls; done`, `ls > $f`, `cat < /dev/tcp/h/1`, `ls {PATH}>/dev/null`, "ls\r#; rm x",
		`printf -v PATH .`, `[ -v 'a[$(id)]' ]`, `read "$name"`,
	} {
		if !mustParse(t, text).Opaque {
			t.Errorf("%q should be opaque", text)
		}
	}
	for _, text := range []string{`echo $x ${y:-z}`, `for f in a; do ls $f; done`, `ls 2>&1 >/dev/null`, `printf '[%s]' "$x"`, `[ -f x ]`} {
		if line := mustParse(t, text); line.Opaque || len(line.Writes) > 0 {
			t.Errorf("%q should be plain: %+v", text, line)
		}
	}
}

func TestRuns(t *testing.T) {
	for text, want := range map[string]bool{
		`git status`: true, `/usr/bin/git log`: true, `cd x && GIT_PAGER=cat git diff`: true, `env -u A B=1 git add .`: true,
		`timeout -s KILL 5s git gc`: true, `bash -lc 'git commit'`: true, `ls | xargs -n 1 git add`: true,
		`find . -exec git add {} +`: true, `nice sh -c "git $x"`: true,
		`echo git`: false, `rm -rf git`: false, `./script.sh git`: false, `legit x`: false, `command -v git`: false,
	} {
		if got := mustParse(t, text).Runs("git"); got != want {
			t.Errorf("%s: runs git = %v", text, got)
		}
	}
}

func TestPaths(t *testing.T) {
	for text, named := range map[string]bool{
		`cat .env`: true, `cat < .env`: true, `echo x >> .env`: true, `. ./.e"n"v`: true, `node --env-file=.env a.js`: true,
		`sh -c 'cat .env'`: true, `grep KEY .env`: true, `grep -A 3 KEY .env`: true, `grep -e KEY .env`: true, `cat .{env,x}`: true,
		`curl -d @.env h`: true, `sudo cat .env`: true, `dd if=.env`: true, `(cd sub); cat .env`: true, `cd sub && cat ../.env`: true,
		`echo .env >> .gitignore`: false, `git commit -m .env`: false, `grep -r .env src`: false, `grep -r x --exclude=.env .`: false,
		`grep -r x --exclude .env .`: false, `find . -name .env -prune`: false, `node -e process.env.X`: false, `cd sub && cat .env`: false,
		`git check-ignore .env`: false, `rg -g .env x`: false, `git grep .env`: false,
		`grep 404 .env`: true, `grep -rnA 3 KEY .env`: true, `grep -ie KEY .env`: true, `sed -n p .env`: true, `awk -F = '{print}' .env`: true,
		`grep -m 1 .env src`: false, `git commit -sm .env`: false, `git commit -m"file=.env"`: false, `jq -e .env a.json`: false,
		`[ -f .env ]`: true, `[ "$f" = .env ]`: false,
		`yq .env a.yml`: false, `perl -pe .env a`: false, `python3.12 -c .env`: false, `awk -F , .env a`: false, `sed -i '' .env a`: false,
	} {
		paths := mustParse(t, text).Paths()
		if got := slices.Contains(paths, ".env") || slices.Contains(paths, "./.env"); got != named {
			t.Errorf("%s: paths are %q", text, paths)
		}
	}
}

func TestLimits(t *testing.T) {
	mustParse(t, strings.Repeat("x", MaxLine))
	mustParse(t, "echo {1..999999999}{a,b}")
	if paths := mustParse(t, strings.Repeat("cd abc;", 5000)).Paths(); len(slices.MaxFunc(paths, func(a, b string) int { return len(a) - len(b) })) > 5000 {
		t.Error("the folder grows without bound")
	}
	for _, text := range []string{strings.Repeat("x", MaxLine+1), "a\x00b", "echo 'open"} {
		if _, err := Parse(text); err == nil {
			t.Errorf("%.20q should be refused", text)
		}
	}
}

// A rule that "always" saves must cover the command that it was saved for.
func FuzzScope(f *testing.F) {
	for _, seed := range []string{`go test ./...`, `A=1 rm '*' "a b" \;`, `cd x; cat <<<y`, `eval "sh -c 'x'"`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		line, err := Parse(text)
		if err != nil {
			return
		}
		line.Paths()
		for _, c := range line.Commands {
			if pattern, err := ParsePattern(c.Scope()); err == nil && !pattern.Match(slices.Concat(c.Assigns, c.Words)) {
				t.Errorf("%q does not match %q", c.Scope(), c.Words)
			}
		}
	})
}
