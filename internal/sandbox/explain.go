package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"polycode/internal/sandbox/plan"
	"polycode/internal/workspace"
)

const (
	maxNotes = 4
	// maxSuspects bounds the lines whose paths are looked up.
	maxSuspects = 40
	askHost     = "Run the command with host: true, which the user must approve."
)

// Explain returns notes for a failed command whose output shows that it met the
// sandbox. Output is only a hint, so no note says whether a hidden path exists
// outside the project.
func Explain(p Policy, output string) (notes []string) {
	suspects, replacing := 0, false // replacing: within git's list of files
	for line := range strings.Lines(output) {
		lower := strings.ToLower(line)
		note := explainMessage(lower)
		if note == "" && suspects < maxSuspects && mentions(lower, "read-only file system", "resource busy", "permission denied", "no such file") {
			suspects++
			note = p.explainPaths(line, lower)
		}
		if replacing = mentions(lower, "would be overwritten") || replacing && line[0] == '\t'; replacing && suspects < maxSuspects {
			suspects++
			note = p.explainReplaced(strings.TrimSpace(line))
		}
		if note != "" && !slices.Contains(notes, note) {
			if notes = append(notes, note); len(notes) == maxNotes {
				break
			}
		}
	}
	return notes
}

func mentions(line string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(line, part) })
}

func missing(path string) bool {
	_, err := os.Lstat(path)
	return err != nil
}

// explainMessage knows the failures that name no path.
func explainMessage(line string) string {
	switch {
	case mentions(line, "could not write config file", "update of config-file failed") ||
		mentions(line, ".git/config", ".git/hooks") && mentions(line, "read-only file system", "resource busy") && !mentions(line, "config.lock"):
		return "Git's config and hooks are read-only in the sandbox. Pass a setting with git -c NAME=VALUE. To change them: " + askHost
	case mentions(line, "git could not create, and now shows as deleted"):
		return "Do not commit that deletion. Switch back, or run git restore on the file with host: true."
	case mentions(line, ".lock': file exists"):
		return "If no git is running, that lock is left over. Commands cannot remove it; ask the user to."
	case mentions(line, "cross-device link"):
		return "A file cannot be renamed or linked from one of the sandbox's mounts to another, such as from /tmp to the project. Use mv or cp, and then git add."
	case mentions(line, "cannot connect to the docker daemon", "docker.sock", "permission denied (publickey", "host key verification failed",
		"could not read username", "gh auth login", "gpg failed to sign"):
		return "The sandbox has none of the user's logins, keys or services. " + askHost
	case mentions(line, `"no new privileges" flag`, "sudo must be owned by uid 0", "sudo.conf is owned by", "/var/lib/dpkg/lock", "/var/lib/apt/lists"):
		return "The sandbox gives no privileges, and the system is read-only. Install into the project, or ask the user."
	case mentions(line, "network is unreachable", "enetunreach"):
		return "The sandbox reaches only the hosts that sandbox.allowHosts names; a bare address needs an entry with its port."
	case mentions(line, "connection refused", "econnrefused", "couldn't connect to server") && mentions(line, "localhost", "127.0.0.1", "::1"):
		return `The sandbox has its own localhost. For a server on the host, the user can add "127.0.0.1:PORT" to sandbox.allowHosts.`
	case mentions(line, "fork", "thread") && mentions(line, "resource temporarily unavailable"):
		return "The sandbox limits the number of processes and threads. Stop background jobs, or run fewer in parallel."
	case mentions(line, "no usable sandbox", "failed to move to new namespace", "creating new namespace failed", "unshare failed"):
		return "Programs cannot make a sandbox of their own inside this one; start Chromium with --no-sandbox."
	}
	return ""
}

