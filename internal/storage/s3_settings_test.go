package storage

import (
	"errors"
	"os"
	"testing"
)

func TestWithoutAHomeTheWorkingFolderIsNone(t *testing.T) {
	t.Chdir(t.TempDir())
	names := []string{
		"HOME", "USERPROFILE", "AWS_PROFILE", "AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE",
		"AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3",
	}
	for _, name := range names {
		t.Setenv(name, "")
	}
	err := errors.Join(os.Mkdir(".aws", 0o777),
		os.WriteFile(".aws/config", []byte("[default]\nendpoint_url = http://127.0.0.1:9\n"), 0o666))
	if err != nil {
		t.Fatal(err)
	}
	if settings, err := (Config{}).S3Settings(); err != nil {
		t.Error(err)
	} else if settings.Endpoint != "" {
		t.Error("the endpoint is", settings.Endpoint)
	}
}
