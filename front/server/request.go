package server

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"mrsql/catalog/formats"
	"mrsql/engine"
	"mrsql/internal/fault"
	"mrsql/internal/format/output"
	"mrsql/internal/types"
)

// maxRequest is the most bytes in a body or a URL: the longest SQL when it is escaped, or with parameters.
const maxRequest = 4 << 20

const tableFormat = "table"

// mediaTypes holds that of each format. The format "" is the envelope, and the one that Accept means by JSON.
var mediaTypes = listMediaTypes()

func listMediaTypes() map[string]string {
	byFormat := map[string]string{"": jsonType, tableFormat: "text/plain"}
	for _, o := range formats.Outputs() {
		byFormat[o.Name] = o.MediaType
	}
	return byFormat
}

// request is what a client asks of /query.
type request struct {
	engine.Request
	form output.Options
	// plan adds the stages to the envelope; maxRows, unless negative, cuts its rows short.
	plan    bool
	maxRows int64
	// lateErrors ends the envelope with an error that would else break the connection.
	lateErrors bool
	// quietErrors sends an error under status 200, since a browser logs any other as a fault of the page.
	quietErrors bool
	isDownload  bool
	digest      digest
	// session is the name of one, or "". definitions counts what it keeps after the request.
	session     string
	definitions int
}

func readRequest(w *reply, r *http.Request, at *place) (*request, error) {
	q := &request{maxRows: -1, form: output.Options{Format: acceptedFormat(r.Header.Get("Accept"))}}
	// A browser leaves the semicolons of SQL as they are typed, and ParseQuery refuses them.
	given, err := url.ParseQuery(strings.ReplaceAll(r.URL.RawQuery, ";", "%3B"))
	if err != nil {
		return nil, fault.New(fault.Usage, "the URL's query is not valid: %w", err)
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		for _, value := range given[name] {
			if err := q.set(name, value); err != nil {
				return nil, fault.New(fault.Usage, "the URL's parameter %q: %w", name, err)
			}
		}
	}
	// Even a GET's body is read: until then, net/http does not notice a client that leaves.
	body, err := readBody(w, r, at)
	if err == nil && len(body) > 0 && r.Method == http.MethodPost {
		err = q.setBody(body, r.Header.Get("Content-Type"))
	}
	if err != nil {
		return nil, err
	}
	q.digest = digestOf(given.Encode(), body)
	switch {
	case strings.TrimSpace(q.SQL) == "":
		return nil, fault.New(fault.Usage, "there is no SQL; send it as the body of a POST, or as ?sql=")
	case q.form.Format != "" && (q.plan || q.maxRows >= 0):
		return nil, fault.New(fault.Usage, "plan and max_rows go only with the default format")
	case q.form.Format != "" && (q.lateErrors || q.quietErrors):
		return nil, fault.New(fault.Usage, "late_errors and quiet_errors go only with the default format")
	}
	return q, nil
}

func (q *request) set(name, value string) (err error) {
	switch name {
	case "sql":
		q.SQL = value
	case "param":
		q.Params = append(q.Params, types.TextValue(value))
	case "format":
		q.form.Format = strings.ToLower(value)
		if mediaTypes[q.form.Format] == "" {
			err = errors.New("the formats are " + strings.Join(append(formats.OutputNames(), tableFormat), ", "))
		}
	case "join":
		strategy, err := engine.ParseStrategy(value)
		q.Join = &strategy
		return err
	case "escape_formulas":
		q.form.EscapeFormulas, err = parseSwitch(value)
		q.EscapeFormulas = q.form.EscapeFormulas
	case "nested":
		q.Nested, err = parseSwitch(value)
	case "strict":
		q.Strict, err = parseSwitch(value)
	case "plan":
		q.plan, err = parseSwitch(value)
	case "late_errors":
		q.lateErrors, err = parseSwitch(value)
	case "quiet_errors":
		q.quietErrors, err = parseSwitch(value)
	case "session":
		q.session, err = value, checkKey(value)
	case "max_rows":
		q.maxRows, err = strconv.ParseInt(value, 10, 64)
		if err != nil || q.maxRows < 0 {
			err = errors.New("give a whole number, 0 or more")
		}
	default:
		known := []string{
			"sql", "param", "format", "join", "escape_formulas", "nested", "strict", "plan", "max_rows",
			"late_errors", "quiet_errors", "session",
		}
		err = errors.New("there is none of that name" + fault.Suggest(name, known))
	}
	return err
}

func parseSwitch(value string) (bool, error) {
	on, err := strconv.ParseBool(value)
	if err != nil {
		return false, errors.New("give true or false")
	}
	return on, nil
}

// acceptedFormat returns the format that an Accept header likes best. Plain text is no request for a
// table, which leaves rows out: clients list it by default.
func acceptedFormat(accept string) (format string) {
	best := 0.0
	for item := range strings.SplitSeq(accept, ",") {
		asked, parameters, _ := mime.ParseMediaType(item) // what does not parse matches nothing
		quality, _ := strconv.ParseFloat(cmp.Or(parameters["q"], "1"), 64)
		for name, offered := range mediaTypes {
			if offered == asked && quality > best && name != "json" && name != tableFormat {
				format, best = name, quality
			}
		}
	}
	return format
}

func readBody(w *reply, r *http.Request, at *place) ([]byte, error) {
	body, err := io.ReadAll(io.TeeReader(http.MaxBytesReader(w.ResponseWriter, r.Body, maxRequest), at))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, fault.New(fault.TooLarge, "the request is too large: the limit is 1 MB of SQL, and 4 MB with its parameters")
	} else if errors.Is(err, errQueueFull) {
		return nil, err
	} else if err != nil {
		return nil, fault.New(fault.Usage, "the request's body did not arrive: %w", err)
	}
	return body, nil
}

func (q *request) setBody(body []byte, contentType string) error {
	switch mediaType, _, _ := mime.ParseMediaType(contentType); {
	case q.SQL != "":
		return fault.New(fault.Usage, "give the SQL either as the body or as ?sql=, not as both")
	case mediaType == jsonType:
		return q.decode(body)
	}
	q.SQL = string(body)
	return nil
}

func (q *request) decode(body []byte) error {
	if !utf8.Valid(body) { // the decoder would replace the bytes without a word
		return fault.New(fault.Usage, "the body is not UTF-8 text")
	}
	var message struct {
		SQL    string     `json:"sql"`
		Params parameters `json:"params"`
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&message)
	if err == nil && len(bytes.TrimSpace(body[decoder.InputOffset():])) > 0 {
		err = errors.New("more follows the object")
	}
	if err != nil && fault.KindOf(err) == fault.System {
		return fault.New(fault.Usage, `the body is not JSON of the form {"sql": "…", "params": […]}: %w`, err)
	}
	if err != nil {
		return err
	}
	q.SQL = message.SQL
	return message.Params.giveTo(&q.Request)
}