// explainPaths explains a line by the last word in it that is a blocked path.
func (p Policy) explainPaths(line, lower string) string {
	const maxLine = 1000
	readOnly := mentions(lower, "read-only file system")
	words := strings.FieldsFunc(line[:min(len(line), maxLine)], func(r rune) bool { return strings.ContainsRune(" \t\r\n'\"`‘’():,", r) })
	if len(words) > 0 && strings.HasPrefix(line, words[0]+": ") && mentions(words[0], "/bin/") {
		words = words[1:] // the program that complains
	}
	for _, word := range slices.Backward(words) {
		path := plan.Expand(word, p.Workspace.Dir())
		name, inGit := filepath.Base(path), slices.Contains(strings.Split(filepath.ToSlash(path), "/"), ".git")
		if !plan.Within(p.Workspace.Root(), path) && !inGit {
			home, _ := os.UserHomeDir()
			if readOnly {
				return fmt.Sprintf("%s is outside the project, so it is read-only. Use the project or /tmp, or the user can add it to sandbox.write.", path)
			} else if mentions(lower, "no such file") && (plan.Within(home, path) || plan.Within(filepath.Dir(p.Workspace.Root()), path) && strings.HasPrefix(word, "..")) {
				return fmt.Sprintf("%s is outside the project, so the sandbox does not show it. If it exists, the user can add it to sandbox.read.", path)
			}
			continue
		}
		if mentions(lower, "no such file") && missing(path) {
			continue
		}
		if mentions(lower, "resource busy") {
			if note := p.explainBusy(path); note != "" {
				return note
			}
		}
		if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSocket != 0 {
			return word + " may be the socket of a program on the host, which is closed to commands. The user can add it to sandbox.write."
		}
		if refused, ok := errors.AsType[*workspace.Refused](p.Workspace.Named(context.Background(), word)); ok {
			note := word + " is protected, so commands cannot read, replace or remove it."
			if remedy := refused.Remedy(); remedy != "" {
				return note + " The user can " + remedy + "."
			} else if !strings.Contains(path, ".polycode") {
				return note + " If a program needs it, the user can add it to sandbox.expose."
			}
			return note
		}
		if !readOnly && !mentions(lower, "resource busy") {
			continue
		}
		if name == "polycode.config.json" || name == ".mcp.json" {
			return name + " is read-only for commands. Change it with the edit tool, which asks the user."
		} else if inGit && !p.ReadOnly {
			return ".git is writable only for a command line that itself runs git, and cannot be moved or removed."
		} else if p.Workspace.RunByGit(path) {
			return word + " is read-only in the sandbox, since git would run or obey it on the host. " + askHost
		}
	}
	switch {
	case readOnly && p.ReadOnly:
		return "The project is read-only in this sandbox."
	case mentions(lower, "resource busy"):
		return "The sandbox keeps protected files, git's hooks and config, and the folders that hold them, from being replaced, moved or removed. The user can list a protected file in sandbox.expose."
	}
	return ""
}

// explainBusy names the protected file that keeps a folder or a package in place.
func (p Policy) explainBusy(path string) string {
	masks, err := p.Workspace.Masks(context.Background())
	if err != nil {
		return ""
	}
	for _, m := range masks.Hidden {
		switch file := p.Workspace.Abs(m.Path); {
		case !plan.Within(path, file) || path == p.Workspace.Root():
		case strings.Contains("/"+m.Path, "/node_modules/"):
			return fmt.Sprintf(`A package holds %s, which is protected by its name, so commands cannot remove or move the package. `+
				`npm install without npm ci leaves it in place. Otherwise the user can add "**/node_modules" to sandbox.expose, or approve the command with host: true.`, m.Path)
		case file != path:
			return fmt.Sprintf("%s is protected, so the folders above it cannot be moved or removed. Move the other files, and leave that one to the user.", m.Path)
		}
	}
	return ""
}

// explainReplaced explains why git takes a file for changed and will not replace it.
func (p Policy) explainReplaced(rel string) string {
	path := p.Workspace.Abs(rel)
	if missing(path) || p.Workspace.Named(context.Background(), path) == nil && !p.Workspace.RunByGit(path) && rel != ".polycode/memory.md" {
		return ""
	}
	return "Git cannot replace " + rel + " in the sandbox, whether or not it has local changes. " + askHost
}
