package tui

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"polycode/internal/app"
	"polycode/internal/keys"
	"polycode/internal/tui/editor"
)

// login leads from a provider through its address and key to a model.
func (u *ui) login(ctx context.Context, title, about string) error {
	providers := u.app.Providers.Statuses(ctx)
	// A key pasted between two steps must not land in the message field.
	u.post(func() { u.holding = true })
	defer u.post(func() {
		u.holding = false
		u.releaseInput()
	})
	p := &picker{title: title, about: about}
	p.current, _, _ = strings.Cut(u.currentStatus().Model, ":")
	for _, s := range providers {
		detail := "needs an API key"
		switch {
		case s.HasKey:
			detail = "key from " + s.Source
		case s.Local:
			detail = "a server on this machine; no key"
		case s.Keyless:
			detail = "a server of your own"
		}
		p.items = append(p.items, item{s.ID, s.ID, detail})
	}
	id, err := u.pick(ctx, p)
	if err != nil {
		return err
	}
	provider := providers[slices.IndexFunc(providers, func(s app.ProviderStatus) bool { return s.ID == id })]
	if provider.Movable {
		if err := u.storeAddress(ctx, provider); err != nil {
			return err
		}
	}
	if !provider.Local {
		if err := u.storeKey(ctx, provider); err != nil {
			return err
		}
	}
	p = &picker{title: "Which model of " + provider.ID + "?", placeholder: "Type its name", free: true}
	for _, name := range provider.Models {
		p.items = append(p.items, item{value: name, label: name})
	}
	for {
		name, err := u.pick(ctx, p)
		if err != nil {
			return err
		}
		if name != "" {
			return u.useModel(ctx, provider.ID+":"+name)
		}
	}
}

func (u *ui) storeAddress(ctx context.Context, provider app.ProviderStatus) error {
	about := "Such as http://localhost:8000/v1."
	if provider.Address != "" {
		about = "Leave it empty for " + provider.Address + "."
	}
	for problem := ""; ; {
		address, err := u.pick(ctx, &picker{title: "Where is the " + provider.ID + " server?", about: about + problem, placeholder: "Type its address", free: true})
		if err != nil || address == "" && provider.Address != "" {
			return err
		}
		if err = u.app.SaveAddress(provider.ID, address); err == nil {
			u.ready.model = false // the open model may hold the old address
			return nil
		}
		problem = "\nNot stored: " + err.Error()
	}
}

func (u *ui) storeKey(ctx context.Context, provider app.ProviderStatus) error {
	backend, location := u.app.Keys.Backend(ctx)
	about := "It is stored in the keychain, which the sandbox hides from commands."
	if backend == keys.FromFile {
		about = "It is stored in " + location + ", which the sandbox hides from commands."
	}
	optional := provider.HasKey || provider.Keyless
	if optional {
		about += " Leave it empty to change nothing."
	}
	for problem := ""; ; {
		value, err := u.pick(ctx, &picker{
			title: "Your API key for " + provider.ID, about: about + problem, placeholder: "Paste it here", free: true, input: editor.Editor{Mask: true},
		})
		if err != nil || value == "" && optional {
			return err
		}
		if err := app.CheckKey(value); err != nil {
			problem = "\nNot stored: " + err.Error()
		} else if value != "" {
			where, err := u.app.Keys.Set(ctx, provider.ID, value)
			if err != nil {
				return err
			}
			u.show(remark("The key is stored: " + where))
			if provider.Source == keys.FromEnvironment || provider.Source == keys.FromDotenv {
				u.show(notice(provider.EnvKey + " is set, and is used before the stored key."))
			}
			// The open model may hold the old key.
			u.ready.model = false
			return nil
		}
	}
}

func (u *ui) chooseModel(ctx context.Context, id string) (err error) {
	if id == "" {
		p := &picker{
			title: "Which model?", about: "These have a key; /login adds another. Any provider:model can be typed.",
			free: true, current: u.currentStatus().Model,
		}
		for _, s := range u.app.Providers.Statuses(ctx) {
			for _, name := range s.Models {
				if s.HasKey || s.Keyless {
					p.items = append(p.items, item{value: s.ID + ":" + name, label: s.ID + ":" + name})
				}
			}
		}
		if id, err = u.pick(ctx, p); err != nil || id == "" {
			return err
		}
	}
	return u.useModel(ctx, id)
}

func (u *ui) useModel(ctx context.Context, id string) error {
	if err := u.conversation.Load().SetModel(ctx, id); err != nil {
		return err
	}
	u.ready.model = true
	if err := u.app.SaveModel(id); err != nil {
		u.show(notice(fmt.Sprintf("The model is %s until poly exits: %v", id, err)))
	} else {
		u.show(remark("The model is " + id + ", now and by default."))
	}
	return nil
}
