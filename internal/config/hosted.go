package config

// Hosted configures poly --serve. Only the user's own config can set it.
type Hosted struct {
	TrustProxy bool      `json:"trustProxy"`
	RateLimit  RateLimit `json:"rateLimit"`
}

// RateLimit bounds one client address. Zero means the default.
type RateLimit struct {
	Requests      int `json:"requests"`
	WindowSeconds int `json:"windowSeconds"`
	Concurrent    int `json:"concurrent"`
}
