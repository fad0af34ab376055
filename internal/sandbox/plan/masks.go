package plan

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"polycode/internal/gitrepo"
	"polycode/internal/workspace"
)

// The names of the GitFiles.
const (
	configFile   = "config"
	excludesFile = "excludes"
)

// maskRules is what follows from one value of the workspace's masks.
type maskRules struct {
	rules    []Rule
	gitFiles map[string][]byte
}

func (p *Planner) abs(rel string) string { return filepath.Join(p.root, filepath.FromSlash(rel)) }

func (p *Planner) planMasks(masks *workspace.Masks) maskRules {
	var rules []Rule
	untracked := slices.Clone(masks.Links)
	for _, m := range masks.Hidden {
		r := Rule{Path: p.abs(m.Path), Dir: m.Dir, Inode: m.Inode}
		switch {
		case !m.Tracked:
			untracked = append(untracked, m.Path)
		case m.Dir:
			rules = append(rules, p.sealTracked(m)...)
		case m.Content != nil:
			r.Access, r.Content, r.Mode = Replaced, m.Content, seal(r).Mode
		default:
			r = seal(r)
		}
		rules = append(rules, r)
		// A name such as .env protects a file wherever its folder moves.
		if !workspace.Protected(m.Path) {
			rules = append(rules, p.pinParents(r.Path)...)
		}
	}
	for _, rel := range masks.Links {
		rules = slices.Concat(rules, existing(p.abs(rel), Pinned), p.pinParents(p.abs(rel)))
	}
	settings := append(slices.Clone(p.git.user.settings),
		gitrepo.Setting{Section: "core", Name: "excludesfile", Value: p.options.GitFolder + "/" + excludesFile})
	if slices.ContainsFunc(rules, func(r Rule) bool { return r.Access == Sealed }) {
		settings = append(settings,
			gitrepo.Setting{Section: "core", Name: "checkstat", Value: "minimal"},
			gitrepo.Setting{Section: "core", Name: "trustctime", Value: "false"})
	}
	return maskRules{rules, map[string][]byte{
		configFile:   gitrepo.FormatConfig(settings),
		excludesFile: slices.Concat(p.git.user.excludes, excludes(masks, untracked)),
	}}
}

// seal makes a hidden file look to git as the host's does.
func seal(r Rule) Rule {
	if info, err := os.Lstat(r.Path); err == nil {
		r.Access, r.Size, r.Time, r.Mode = Sealed, info.Size(), info.ModTime(), info.Mode()&0o100
	}
	return r
}

// sealTracked keeps the tracked files of a hidden folder from looking deleted.
func (p *Planner) sealTracked(m workspace.Mask) (rules []Rule) {
	repo := gitrepo.Find(filepath.Dir(p.abs(m.Path)))
	if repo == nil {
		return nil
	}
	index, err := repo.ReadIndex()
	inner, relErr := filepath.Rel(repo.WorkTree, p.abs(m.Path))
	if err != nil || relErr != nil {
		return nil
	}
	for _, entry := range index.Under(filepath.ToSlash(inner)) {
		file := filepath.Join(repo.WorkTree, entry.Path)
		if !Within(p.abs(m.Path), file) || slices.ContainsFunc(m.Except, func(open string) bool { return Within(p.abs(open), file) }) {
			continue
		}
		if info, err := os.Lstat(file); err == nil && info.Mode().IsRegular() {
			rules = append(rules, seal(Rule{Path: file}))
		}
	}
	return rules
}

// excludes returns ignore patterns for paths, each from the top of its repository.
func excludes(masks *workspace.Masks, paths []string) []byte {
	literal := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, " ", `\ `, "\n", "?", "\r", "?")
	patterns := []byte("\n")
	for _, rel := range paths {
		// A hidden folder is empty, and what stays usable in it may be committed.
		if slices.ContainsFunc(masks.Hidden, func(m workspace.Mask) bool { return m.Path == rel && path.Base(rel) == ".polycode" }) {
			continue
		}
		inner := rel
		for _, entry := range masks.GitEntries {
			if rest, ok := strings.CutPrefix(rel, strings.TrimSuffix(entry, ".git")); ok && len(rest) < len(inner) {
				inner = rest
			}
		}
		patterns = append(patterns, "/"+literal.Replace(inner)+"\n"...)
	}
	return patterns
}

// exceptions shows what stays usable inside hidden folders.
func (p *Planner) exceptions() (rules []Rule) {
	access := Writable
	if p.options.ReadOnly {
		access = ReadOnly
	}
	for _, m := range p.masks.Hidden {
		for _, rel := range m.Except {
			rules = append(rules, existing(p.abs(rel), access)...)
		}
	}
	return rules
}

// settings freezes the project's own settings. Git may replace them, after
// which they are no longer trusted.
func (p *Planner) settings() []Rule {
	return slices.Concat(existing(p.abs("polycode.config.json"), Frozen), existing(p.abs(".mcp.json"), Frozen))
}
