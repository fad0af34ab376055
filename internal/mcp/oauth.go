package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"

	"polycode/internal/netguard"
)

const (
	credentialsVersion = 1
	loginTimeout       = 5 * time.Minute
	refreshTimeout     = 30 * time.Second
)

// credentials is a login as the key store holds it.
type credentials struct {
	Version      int              `json:"version"`
	ClientID     string           `json:"clientId"`
	ClientSecret string           `json:"clientSecret,omitempty"`
	TokenURL     string           `json:"tokenUrl"`
	AuthStyle    oauth2.AuthStyle `json:"authStyle"`
	Scopes       []string         `json:"scopes,omitempty"` // to ask for at the next login
	Token        *oauth2.Token    `json:"token"`
}

// login is the stored login for one URL.
type login struct {
	m      *Manager
	key    string
	client *http.Client

	mu      sync.Mutex
	current *credentials
}

func (m *Manager) loginOf(p *startPlan, client *http.Client) *login {
	for name := range p.final.Headers {
		if strings.EqualFold(name, "Authorization") {
			return nil
		}
	}
	return &login{m: m, key: "mcp-login:" + digest([]byte(p.final.URL)), client: client}
}

// load returns no token for a login that it cannot read, so the server asks for a new one.
func (l *login) load(ctx context.Context) *credentials {
	key, _ := l.m.Keys.Get(ctx, l.key)
	c := new(credentials)
	if json.Unmarshal([]byte(key.Value), c) != nil || c.Version != credentialsVersion {
		return new(credentials)
	}
	l.learn(c)
	return c
}

func (l *login) learn(c *credentials) {
	if c.Token != nil {
		l.m.Redactor.Learn(c.Token.AccessToken, c.Token.RefreshToken, c.ClientSecret)
	}
}

func (l *login) save(ctx context.Context, c *credentials) error {
	l.learn(c)
	c.Version = credentialsVersion
	data, _ := json.Marshal(c)
	_, err := l.m.Keys.Set(ctx, l.key, string(data))
	return err
}

// token returns an access token, refreshed if it has expired or is the rejected one, or "".
func (l *login) token(ctx context.Context, rejected string) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	usable := func() bool { return l.current.Token.Valid() && l.current.Token.AccessToken != rejected }
	if l.current == nil || l.current.Token != nil && !usable() {
		l.current = l.load(ctx) // another process may have refreshed it
	}
	c := l.current
	if c.Token == nil {
		return ""
	} else if usable() {
		return c.Token.AccessToken
	}
	// A refresh token may work only once, so an interruption must not lose the answer.
	ctx, cancel := context.WithTimeout(context.WithValue(context.WithoutCancel(ctx), oauth2.HTTPClient, l.client), refreshTimeout)
	defer cancel()
	config := oauth2.Config{ClientID: c.ClientID, ClientSecret: c.ClientSecret, Endpoint: oauth2.Endpoint{TokenURL: c.TokenURL, AuthStyle: c.AuthStyle}}
	fresh, err := config.TokenSource(ctx, &oauth2.Token{RefreshToken: c.Token.RefreshToken}).Token()
	if err != nil {
		return ""
	}
	c.Token = fresh
	_ = l.save(ctx, c) // unsaved, it still serves this run
	return fresh.AccessToken
}

// wantMore reports whether a refusal asks for more scopes, and keeps them for the next login.
func (l *login) wantMore(ctx context.Context, headers []string) bool {
	challenges, _ := oauthex.ParseWWWAuthenticate(headers)
	i := slices.IndexFunc(challenges, func(c oauthex.Challenge) bool { return c.Params["error"] == "insufficient_scope" })
	if i < 0 {
		return false
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	c := l.load(ctx)
	c.Scopes = union(c.Scopes, strings.Fields(challenges[i].Params["scope"]))
	_ = l.save(ctx, c) // the next refusal names them again
	return true
}

// LoginOptions says how poly makes itself known to the authorization server.
// With none, it registers itself.
type LoginOptions struct {
	ClientID, ClientSecret string
	MetadataURL            string // a client ID metadata document
	Port                   int    // of the callback on 127.0.0.1; any free one if 0
	// Visit sends the user to the page that asks for their consent.
	Visit func(address string)
}

// Login runs the OAuth flow for a remote server, and stores its tokens.
func (m *Manager) Login(ctx context.Context, s *Server, o LoginOptions) error {
	p, l, err := m.loginFor(ctx, s)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, loginTimeout, errors.New("the login was not completed in time; run it again"))
	defer cancel()
	// The server's refusal says where to log in. Without one, the well-known addresses do.
	challenge := &http.Response{StatusCode: http.StatusUnauthorized, Header: http.Header{}, Body: http.NoBody}
	c := m.newClient(s, Front{})
	c.anonymous = true
	probe, _, err := c.connect(ctx, p)
	if demand, ok := errors.AsType[*unauthorized](err); ok {
		challenge.Header["Www-Authenticate"] = demand.challenges
	} else if err != nil {
		return c.public(err)
	} else {
		probe.close()
	}
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", o.Port))
	if err != nil {
		return err
	}
	defer listener.Close()
	handler, err := auth.NewAuthorizationCodeHandler(l.flow(ctx, o, listener))
	if err != nil {
		return err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, p.final.URL, nil)
	if err == nil {
		err = handler.Authorize(ctx, req, challenge)
	}
	return c.public(err)
}

