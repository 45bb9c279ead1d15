package s3

import (
	"sync"
	"time"

	"github.com/minio/minio-go/v7/pkg/credentials"

	"mrsql/internal/storage"
)

// rereadAfter is how long keys are used before their files are read again. Tests shorten it.
var rereadAfter = time.Second

// renewing is a credentials.Provider that follows the settings as they change.
type renewing struct {
	config storage.Config
	// role renews itself before it expires.
	role *credentials.Credentials

	mu       sync.Mutex
	settings *storage.S3Settings
	read     time.Time
}

func newRenewing(config storage.Config, settings *storage.S3Settings) *renewing {
	return &renewing{config: config, role: credentials.NewIAM(""), settings: settings, read: time.Now()}
}

// current returns the settings. The last ones stand while a file is being rewritten, and so is damaged or lacks keys.
func (r *renewing) current() *storage.S3Settings {
	r.mu.Lock()
	defer r.mu.Unlock()
	if time.Since(r.read) < rereadAfter {
		return r.settings
	}
	r.read = time.Now()
	settings, err := r.config.S3Settings()
	if err == nil && settings.KeyID != "" && settings.Secret != "" {
		r.settings = settings
	}
	return r.settings
}

func (r *renewing) anonymous() bool {
	s := r.current()
	return s.KeyID == "" && !s.UseInstanceRole
}

// IsExpired has the client ask before each request.
func (r *renewing) IsExpired() bool { return true }

func (r *renewing) Retrieve() (credentials.Value, error) { return r.RetrieveWithCredContext(nil) }

func (r *renewing) RetrieveWithCredContext(cc *credentials.CredContext) (credentials.Value, error) {
	s := r.current()
	if s.KeyID == "" && s.UseInstanceRole {
		return r.role.GetWithContext(cc)
	}
	return credentials.NewStaticV4(s.KeyID, s.Secret, s.SessionToken).GetWithContext(cc) // anonymous if there are none
}
