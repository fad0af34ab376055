package config

// MCP configures what MCP servers may do. Only the user's own config can set it.
type MCP struct {
	AllowRegistrySpawns bool `json:"allowRegistrySpawns"`
	StartTimeout        int  `json:"startTimeout"` // in seconds
	CallTimeout         int  `json:"callTimeout"`  // in seconds
}
