package gate

import (
	"strings"
	"testing"

	"polycode/internal/shell"
)

func rules(t *testing.T, texts ...string) []Rule {
	t.Helper()
	all := make([]Rule, len(texts))
	for i, text := range texts {
		if err := all[i].UnmarshalText([]byte(text)); err != nil {
			t.Fatal(err)
		}
	}
	return all
}

func command(t *testing.T, text string) Effects {
	t.Helper()
	line, err := shell.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return Effects{Tool: "bash", Command: line, Writes: line.Writes}
}

func edit(path string) Effects { return Effects{Tool: "edit", Class: Mutating, Writes: []string{path}} }

func TestModes(t *testing.T) {
	onHost := command(t, "git push")
	onHost.OnHost = true
	for name, c := range map[string]struct {
		effects    Effects
		unconfined bool
		want       [5]Verdict // in the order of Modes
	}{
		"safe":       {Effects{Tool: "read", Class: Safe}, false, [5]Verdict{Allow, Allow, Allow, Allow, Allow}},
		"mutating":   {edit("a"), false, [5]Verdict{Deny, Ask, Allow, Allow, Allow}},
		"confined":   {command(t, "ls"), false, [5]Verdict{Deny, Ask, Ask, Allow, Allow}},
		"unconfined": {command(t, "ls"), true, [5]Verdict{Deny, Ask, Ask, Ask, Allow}},
		"mcp":        {Effects{Tool: "mcp__a__b"}, false, [5]Verdict{Deny, Ask, Ask, Ask, Allow}},
		"host":       {onHost, false, [5]Verdict{Deny, Ask, Ask, Ask, Ask}},
		"config":     {edit("polycode.config.json"), false, [5]Verdict{Deny, Ask, Ask, Ask, Ask}},
		"mcp config": {command(t, "echo > sub/.MCP.json"), false, [5]Verdict{Deny, Ask, Ask, Ask, Ask}},
	} {
		for i, mode := range Modes {
			if got := Decide(Policy{Mode: mode, Confined: !c.unconfined}, c.effects).Verdict; got != c.want[i] {
				t.Errorf("%s in %s: got %v, want %v", name, mode, got, c.want[i])
			}
		}
	}
	if Decide(Policy{}, edit("a")).Verdict != Deny {
		t.Error("the zero policy must deny")
	}
}

