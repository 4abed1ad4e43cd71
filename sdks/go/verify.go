// Package arauto verifies and reads Arauto's webhooks, in the moonip, moneyfly and standard dialects.
package arauto

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"
)

// DefaultTolerance is how far a signature's time may be from now, either way.
const DefaultTolerance = 5 * time.Minute

var (
	// ErrSignature marks a request that is not a genuine, recent delivery. Answer it with 401.
	ErrSignature = errors.New("arauto: delivery refused")
	// ErrConfiguration marks a mistake of the caller's, such as an empty secret. Answer it with 500.
	ErrConfiguration = errors.New("arauto: bad configuration")
)

// Options changes how deliveries are verified. Its zero value has the defaults.
type Options struct {
	// Tolerance replaces DefaultTolerance. A sha256= signature has no time to check.
	Tolerance time.Duration
	// Now replaces the system's clock.
	Now time.Time
	// SignatureHeader names the header to read. By default it is the only one whose name ends in -signature,
	// a hosting proxy's aside.
	SignatureHeader string
}

// Verify returns nil if one of the secrets signed body recently. The body must be the bytes as they arrived.
// Any other result wraps ErrSignature or ErrConfiguration, and names the likely cause.
func Verify(body []byte, header http.Header, secrets ...string) error {
	return Options{}.Verify(body, header, secrets...)
}

// Verify is the package's Verify, with these options.
func (o Options) Verify(body []byte, header http.Header, secrets ...string) error {
	_, _, err := o.authenticate(body, header, secrets)
	return err
}

func (o Options) authenticate(body []byte, header http.Header, secrets []string) (*headers, *signature, error) {
	secrets, err := trimSecrets(secrets)
	if err != nil {
		return nil, nil, err
	}
	if o.Tolerance < 0 {
		return nil, nil, fmt.Errorf("%w: Tolerance cannot be negative", ErrConfiguration)
	}
	received, err := readHeaders(header, o.SignatureHeader)
	if err != nil {
		return nil, nil, err
	}
	claimed, err := readSignature(received)
	if err != nil {
		return nil, nil, err
	}
	if err := claimed.check(body, secrets); err != nil {
		return nil, nil, err
	}
	// The age is judged last, so that "old" is only ever said of an authentic request.
	if claimed.scheme != legacy {
		err = o.checkAge(claimed.signedAt)
	}
	return received, claimed, err
}

func (o Options) checkAge(signedAt int64) error {
	if o.Now.IsZero() {
		o.Now = time.Now()
	}
	if o.Tolerance == 0 {
		o.Tolerance = DefaultTolerance
	}
	age, direction := o.Now.Unix()-signedAt, "old"
	if age < 0 {
		age, direction = -age, "ahead"
	}
	if float64(age) <= o.Tolerance.Seconds() {
		return nil
	}
	return refusal("the timestamp is %d s %s, and the tolerance is %s: check this machine's clock, "+
		"and verify on arrival rather than after a queue", age, direction, o.Tolerance)
}

// Anybody can sign with an empty key, so one empty secret is an error even beside good ones.
func trimSecrets(secrets []string) ([]string, error) {
	var trimmed []string
	for _, secret := range secrets {
		if secret = strings.TrimSpace(secret); secret != "" && secret != "whsec_" {
			trimmed = append(trimmed, secret)
		}
	}
	if len(trimmed) == 0 || len(trimmed) < len(secrets) {
		return nil, fmt.Errorf("%w: a webhook secret is empty; is its environment variable set?", ErrConfiguration)
	}
	return trimmed, nil
}

func refusal(format string, values ...any) error {
	return fmt.Errorf("%w: %s", ErrSignature, fmt.Sprintf(format, values...))
}
