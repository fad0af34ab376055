package config

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"
)

// Hosted configures poly --serve. Only the user's own config can set it.
type Hosted struct {
	TrustProxy    bool      `json:"trustProxy"`
	RateLimit     RateLimit `json:"rateLimit"`
	AllowHosts    []string  `json:"allowHosts"`   // names that a request's Host may have
	AllowOrigins  []string  `json:"allowOrigins"` // other sites whose pages may call the API
	TurnSeconds   int       `json:"turnSeconds"`
	IdleSeconds   int       `json:"idleSeconds"`
	DailySpendUSD float64   `json:"dailySpendUSD"` // for each token; zero is no cap
}

// RateLimit bounds one client address. Zero means the default.
type RateLimit struct {
	Requests      int `json:"requests"`
	WindowSeconds int `json:"windowSeconds"`
	Concurrent    int `json:"concurrent"`
}

// Resolve checks the settings and fills in the defaults.
func (h Hosted) Resolve() (Hosted, error) {
	const day = 24 * 60 * 60
	var errs []error
	number := func(key string, value *int, byDefault, most int) {
		if *value = cmp.Or(*value, byDefault); *value < 0 || *value > most {
			errs = append(errs, fmt.Errorf("hosted.%s is %d; use 1 to %d", key, *value, most))
		}
	}
	number("rateLimit.requests", &h.RateLimit.Requests, 30, 1e9)
	number("rateLimit.windowSeconds", &h.RateLimit.WindowSeconds, 60, day)
	number("rateLimit.concurrent", &h.RateLimit.Concurrent, 2, 1e9)
	number("turnSeconds", &h.TurnSeconds, 300, day)
	number("idleSeconds", &h.IdleSeconds, 300, day)
	if h.DailySpendUSD < 0 {
		errs = append(errs, errors.New("hosted.dailySpendUSD is negative; leave it out for no cap"))
	}
	for _, host := range h.AllowHosts {
		if host == "" || strings.ContainsAny(host, ":/* ") {
			errs = append(errs, fmt.Errorf("hosted.allowHosts has %q; give a name alone, such as poly.example.com", host))
		}
	}
	for _, origin := range h.AllowOrigins {
		if u, err := url.Parse(origin); err != nil || origin != strings.ToLower(u.Scheme+"://"+u.Host) || u.Host == "" || strings.Contains(origin, "*") {
			errs = append(errs, fmt.Errorf("hosted.allowOrigins has %q; give a scheme and a host in lower case, such as https://portal.example.com", origin))
		}
	}
	return h, errors.Join(errs...)
}
