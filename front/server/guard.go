package server

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// guard refuses what a page of another site could make a browser send, and a request without the token.
func (s *Server) guard(r *http.Request, public bool) error {
	switch site := r.Header.Get("Sec-Fetch-Site"); {
	case s.loopback && !namesLoopback(r.Host): // a name that DNS was made to point here
		return refusal{http.StatusForbidden, "this server answers only to the Host localhost, or to a loopback address"}
	case !sameOrigin(r), !public && (site == "cross-site" || site == "same-site"): // images and links have no Origin
		return refusal{http.StatusForbidden, "requests from another site's Origin are refused"}
	case !public && !s.admits(r):
		return refusal{http.StatusUnauthorized, "this server needs its token, in the header Authorization: Bearer TOKEN"}
	}
	return nil
}

func namesLoopback(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	address, err := netip.ParseAddr(name)
	return strings.EqualFold(name, "localhost") || err == nil && address.IsLoopback()
}

func sameOrigin(r *http.Request) bool {
	given := r.Header.Get("Origin")
	if given == "" {
		return true
	}
	origin, err := url.Parse(given)
	return err == nil && origin.Host != "" && strings.EqualFold(origin.Host, r.Host)
}

func (s *Server) admits(r *http.Request) bool { return s.Token == "" || s.showsToken(r) }

// serveAccess lets the console ask for the token without a failed request. It tells no more than a 401 does.
func (s *Server) serveAccess(w *reply, r *http.Request) error {
	return w.json(map[string]bool{"admitted": s.admits(r)})
}

// showsToken compares digests, so that its time tells neither the token's content nor its length.
func (s *Server) showsToken(r *http.Request) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	shown, wanted := sha256.Sum256([]byte(strings.TrimSpace(token))), sha256.Sum256([]byte(s.Token))
	return strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare(shown[:], wanted[:]) == 1
}
