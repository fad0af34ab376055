package config

// Providers adds to the built-in providers.
type Providers struct {
	Custom []CustomProvider `json:"custom"`
}

// CustomProvider is an endpoint that speaks one of the wire formats.
type CustomProvider struct {
	ID         string            `json:"id"`
	Wire       string            `json:"wire"`
	BaseURL    string            `json:"baseURL"`
	EnvKey     string            `json:"envKey"`
	Headers    map[string]string `json:"headers"`
	KeyCommand string            `json:"keyCommand"`
}
