package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"polycode/internal/agent"
	"polycode/internal/config"
	"polycode/internal/llm"
	"polycode/internal/llm/provider"
	"polycode/internal/sandbox"
	"polycode/internal/tool"
)

// ProviderStatus says whether a provider is ready.
type ProviderStatus = provider.Status

// ErrNoKey is wrapped by the errors for a provider that has no key.
var ErrNoKey = provider.ErrNoKey

// ErrMaxSteps and ErrCutOff are wrapped by the errors of a turn that reached a limit.
var ErrMaxSteps, ErrCutOff = agent.ErrMaxSteps, agent.ErrCutOff

// CheckKey refuses what cannot be an API key, without quoting it.
func CheckKey(value string) error { return provider.CheckKey(value) }

// ModelID returns the model that a new conversation would use.
func (a *App) ModelID(ctx context.Context) (id string, err error) {
	if id = a.chosenModel(); id == "" {
		if id, err = a.Providers.Default(ctx, a.options.Tier); err != nil {
			return "", a.modelFault(err)
		}
	}
	return id, nil
}

// ModelInfo describes that model. It fails as a first message would, but sends nothing.
func (a *App) ModelInfo(ctx context.Context) (llm.Info, error) {
	id, err := a.ModelID(ctx)
	if err != nil {
		return llm.Info{}, err
	}
	model, err := a.openModel(ctx, id)
	if err != nil {
		return llm.Info{}, err
	}
	return model.Info(), nil
}

// chosenModel returns the model that flags or settings name, or "".
func (a *App) chosenModel() string {
	if a.options.Model != "" {
		return a.options.Model
	}
	return a.modelOfTier(a.options.Tier, cmp.Or(os.Getenv("POLYCODE_MODEL"), a.Config().Model))
}

// modelOfTier returns the configured model for a tier, else that of base's provider, else base.
func (a *App) modelOfTier(tier, base string) string {
	if tier == "" {
		return base
	}
	tiers := a.Config().Tiers
	providerID, _, _ := strings.Cut(base, ":")
	configured := map[string]string{"cheap": tiers.Cheap, "strong": tiers.Strong, "long": tiers.Long}[tier]
	return cmp.Or(configured, a.Providers.Tier(providerID, tier), base)
}

func (a *App) openModel(ctx context.Context, id string) (llm.Model, error) {
	model, err := a.Providers.Open(ctx, id)
	if err != nil {
		return nil, a.modelFault(err)
	}
	return model, nil
}

// modelFault adds why a key in .env may have been missed.
func (a *App) modelFault(err error) error {
	if project := a.Project(); errors.Is(err, ErrNoKey) && project != nil && project.DotenvFault() != nil {
		err = fmt.Errorf("%w\n%s has a mistake: %w", err, config.EnvFile, project.DotenvFault())
	}
	return usageError{err}
}

// SaveModel makes id the user's default.
func (a *App) SaveModel(id string) error {
	if err := config.SaveModel(a.Dirs.Config, id); err != nil {
		return err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.user.Model, a.config.Model = id, id
	return nil
}

// SaveAddress says where a Movable provider's server is, now and by default.
func (a *App) SaveAddress(id, address string) error {
	return a.Providers.Move(id, address, func() error { return config.SaveAddress(a.Dirs.Config, id, address) })
}

// runKeyCommand runs the user's own command outside the project, which must not influence it.
func (a *App) runKeyCommand(ctx context.Context, line string) (string, error) {
	key, complaint := tool.Excerpt{Limit: 128 << 10}, tool.Excerpt{Limit: 1 << 10}
	exit, err := sandbox.RunOnHost(ctx, sandbox.HostCommand{
		Command: sandbox.Command{Argv: sandbox.HostShell(line), Dir: a.Dirs.Config, Stdout: &key, Stderr: &complaint},
		Project: a.root,
	})
	if err == nil && exit.Code != 0 {
		err = fmt.Errorf("exit code %d: %s", exit.Code, a.Redactor.String(strings.TrimSpace(complaint.String())))
	}
	return key.String(), err
}
