package server

import (
	"crypto/rand"
	"mime"
	"net/http"
	"sync"
	"time"

	"mrsql/internal/fault"
)

const ticketLifetime = time.Minute

var errNoTicket = refusal{http.StatusNotFound, "this download was fetched already, or has expired; ask for it again"}

// ticket is a query that waits to be fetched. A browser saves only a link's reply straight to disk, and a link cannot
// show the token, so a secret that serves once takes its place.
type ticket struct {
	request *request
	// place bounds how many wait, and what they hold.
	place *place
}

type tickets struct {
	mu       sync.Mutex
	bySecret map[string]*ticket
}

func (ts *tickets) issue(t *ticket) (secret string) {
	secret = rand.Text()
	ts.mu.Lock()
	defer ts.mu.Unlock()
	ts.bySecret[secret] = t
	time.AfterFunc(ticketLifetime, func() {
		if unused := ts.take(secret); unused != nil {
			unused.place.leave()
		}
	})
	return secret
}

func (ts *tickets) take(secret string) *ticket {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	t := ts.bySecret[secret]
	delete(ts.bySecret, secret)
	return t
}

func (s *Server) offerDownload(w *reply, r *http.Request) error {
	place, err := s.queue.enter()
	if err != nil {
		return err
	}
	q, err := readRequest(w, r, place)
	if err == nil && (q.form.Format == "" || q.form.Format == tableFormat) {
		err = fault.New(fault.Usage, "a download needs the format of a file, such as ?format=csv")
	}
	if err != nil {
		place.leave()
		return err
	}
	q.ReadOnly, q.isDownload = true, true
	return w.json(map[string]string{"ticket": s.tickets.issue(&ticket{request: q, place: place})})
}

// download runs a ticket's query. The ticket is also the key of that run.
func (s *Server) download(w *reply, r *http.Request) error {
	secret := r.PathValue("ticket")
	t := s.tickets.take(secret)
	if t == nil {
		return errNoTicket
	}
	defer t.place.leave()
	name := "result." + t.request.form.Format
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	return s.answerOnce(w, r, t.request, secret)
}
