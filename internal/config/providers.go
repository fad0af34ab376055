package config

// Providers adds to the built-in providers.
type Providers struct {
	Custom []CustomProvider `json:"custom"`
}

// CustomProvider is an endpoint that speaks one of the wire formats. With the
// id of a built-in provider, it describes more of that provider's models.
type CustomProvider struct {
	ID         string            `json:"id"`
	Wire       string            `json:"wire"`
	BaseURL    string            `json:"baseURL"`
	EnvKey     string            `json:"envKey"`
	Headers    map[string]string `json:"headers"`
	KeyCommand string            `json:"keyCommand"`
	Window     int               `json:"window"` // for models that state none
	Models     []CustomModel     `json:"models"` // the first is the default
}

// CustomModel states what poly cannot know about a model. Sizes are in tokens.
type CustomModel struct {
	ID        string      `json:"id"`
	Window    int         `json:"window"`
	MaxOutput int         `json:"maxOutput"`
	Price     *ModelPrice `json:"price"`
}

// ModelPrice is in USD per million tokens. Cache prices default to Input.
type ModelPrice struct {
	Input      float64 `json:"input"`
	Output     float64 `json:"output"`
	CacheRead  float64 `json:"cacheRead"`
	CacheWrite float64 `json:"cacheWrite"`
}
