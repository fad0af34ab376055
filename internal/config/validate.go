package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"polycode/internal/egress"
	"polycode/internal/jsonc"
	"polycode/internal/llm"
	"polycode/internal/sandbox"
)

// maxHookTimeout is in seconds.
const maxHookTimeout = 3600

// OneOf accepts the empty text and the listed values.
func OneOf(what, value string, values ...string) error {
	if value == "" || slices.Contains(values, value) {
		return nil
	}
	return fmt.Errorf("unknown %s %q; use %s", what, value, strings.Join(values, ", "))
}

// validate reports every value that has the right type and still makes no sense.
func (c Config) validate(doc *jsonc.Doc) error {
	var faults []error
	check := func(pointer string, err error) {
		if err != nil {
			faults = append(faults, doc.At(pointer, err))
		}
	}
	check("/model", checkModel(c.Model))
	check("/tiers/cheap", checkModel(c.Tiers.Cheap))
	check("/tiers/strong", checkModel(c.Tiers.Strong))
	check("/tiers/long", checkModel(c.Tiers.Long))
	check("/effort", OneOf("effort", c.Effort, llm.Efforts...))
	check("/profile", OneOf("profile", c.Profile, Company))
	if c.Sandbox.Kind != "" {
		_, err := sandbox.ParseKind(string(c.Sandbox.Kind))
		check("/sandbox/kind", err)
	}
	check("/sandbox/memory", checkMemory(c.Sandbox.Memory))
	for i, entry := range c.Sandbox.AllowHosts {
		check(fmt.Sprint("/sandbox/allowHosts/", i), egress.CheckEntry(entry))
	}
	for i, port := range c.Sandbox.Ports {
		if port < 1 || port > 65535 {
			check(fmt.Sprint("/sandbox/ports/", i), errors.New("a port is a number from 1 to 65535"))
		}
	}
	for key, list := range map[string][]string{"read": c.Sandbox.Read, "write": c.Sandbox.Write, "env": c.Sandbox.Env, "expose": c.Sandbox.Expose} {
		if i := slices.Index(list, ""); i >= 0 {
			check(fmt.Sprintf("/sandbox/%s/%d", key, i), errors.New("an entry cannot be empty"))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Hooks)) {
		if !slices.Contains(HookEvents, name) {
			check("/hooks/"+name, fmt.Errorf("unknown hook event %q; did you mean %q?", name, jsonc.Nearest(name, HookEvents)))
		}
		for i, hook := range c.Hooks[name] {
			check(fmt.Sprintf("/hooks/%s/%d", name, i), hook.validate())
		}
	}
	if c.StatusLine.Command != "" && c.StatusLine.Template != "" {
		check("/statusLine", errors.New("statusLine takes a command or a template, not both"))
	}
	return errors.Join(faults...)
}

func checkModel(id string) error {
	if provider, name, _ := strings.Cut(id, ":"); id != "" && (provider == "" || name == "") {
		return errors.New("a model is written provider:model, such as ollama:qwen3")
	}
	return nil
}

func checkMemory(size string) error {
	number := strings.TrimRight(strings.ToLower(size), "bkmg")
	if n, err := strconv.ParseFloat(number, 64); size != "" && (err != nil || !(n > 0) || len(size)-len(number) > 2) {
		return errors.New("memory is a size such as 512m or 2g")
	}
	return nil
}

func (h Hook) validate() error {
	if err := OneOf("type of hook", h.Type, "command"); err != nil {
		return err
	}
	if (strings.TrimSpace(h.Command) == "") == (h.Hooks == nil) {
		return errors.New("a hook needs either a command or a list of hooks")
	}
	for _, inner := range h.Hooks {
		if inner.Matcher != "" || inner.Hooks != nil {
			return errors.New("an inner hook takes type, command and timeout; put the matcher beside the list")
		}
		if err := inner.validate(); err != nil {
			return err
		}
	}
	if h.Timeout < 0 || h.Timeout > maxHookTimeout {
		return fmt.Errorf("a hook's timeout is in seconds, at most %d", maxHookTimeout)
	}
	if _, err := h.Pattern(); err != nil {
		return fmt.Errorf("the matcher is not a regular expression: %w", err)
	}
	return nil
}
