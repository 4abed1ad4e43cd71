package arauto

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"regexp"
	"strconv"
	"strings"
)

type scheme int

const (
	legacy      scheme = iota // sha256=<hex>, over the body
	timestamped               // t=<time>,v1=<hex>, over "<time>.<body>"
	standard                  // v1,<base64>, over "<webhook-id>.<webhook-timestamp>.<body>"
)

var (
	wholeSeconds     = regexp.MustCompile(`^\d{1,15}$`)
	leadingTimestamp = regexp.MustCompile(`^\d+\.`)
	standardSecret   = regexp.MustCompile(`^(?:whsec_)?([A-Za-z0-9+/]{2,})={0,2}$`)
)

// signature is what a signature header claims.
type signature struct {
	scheme       scheme
	digests      []string // There are two while a secret is being rotated.
	signedPrefix string
	signedAt     int64
	standardID   string
}

func readSignature(received *headers) (*signature, error) {
	value := received.get(received.signatureName)
	if value == "" {
		return nil, refusal("the signature is empty")
	}
	if digests := valuesAfter("v1,", value); digests != nil {
		id, timestamp := received.get("webhook-id"), received.get("webhook-timestamp")
		if id == "" || timestamp == "" {
			return nil, refusal("a Standard Webhooks signature also needs webhook-id and webhook-timestamp")
		}
		return withTime(signature{scheme: standard, digests: digests, signedPrefix: id + ".", standardID: id}, timestamp)
	}
	if digests := valuesAfter("v1=", value); digests != nil {
		return withTime(signature{scheme: timestamped, digests: digests}, firstText(valuesAfter("t=", value)...))
	}
	if digests := valuesAfter("sha256=", value); digests != nil {
		return &signature{scheme: legacy, digests: digests}, nil
	}
	return nil, refusal("the signature is not in a known form: t=...,v1=... or sha256=... or v1,...")
}

func withTime(s signature, timestamp string) (*signature, error) {
	if !wholeSeconds.MatchString(timestamp) {
		return nil, refusal("the signature's timestamp is not a whole number of seconds")
	}
	s.signedAt, _ = strconv.ParseInt(timestamp, 10, 64) // Fifteen digits always fit.
	s.signedPrefix += timestamp + "."
	return &s, nil
}

// valuesAfter gives the values with this label, among entries parted by commas or spaces.
// "v1,v1,X" gives both "v1" and "X".
func valuesAfter(label, header string) []string {
	var values []string
	for _, word := range strings.Fields(header) {
		for more := true; more; _, word, more = strings.Cut(word, ",") {
			rest, labelled := strings.CutPrefix(word, label)
			if value, _, _ := strings.Cut(rest, ","); labelled && value != "" {
				values = append(values, value)
			}
		}
	}
	return values
}

func (s *signature) check(body []byte, secrets []string) error {
	// Otherwise a captured `t=T,v1=X` would pass for ever, as `sha256=X` over "T.body".
	if s.scheme == legacy && leadingTimestamp.Match(body) {
		return refusal("a timestamped signature was presented as a sha256= one")
	}
	for _, secret := range secrets {
		key, encode := []byte(secret), hex.EncodeToString
		if s.scheme == standard {
			key, encode = standardKey(secret), base64.StdEncoding.EncodeToString
		}
		// The sender picks the scheme, so a secret that does not suit it is a mismatch, not the caller's mistake.
		if len(key) == 0 {
			continue
		}
		mac := hmac.New(sha256.New, key)
		mac.Write([]byte(s.signedPrefix))
		mac.Write(body)
		expected := []byte(encode(mac.Sum(nil)))
		for _, digest := range s.digests {
			if hmac.Equal(expected, []byte(digest)) {
				return nil
			}
		}
	}
	if len(body) == 0 {
		return refusal("the body is empty: did something read the request before this handler?")
	}
	return refusal("the signature does not match: check that the secret is this endpoint's, " +
		"and that the body is the raw bytes received, not JSON decoded and encoded again")
}

func standardKey(secret string) []byte {
	found := standardSecret.FindStringSubmatch(secret)
	if found == nil {
		return nil
	}
	// An imported secret may be badly padded. The server ignores a last digit that makes no whole byte.
	digits := found[1]
	if len(digits)%4 == 1 {
		digits = digits[:len(digits)-1]
	}
	key, _ := base64.RawStdEncoding.DecodeString(digits) // The pattern has let only base64 through.
	return key
}
