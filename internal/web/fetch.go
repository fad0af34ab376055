// Package web fetches a public page as text for a model.
package web

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"polycode/internal/netguard"
)

// The limits of one fetch.
const (
	MaxURL  = 8 << 10
	MaxBody = 5 << 20 // after decompression; the rest is left out
	Timeout = 30 * time.Second
)

// Target is an address that passed every check that needs no look-up.
type Target struct {
	Host string // canonical
	url  url.URL
}

func (t Target) String() string { return t.url.String() }

// Client fetches through its guard. It sends no cookie or credential.
type Client struct{ Guard netguard.Guard }

// Parse judges an address by its spelling alone. Nothing is looked up.
func (c Client) Parse(address string) (Target, error) {
	if len(address) > MaxURL {
		return Target{}, fmt.Errorf("the URL is over the limit of %d bytes", MaxURL)
	}
	u, err := url.Parse(strings.TrimSpace(address))
	switch {
	case err != nil:
		return Target{}, fmt.Errorf("not a URL: %w", errors.Unwrap(err))
	case u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "":
		return Target{}, errors.New("give a whole URL that starts with http:// or https://")
	case u.User != nil:
		return Target{}, errors.New("the URL holds a user name or password; leave it out")
	}
	host, err := netguard.Canonical(u.Hostname())
	if err == nil {
		err = c.Guard.CheckName(host)
	}
	if err != nil {
		return Target{}, err
	}
	// What is asked about is what is contacted.
	u.Host = strings.TrimSuffix(net.JoinHostPort(host, u.Port()), ":")
	u.RawQuery, u.Fragment = strings.ReplaceAll(u.RawQuery, " ", "%20"), ""
	return Target{Host: host, url: *u}, nil
}

// Page is a server's answer.
type Page struct {
	Status   int
	Redirect string // where the server points; it was not followed
	Text     string // Markdown, if the server sent HTML
}

// Get fetches one address. An answer of any status is a Page.
func (c Client) Get(ctx context.Context, t Target) (Page, error) {
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	page, err := c.get(ctx, &t.url)
	if errors.Is(err, context.DeadlineExceeded) {
		return Page{}, fmt.Errorf("no whole page from %s within %s; try another address", t.Host, Timeout)
	}
	if inner, ok := errors.AsType[*url.Error](err); ok {
		err = inner.Err
	}
	return page, err
}

func (c Client) get(ctx context.Context, u *url.URL) (Page, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return Page{}, err
	}
	request.Header.Set("User-Agent", "polycode")
	request.Header.Set("Accept", "text/markdown, text/html;q=0.9, */*;q=0.8")
	client := c.Guard.Client()
	defer client.CloseIdleConnections()
	response, err := client.Do(request)
	if err != nil {
		return Page{}, err
	}
	defer response.Body.Close()
	page := Page{Status: response.StatusCode}
	if to, err := response.Location(); err == nil && page.Status/100 == 3 {
		page.Redirect = to.String()
		return page, nil
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, MaxBody+1))
	if err != nil {
		return Page{}, err
	}
	page.Text, err = readable(ctx, body, response.Header.Get("Content-Type"), u)
	if len(body) > MaxBody {
		page.Text += fmt.Sprintf("\n\n[Only the first %d MiB of this page were fetched.]", MaxBody>>20)
	}
	return page, err
}

func readable(ctx context.Context, body []byte, contentType string, base *url.URL) (string, error) {
	sniffed := http.DetectContentType(body)
	kind, _, _ := mime.ParseMediaType(cmp.Or(contentType, sniffed))
	encoding, _, declared := charset.DetermineEncoding(body, contentType)
	// The guess goes by the first KiB alone, which is often plain ASCII.
	if declared || !utf8.Valid(body[:max(bytes.LastIndexAny(body, " \n<"), 0)]) {
		body, _ = encoding.NewDecoder().Bytes(body) // it replaces what is invalid
	}
	if bytes.IndexByte(body[:min(len(body), 8<<10)], 0) >= 0 || kind == "application/pdf" || sniffed == "application/pdf" {
		return "", fmt.Errorf("the answer is %s, not text; if you need it, download it with a command", kind)
	}
	if body = bytes.TrimPrefix(body, []byte("\ufeff")); kind == "text/html" || kind == "application/xhtml+xml" {
		return markdown(ctx, body, base)
	}
	return strings.ToValidUTF8(string(body), "\uFFFD"), nil
}
