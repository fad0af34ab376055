package skill

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"polycode/internal/polytest"
	"polycode/internal/workspace"
)

func TestFrontMatterAsPeopleWriteIt(t *testing.T) {
	for text, want := range map[string]string{
		"---\ndescription: Ship it\n---\nBody":                                          "Ship it",
		"\ufeff---\r\ndescription: Ship it\r\n---\r\nBody":                              "Ship it",
		"\n--- \rDescription:Ship it\r---\t\rBody":                                      "Ship it",
		"---\n# a comment\ndescription: \"Ship \\\"it\\\"\"\n---\nBody":                 `Ship "it"`,
		"---\ndescription: >-\n  Ship\n  it\nmodel: x\n---\nBody":                       "Ship it",
		"---\ndescription: |\n  Ship\n\n  it\n---\nBody":                                "Ship it",
		"---\ndescription: Ship\n  it\n---\nBody":                                       "Ship it",
		"---\ndescription: Use when: it ships\n---\nBody":                               "Use when: it ships",
		"---\ndescription: \"Ship\" it\n---\nBody":                                      `"Ship" it`,
		"---\ndescription: [draft] Ship it\n---\nBody":                                  "[draft] Ship it",
		"---\nmetadata:\n  description: inner\n---\nBody":                               "Body",
		"---\ndescription: Ship " + strings.Repeat("x", maxDescription) + "\n---\nBody": "Ship …",
		"---\ndescription:\n---\nBody":                                                  "Body",
		"Body":                                                                          "Body",
	} {
		if d, err := parse([]byte(text), "ship"); err != nil || d.Description != want || d.Body != "Body" || d.Name != "ship" {
			t.Errorf("%q: got %+v, %v; want the description %q", text, d, err, want)
		}
	}
	for _, list := range []string{"read, grep", "read grep", "[read, 'grep']", "\n- read\n- grep", "\n  - read\n  - \"grep\""} {
		d, err := parse([]byte("---\ntools: "+list+"\n---\nBody"), "x")
		if got := d.Words("tools"); err != nil || !slices.Equal(got, []string{"read", "grep"}) {
			t.Errorf("%q: got %q, %v", list, got, err)
		}
	}
	for text, want := range map[string]string{
		"---\nname: a\nBody": "close it", "---\nname: a\n---\n": "no text", "---\nname: a/b\n---\nBody": "a name is", "B\x00o\x00": "UTF-8",
	} {
		if _, err := parse([]byte(text), "x"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestYAMLThatWouldStallIsTakenAsTyped(t *testing.T) {
	for _, typed := range []string{"- &a x\n- *a", strings.Repeat("- ", 15_000) + "x", "- " + strings.Repeat("[", 15_000) + strings.Repeat("]", 15_000)} {
		if got := value("\n" + typed); got != typed {
			t.Errorf("%.20q gave %.20q", typed, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte("---\nname: a\ndescription: >\n  b\ntools:\n- c\nx: !!binary 'a' # d\n---\nBody"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if d, err := parse(data, "x"); err == nil && strings.Contains(d.Name+d.Description, "\n") {
			t.Errorf("more than a line: %+v", d)
		}
	})
}

const config = "../home/.config/polycode/"

func sources(t *testing.T, p *polytest.Project, skipped *string, deny ...string) Sources {
	ws, err := workspace.Open(p.Dir, workspace.Options{DenyRead: deny})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = ws.Close() })
	return Sources{Config: filepath.Join(p.Dir, config), Project: ws, Deny: deny, Skipped: func(m string) { *skipped += m + "\n" }}
}

func bodies(definitions []Definition) map[string]string {
	byName := map[string]string{}
	for _, d := range definitions {
		byName[d.Name] = d.Body
	}
	return byName
}

func link(t *testing.T, p *polytest.Project, create func(target, name string) error, target, name string) {
	name = filepath.Join(p.Dir, name)
	_ = os.MkdirAll(filepath.Dir(name), 0o755)
	if err := create(filepath.Join(p.Dir, target), name); err != nil {
		t.Fatal(err)
	}
}

func TestListTakesTheFirstOfEachName(t *testing.T) {
	p := polytest.NewProject(t, map[string]string{
		config + "agents/a.md": "user", ".polycode/agents/a.md": "no", ".polycode/agents/b.md": "polycode", ".agents/agents/b.md": "no",
		".agents/agents/c.md": "agents", ".claude/agents/c.md": "no", ".claude/agents/web/d.md": "claude",
		".claude/agents/x.md": "---\nname: e\n---\nnamed", ".claude/agents/README.md": "no", ".claude/agents/f.txt": "no",
	})
	var skipped string
	want := map[string]string{"a": "user", "b": "polycode", "c": "agents", "web:d": "claude", "e": "named"}
	if got := bodies(sources(t, p, &skipped).List("agents")); !maps.Equal(got, want) || skipped != "" {
		t.Errorf("got %v, skipped %q", got, skipped)
	}
}

func TestNothingLinksOutOrToAProtectedFile(t *testing.T) {
	for _, base := range []string{config, ".polycode/", ".claude/"} {
		t.Run(base, func(t *testing.T) {
			p := polytest.NewProject(t, map[string]string{
				".env": "SECRET", "../outside/SKILL.md": "SECRET", config + "credentials.json": "SECRET", ".polycode/mcp.json": "SECRET",
				base + "skills/good/SKILL.md": "fine", base + "skills/good/ref/a.md": "reference",
				base + "skills/good/.env": "SECRET", base + "skills/good/prod.env": "SECRET", base + "commands/good.md": "fine",
			})
			bad := []string{".env", "prod.env", "../../../.env"}
			for i, target := range []string{".env", "../outside/SKILL.md", config + "credentials.json", ".polycode/mcp.json", base + "skills/good/.env"} {
				name := string(rune('a' + i))
				for _, at := range []string{"commands/" + name + ".md", "skills/" + name + "/SKILL.md", "skills/good/" + name} {
					link(t, p, os.Symlink, target, base+at)
				}
				bad = append(bad, name)
			}
			link(t, p, os.Link, ".env", base+"commands/hard.md")
			link(t, p, os.Symlink, "../outside", base+"commands/folder")
			if base != config {
				link(t, p, os.Symlink, "../outside", base+"skills/folder")
				link(t, p, os.Symlink, "../outside", base+"agents")
			}
			var skipped string
			s := sources(t, p, &skipped)
			want, skills := map[string]string{"good": "fine"}, s.Skills()
			if commands, agents := bodies(s.List("commands")), s.List("agents"); !maps.Equal(commands, want) || !maps.Equal(bodies(skills), want) || len(agents) > 0 {
				t.Fatalf("commands %v, skills %v, agents %v", commands, bodies(skills), bodies(agents))
			}
			polytest.Contains(t, skipped, "commands/a.md", "skills/b/SKILL.md", "hard.md", "commands/folder")
			for _, file := range bad {
				if data, err := skills[0].Read(file, MaxFile); err == nil {
					t.Errorf("%s gave %q", file, data)
				}
			}
			if data, err := skills[0].Read("ref/a.md", MaxFile); string(data) != "reference" {
				t.Errorf("got %q, %v", data, err)
			}
		})
	}
}

func TestLinksThatStayInBounds(t *testing.T) {
	p := polytest.NewProject(t, map[string]string{
		"../dotfiles/mine/SKILL.md": "mine", "../dotfiles/commands/go.md": "go", "docs/ours/SKILL.md": "ours",
		".polycode/commands/private.md": "no", ".claude/commands/private.md": "no",
	})
	link(t, p, os.Symlink, "../dotfiles/mine", config+"skills/mine")
	link(t, p, os.Symlink, "../dotfiles/commands", config+"commands")
	link(t, p, os.Symlink, "docs/ours", ".claude/skills/ours")
	var skipped string
	s := sources(t, p, &skipped, "private.md")
	if got := bodies(append(s.Skills(), s.List("commands")...)); !maps.Equal(got, map[string]string{"mine": "mine", "ours": "ours", "go": "go"}) {
		t.Errorf("got %v, skipped %q", got, skipped)
	}
}

func TestExpand(t *testing.T) {
	for text, want := range map[string]string{
		"Do $ARGUMENTS now": "Do a $2 now", "Run awk '{print $1}'": "Run awk '{print $1}'\n\nArguments: a $2",
		"---\nargument-hint: [x] [y]\n---\n$2, $1, $3, $ARGUMENTS": "$2, a, , a $2",
	} {
		if d, _ := parse([]byte(text), "x"); d.Expand(" a $2 ") != want {
			t.Errorf("%q gave %q", text, d.Expand(" a $2 "))
		}
	}
}
