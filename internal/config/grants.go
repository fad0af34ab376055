package config

import (
	"path/filepath"

	"polycode/internal/gate"
	"polycode/internal/store"
)

// Grants is what the user has answered "always" to in one project.
type Grants struct {
	Allow []gate.Rule `json:"allow"`
	Hosts []string    `json:"hosts"`
}

// GrantsFile keeps them in the project's state folder, where no command can write.
func GrantsFile(stateDir string) store.File[Grants] {
	return store.File[Grants]{Path: filepath.Join(stateDir, "grants.json"), Version: 1}
}
