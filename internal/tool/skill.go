package tool

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"polycode/internal/gate"
	"polycode/internal/skill"
	"polycode/internal/textfile"
	"polycode/redact"
)

const (
	maxSkillFile  = 8 << 20
	maxSkillFiles = 100 // that are listed
)

type skillArgs struct {
	Name   string `json:"name"`
	File   string `json:"file"`
	Offset int    `json:"offset"`
}

// Skill returns the tool that gives a skill's instructions, or another of its files.
func Skill(skills []skill.Definition, r *redact.Redactor) Tool {
	return New("skill", "Load a skill's instructions. With file, read another file of its folder, from the line offset.",
		`{"type":"object","properties":{"name":{"type":"string"},"file":{"type":"string"},"offset":{"type":"integer"}},"required":["name"]}`,
		func(a skillArgs) (Call, error) {
			at := slices.IndexFunc(skills, func(d skill.Definition) bool { return d.Name == a.Name })
			if at < 0 {
				var names []string
				for _, d := range skills {
					if !d.UserOnly() {
						names = append(names, d.Name)
					}
				}
				return Call{}, fmt.Errorf("there is no skill %q; use one of %s", a.Name, strings.Join(names, ", "))
			}
			d := skills[at]
			if d.UserOnly() && (a.File == "" || strings.EqualFold(filepath.Base(a.File), filepath.Base(d.Path))) {
				return Call{}, fmt.Errorf("only the user starts this skill, by typing /%s", d.Name)
			}
			return Call{Effects: gate.Effects{Class: gate.Safe}, Summary: strings.TrimSpace(a.Name + " " + a.File), Run: func(ctx context.Context, _ Live) (Result, error) {
				if a.File == "" {
					return Result{Text: SkillText(d, d.Body)}, nil
				}
				data, err := d.Read(a.File, maxSkillFile)
				if err != nil {
					return Result{}, fmt.Errorf("cannot read %s: %w", a.File, err)
				}
				text, err := textfile.Page(ctx, bytes.NewReader(data), int64(len(data)), r, max(a.Offset, 1), defaultLines, listBudget)
				return Result{Text: text}, err
			}}, nil
		})
}

// SkillText adds to a skill's body where its other files are, and how to get them.
func SkillText(d skill.Definition, body string) string {
	if len(body) > listBudget {
		body += "\n\n[If part of this was omitted, read the file " + filepath.Base(d.Path) + " with the skill tool.]"
	}
	files := d.Files()
	if len(files) == 0 {
		return body
	}
	where := "Commands cannot see its folder: read a file with the skill tool, and write a script into the project or /tmp to run it."
	if d.InReach() {
		where = "Its folder is " + filepath.Dir(d.Path) + "."
	}
	if len(files) > maxSkillFiles {
		files = append(files[:maxSkillFiles], "and more")
	}
	return fmt.Sprintf("%s\n\n[The skill %s has more files: %s. %s]", body, d.Name, strings.Join(files, ", "), where)
}
