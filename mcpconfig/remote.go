package mcpconfig

import (
	"context"
	"errors"
	"net/url"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"polycode/internal/netguard"
)

const (
	lookupTimeout     = 10 * time.Second // for all of a config's names
	concurrentLookups = 32
	// unknown stands for a reference while a URL is parsed.
	unknown = "0000"
)

// remote validates the transports that reach a URL.
type remote struct{}

func (remote) fields() (required, optional string) { return "url", "headers env" }

func (remote) check(e *entry) {
	at := e.url.at
	if at == 0 && !e.expanded {
		return // not text
	}
	e.checkValue("the url", "", e.url)
	address, query, _ := strings.Cut(e.literal(e.url), "?")
	e.checkShell("the url", at, address+strings.ReplaceAll(query, "&", ""))

	raw, hostKnown, schemeKnown := e.preview(e.url).s, true, true
	if before, _, variable := strings.Cut(raw, "${"); variable && !e.expanded {
		var authority string
		_, authority, schemeKnown = strings.Cut(before, "://")
		hostKnown = strings.ContainsAny(authority, "/?#") || strings.HasSuffix(authority, ":")
		if !hostKnown || e.strict() && !strings.ContainsAny(authority, "/?#") {
			e.add(e, e.lenience(), RuleURLVariable, at, "a variable chooses the host, so it cannot be checked before connecting; write the host out")
		}
		raw = replace(raw, func(reference) string { return unknown })
	}
	if !schemeKnown {
		return
	}
	scheme, rest, _ := strings.Cut(raw, "://")
	authority := rest[:strings.IndexAny(rest+"/", "/?#")]
	if !strings.EqualFold(scheme, "https") {
		e.refuse(RuleURLHTTPS, at, "the url does not start with https://; use https, or for a server on this machine run `poly mcp grant NAME --loopback`")
	}
	if i := strings.LastIndexByte(authority, '@'); i >= 0 {
		e.refuse(RuleURLUserinfo, at, "the url has a user name or password before its host; send them in an Authorization header")
		raw = scheme + "://" + rest[i+1:]
	}
	if hostKnown {
		e.checkHost(raw)
	}
}

func (e *entry) checkHost(raw string) {
	at := e.url.at
	u, err := url.Parse(raw)
	if err != nil || u.Hostname() == "" {
		e.refuse(RuleURLSyntax, at, "the url is malformed; write https://HOST/PATH")
		return
	}
	if _, err := strconv.ParseUint("0"+u.Port(), 10, 16); err != nil {
		e.refuse(RuleURLSyntax, at, "the url's port is out of range; use one up to 65535")
	}
	host := u.Hostname()
	if !isASCII(host) {
		e.refuse(RuleLookAlike, at, "the host holds a character that is not ASCII; retype it, or use its xn-- form")
	}
	var refused *netguard.Refused
	switch err := (netguard.Guard{}).CheckName(host); {
	case errors.As(err, &refused):
		e.refusePrivate(refused)
	case err != nil:
		e.refuse(RuleURLSyntax, at, "the url's host is neither a name nor an address; write https://HOST/PATH")
	case isASCII(host) && len(findSecrets(host)) == 0:
		e.host = host
	}
}

func (e *entry) refusePrivate(refused *netguard.Refused) {
	fix := "use a public host"
	if refused.Class == netguard.Loopback && !e.strict() {
		fix += ", or allow this server with `poly mcp grant NAME --loopback`"
	}
	e.refuse(RuleURLPrivate, e.url.at, "the url leads to an address that is not public (%s); %s", refused.Class, fix)
}

// resolveHosts looks each name up once. A name that gives no answer is refused.
func (c *checker) resolveHosts(ctx context.Context) {
	if c.Offline {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	verdicts := map[string]*error{}
	var lookups errgroup.Group
	lookups.SetLimit(concurrentLookups)
	for _, e := range c.entries[:min(len(c.entries), c.limit.servers)] {
		if e.host != "" && verdicts[e.host] == nil {
			verdict := new(error)
			verdicts[e.host] = verdict
			lookups.Go(func() error {
				_, *verdict = netguard.Guard{Resolver: c.Resolver}.Resolve(ctx, e.host)
				return nil
			})
		}
	}
	_ = lookups.Wait()
	for _, e := range c.entries {
		var refused *netguard.Refused
		switch verdict := verdicts[e.host]; {
		case verdict == nil || *verdict == nil:
		case errors.As(*verdict, &refused):
			e.refusePrivate(refused)
		default:
			e.refuse(RuleURLPrivate, e.url.at, "the host %s could not be looked up, so it is not known to be public; check its spelling and the network", quoted(e.host))
		}
	}
}