func TestAllowRules(t *testing.T) {
	p := Policy{Mode: AskMode, Allow: rules(t, "Bash(ls *)", "Bash(git diff:*)", "Bash(grep *)", "Bash(rm '*.o')", "Bash(make)", "Bash(find *)",
		"Edit(docs/**)", "WebFetch(*.Go.dev)", "mcp__db", "mcp__fs__read")}
	for text, want := range map[string]Verdict{
		"ls": Allow, "ls -l $dir": Allow, "git diff | grep x": Allow, "ls > docs/x 2>&1": Allow, "ls >/dev/null": Allow, "rm *.o": Allow, "make": Allow,
		"ls && rm x": Ask, "ls > x": Ask, "ls $(rm x)": Ask, "lsof": Ask, "git difftool": Ask, "PATH=. ls": Ask, "./ls": Ask, "$x": Ask,
		"rm a.o": Ask, "make install": Ask, "make $x": Ask, `"git diff" x`: Ask, "ls $((x))": Ask, "env ls": Ask,
		"find . -name x -exec grep y {} +": Allow, "find . -exec rm {} +": Ask,
		"git diff --output=docs/x": Allow, "git diff --output=x": Ask, "git diff --output x": Ask,
	} {
		if got := Decide(p, command(t, text)).Verdict; got != want {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
	untraced := command(t, "ls")
	untraced.Untraced = true
	for i, c := range []struct {
		effects Effects
		want    Verdict
	}{
		{untraced, Ask}, {edit("docs/a/b.md"), Allow}, {edit("src/docs/a"), Ask}, {edit("docs/.mcp.json"), Ask},
		{Effects{Host: "pkg.go.dev"}, Allow}, {Effects{Host: "evilgo.dev"}, Ask},
		{Effects{Tool: "mcp__db__query"}, Allow}, {Effects{Tool: "mcp__db2__query"}, Ask},
		{Effects{Tool: "mcp__fs__read"}, Allow}, {Effects{Tool: "mcp__fs__read__all"}, Ask},
	} {
		if got := Decide(p, c.effects).Verdict; got != c.want {
			t.Errorf("case %d: got %v, want %v", i, got, c.want)
		}
	}
	if p.Mode = Plan; Decide(p, command(t, "ls")).Verdict != Deny {
		t.Error("an allow rule lifted plan")
	}
}

func TestDenyRulesComeFirst(t *testing.T) {
	p := Policy{Mode: Yolo, Allow: rules(t, "Bash"), Deny: rules(t, "Bash(rm *)", "Bash(git push *)", "Read(secrets/**)", "Edit(*.lock)")}
	for text, want := range map[string]Verdict{
		"rm x": Deny, "ls; /bin/rm x": Deny, "A=1 rm x": Deny, "sudo rm x": Deny, "sh -c 'rm x'": Deny, "echo $(r\\m x)": Deny, "ls > a.lock": Deny,
		"rmdir x": Allow, "echo rm x": Allow, "command -v rm": Allow, "git -C . --no-pager push": Deny, "git -C push status": Allow,
	} {
		if got := Decide(p, command(t, text)).Verdict; got != want {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
	for path, want := range map[string]Verdict{"secrets/a": Deny, "secret": Allow} {
		if Decide(p, Effects{Class: Safe, Reads: []string{path}}).Verdict != want || Decide(p, edit(path)).Verdict != want {
			t.Errorf("%s: want %v", path, want)
		}
	}
}

func TestDenyRulesHoldForBothFormsOfAnAccent(t *testing.T) {
	for _, written := range []string{"caf\u00e9", "cafe\u0301"} {
		p := Policy{Mode: Yolo, Deny: Respell(rules(t, "Edit("+written+"/*)"), "/project")}
		for file, want := range map[string]Verdict{"caf\u00e9/a": Deny, "cafe\u0301/a": Deny, "cafe/a": Allow} {
			if got := Decide(p, edit(file)).Verdict; got != want {
				t.Errorf("%+q under %+q: %v", file, written, got)
			}
		}
	}
}

func TestOfferedRulesAllowJustThat(t *testing.T) {
	for _, c := range []struct {
		asked, other Effects
		want         string
	}{
		{command(t, "touch a"), command(t, "rm b"), "Bash(touch *)"},
		{command(t, "go test ./... > out"), command(t, "go run ."), "Bash(go test *) Edit(/out)"},
		{command(t, "rm -r *"), command(t, "rm -r x"), "Bash(rm -r '*')"},
		{edit("[id]/*.ts"), edit("i/a.ts"), `Edit(\[id\]/\*.ts)`},
		{edit("a"), edit("sub/a"), "Edit(/a)"},
	} {
		offered := Decide(Policy{Mode: AskMode}, c.asked).Rules
		granted := Policy{Mode: AskMode, Allow: offered}
		if got := strings.Join(Texts(offered), " "); got != c.want || Decide(granted, c.asked).Verdict != Allow || Decide(granted, c.other).Verdict != Ask {
			t.Errorf("offered %s, want %s", got, c.want)
		}
	}
	// The same words would cover any other input.
	for text, want := range map[string]bool{
		"rm $x": false, "python3 - <<E\nprint(1)\nE": false, "sqlite3 db <<<'select 1'": false, "cat a | sh": false, "ls | xargs rm": false,
		"python3 a.py": true, "node --version": true, "ls | sort -u": true, "git commit -m \"$(cat <<'E'\nFix (it)\nE\n)\"": true,
	} {
		if offered := Decide(Policy{Mode: AskMode}, command(t, text)).Rules; offered != nil != want {
			t.Errorf("%q: offered %v", text, offered)
		}
	}
}

func TestBadRules(t *testing.T) {
	for _, text := range []string{"", "Bash(", "Bash()", "Bsh(ls)", "Bash(a | b)", "Bash(echo $x)", "Read([)", "WebFetch(https://a/)", "task(x)"} {
		if _, err := ParseRule(text); err == nil {
			t.Errorf("%q should be refused", text)
		}
	}
}
