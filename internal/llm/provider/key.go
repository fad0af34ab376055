package provider

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"polycode/internal/keys"
	"polycode/internal/llm/wire"
)

const fromCommand = "keyCommand"

// ErrNoKey is wrapped by the errors for a provider that has no key.
var ErrNoKey = errors.New("no API key")

// CheckKey refuses what cannot be an API key, without quoting it.
func CheckKey(value string) error {
	if len(value) > keys.MaxSize {
		return fmt.Errorf("the key is longer than %d KiB", keys.MaxSize>>10)
	}
	if strings.ContainsFunc(value, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return errors.New("the key holds a space, a line break or a character that is not ASCII; give the key alone")
	}
	if strings.Trim(value, `"'`) != value {
		return errors.New("the key is in quotes; give it without them")
	}
	return nil
}

// Overriding names the variable or the command that comes before a provider's stored key, or is "".
func (r *Registry) Overriding(id string) string {
	p := r.find(id)
	if p == nil {
		return ""
	}
	key := r.options.Keys.FromVariables(p.keyVars...)
	if key.Variable == "" && p.custom.KeyCommand != "" {
		return fromCommand
	}
	return key.Variable
}

// lookUp finds a key without running anything: one from keyCommand has only its Source.
func (r *Registry) lookUp(ctx context.Context, p *provider) (keys.Key, error) {
	if p.custom.KeyCommand == "" {
		return r.options.Keys.Get(ctx, p.id, p.keyVars...)
	}
	if key := r.options.Keys.FromVariables(p.keyVars...); key.Value != "" {
		return key, nil
	}
	return keys.Key{Source: fromCommand}, nil
}

// authorize gives c its key, and the advice for when that is refused.
func (r *Registry) authorize(ctx context.Context, p *provider, c *wire.Config) error {
	key, err := r.lookUp(ctx, p)
	if err != nil {
		return err
	}
	if err := CheckKey(key.Value); err != nil {
		return fmt.Errorf("%s: %s: %w", p.id, key, err)
	}
	if key.Variable == anthropicToken {
		c.KeyHeader = "Authorization"
	}
	c.Key = func(context.Context, string) (string, error) { return key.Value, nil }
	switch key.Source {
	case "":
		if !p.keyless {
			return fmt.Errorf("%w for %s; %s", ErrNoKey, p.id, r.howToSet(p))
		}
		c.KeyAdvice = "no key was sent; " + r.howToSet(p)
	case fromCommand:
		c.Key = func(ctx context.Context, refused string) (string, error) { return r.commandKey(ctx, p, refused) }
		c.KeyAdvice = "check what its keyCommand prints"
	case keys.FromEnvironment, keys.FromDotenv:
		c.KeyAdvice = fmt.Sprintf("check %s (from the %s) and what that key may use", key.Variable, key.Source)
	default:
		c.KeyAdvice = fmt.Sprintf("check what the stored key may use, or replace it with `poly keys set %s`", p.id)
	}
	return nil
}

func (r *Registry) howToSet(p *provider) string {
	advice := fmt.Sprintf("run `poly keys set %s`", p.id)
	if len(p.keyVars) > 0 {
		advice += " or set " + p.keyVars[0]
	}
	return r.withTrouble(advice)
}

func (r *Registry) withTrouble(advice string) string {
	if trouble := r.options.Keys.Trouble(); trouble != "" {
		return advice + " (" + trouble + ")"
	}
	return advice
}

// commandKey runs keyCommand once for all conversations, and again when its key is refused.
func (r *Registry) commandKey(ctx context.Context, p *provider, refused string) (string, error) {
	select {
	case r.commandLock <- struct{}{}:
		defer func() { <-r.commandLock }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	if key := r.commandKeys[p.id]; key != "" && key != refused {
		return key, nil
	}
	output, err := r.options.RunKeyCommand(ctx, p.custom.KeyCommand)
	key := strings.TrimSpace(output)
	if err == nil && key == "" {
		err = errors.New("it printed nothing")
	}
	if err == nil {
		err = CheckKey(key)
	}
	if err != nil {
		return "", fmt.Errorf("%s: keyCommand failed: %w; run it yourself to see why", p.id, err)
	}
	r.learn(key)
	r.commandKeys[p.id] = key
	return key, nil
}

func (r *Registry) learn(values ...string) {
	if r.options.Learn != nil && len(values) > 0 {
		r.options.Learn(values...)
	}
}