// Logout forgets a server's tokens.
func (m *Manager) Logout(ctx context.Context, s *Server) error {
	_, l, err := m.loginFor(ctx, s)
	if err != nil {
		return err
	}
	return m.Keys.Remove(ctx, l.key)
}

func (m *Manager) loginFor(ctx context.Context, s *Server) (*startPlan, *login, error) {
	p := m.plan(ctx, s)
	l := m.loginOf(p, m.httpClient(p))
	switch {
	case s.URL == "":
		return nil, nil, errors.New("only a server with a url has a login; give a command its token in env")
	case p.err() != nil:
		return nil, nil, p.err()
	case p.pendingScripts() != nil:
		return nil, nil, p.pendingScripts().withheld(s)
	case l == nil:
		return nil, nil, errors.New("the entry has an Authorization header; remove it to log in instead")
	}
	return p, l, nil
}

func (l *login) flow(ctx context.Context, o LoginOptions, listener net.Listener) *auth.AuthorizationCodeHandlerConfig {
	redirect, wanted := "http://"+listener.Addr().String()+"/callback", l.load(ctx).Scopes
	config := &auth.AuthorizationCodeHandlerConfig{
		RedirectURL: redirect, Client: l.client, RequestRefreshToken: true, AcceptUnadvertisedIss: true,
		DynamicClientRegistrationConfig: &auth.DynamicClientRegistrationConfig{Metadata: &oauthex.ClientRegistrationMetadata{
			ClientName: "polycode", RedirectURIs: []string{redirect}, TokenEndpointAuthMethod: "none",
			GrantTypes: []string{"authorization_code", "refresh_token"}, ResponseTypes: []string{"code"},
		}},
		ScopeFilter: func(discovered []string) []string { return union(discovered, wanted) },
		AuthorizationCodeFetcher: func(ctx context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
			return l.consent(ctx, listener, args.URL, o.Visit)
		},
		NewTokenSource: func(_ context.Context, c *oauth2.Config, token *oauth2.Token) (oauth2.TokenSource, error) {
			return oauth2.StaticTokenSource(token), l.save(ctx, &credentials{
				ClientID: c.ClientID, ClientSecret: c.ClientSecret, TokenURL: c.Endpoint.TokenURL, AuthStyle: c.Endpoint.AuthStyle, Scopes: c.Scopes, Token: token,
			})
		},
	}
	if o.MetadataURL != "" {
		config.ClientIDMetadataDocumentConfig = &auth.ClientIDMetadataDocumentConfig{URL: o.MetadataURL}
	}
	if o.ClientID != "" {
		config.PreregisteredClient = &oauthex.ClientCredentials{ClientID: o.ClientID}
		if o.ClientSecret != "" {
			config.PreregisteredClient.ClientSecretAuth = &oauthex.ClientSecretAuth{ClientSecret: o.ClientSecret}
		}
	}
	return config
}

// consent waits for the browser to come back with the state that it was sent with.
func (l *login) consent(ctx context.Context, listener net.Listener, address string, visit func(string)) (*auth.AuthorizationResult, error) {
	page, err := url.Parse(address)
	if err != nil {
		return nil, errors.New("the server's login page has a malformed address")
	}
	// The server chose the page, so the browser is held to the rules of poly's own requests.
	if _, err = l.client.Transport.(guarded).route(page); err == nil && (!isLoopback(page) || l.client.Transport.(guarded).loopback == nil) {
		err = netguard.Guard{}.CheckName(page.Hostname())
	}
	if err != nil {
		return nil, fmt.Errorf("the server's login page is refused: %w", err)
	}
	answers := make(chan url.Values, 1)
	server := &http.Server{ReadHeaderTimeout: refreshTimeout, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Get("state") != page.Query().Get("state") {
			http.NotFound(w, r)
			return
		}
		const done = "You can close this page and go back to poly.\n"
		w.Header().Set("Content-Length", fmt.Sprint(len(done)))
		_, _ = io.WriteString(w, done)
		_ = http.NewResponseController(w).Flush()
		select {
		case answers <- r.URL.Query():
		default:
		}
	})}
	go server.Serve(listener) //nolint:errcheck // it ends at Close
	defer server.Close()
	visit(address)
	select {
	case answer := <-answers:
		if answer.Get("code") == "" {
			return nil, fmt.Errorf("the login was refused: %.200s", answer.Get("error")+" "+answer.Get("error_description"))
		}
		return &auth.AuthorizationResult{Code: answer.Get("code"), State: answer.Get("state"), Iss: answer.Get("iss")}, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}
