package arauto_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"arauto"
)

const secret = "a-secret-for-these-tests"

// lines is a header's value in the vectors: one string, or several.
type lines []string

func (l *lines) UnmarshalJSON(text []byte) error {
	if text[0] == '"' {
		text = []byte("[" + string(text) + "]")
	}
	return json.Unmarshal(text, (*[]string)(l))
}

func TestSharedVectors(t *testing.T) {
	var file struct {
		Now   int64
		Cases []struct {
			Name, Expect, Body, SignatureHeader string
			Secrets                             []string
			Headers                             map[string]lines
		}
	}
	text, err := os.ReadFile("../signature-vectors.json")
	if err := errors.Join(err, json.Unmarshal(text, &file)); err != nil || len(file.Cases) == 0 {
		t.Fatal("no vectors: ", err)
	}
	outcomes := map[string]error{"valid": nil, "invalid": arauto.ErrSignature, "error": arauto.ErrConfiguration}
	for _, vector := range file.Cases {
		t.Run(vector.Name, func(t *testing.T) {
			header := http.Header{}
			for name, values := range vector.Headers {
				header[name] = values
			}
			options := arauto.Options{Now: time.Unix(file.Now, 0), SignatureHeader: vector.SignatureHeader}
			want := outcomes[vector.Expect]
			if err := options.Verify([]byte(vector.Body), header, vector.Secrets...); !errors.Is(err, want) {
				t.Errorf("Verify gave %v, want %v", err, want)
			}
			event, err := options.Parse([]byte(vector.Body), header, vector.Secrets...)
			if !errors.Is(err, want) || (event == nil) != (want != nil) {
				t.Fatalf("Parse gave %v and %v, want %v", event, err, want)
			}
			if event != nil && (string(event.Payload) != vector.Body || event.Type == "") {
				t.Errorf("Parse gave %+v", event)
			}
		})
	}
}

func signed(body string, age time.Duration, pairs ...string) http.Header {
	signedAt := time.Now().Add(-age).Unix()
	mac := hmac.New(sha256.New, []byte(secret))
	fmt.Fprintf(mac, "%d.%s", signedAt, body)
	header := http.Header{"X-Acme-Signature": {fmt.Sprintf("t=%d,v1=%x", signedAt, mac.Sum(nil))}}
	for ; len(pairs) > 0; pairs = pairs[2:] {
		header.Set(pairs[0], pairs[1])
	}
	return header
}

func TestReadsEachShapeOfBody(t *testing.T) {
	const flat = `{"event":"deposit.paid","event_id":"evt_2"}`
	for _, each := range []struct {
		body    string
		headers []string
		want    string
	}{
		{
			`{"id":"evt_1","object":"event","type":"charge.paid","data":{"object":{"n":9007199254740993}}}`,
			[]string{"X-Acme-Delivery-Id", "d1", "X-Acme-Event-Id", "forged", "webhook-id", "forged", "X-AB-Test", "true"},
			`evt_1|charge.paid|d1|false|{"n":9007199254740993}`,
		},
		{flat, []string{"X-Acme-Test", "true"}, "evt_2|deposit.paid||true|" + flat},
		{
			`{"event":"kyc.approved","data":{"object":{"a":1}}}`,
			[]string{"X-Acme-Event-Id", "evt_3"},
			`evt_3|kyc.approved||false|{"object":{"a":1}}`,
		},
	} {
		event, err := arauto.Parse([]byte(each.body), signed(each.body, 0, each.headers...), "another", secret+"\n")
		if err != nil {
			t.Fatal(err)
		}
		got := fmt.Sprintf("%s|%s|%s|%t|%s", event.ID, event.Type, event.DeliveryID, event.Test, event.Data)
		if got != each.want {
			t.Errorf("got %s, want %s", got, each.want)
		}
	}
}

func TestNamesTheMistake(t *testing.T) {
	body := []byte("{}")
	_, notObject := arauto.Parse([]byte("null"), signed("null", 0), secret)
	for want, err := range map[string]error{
		"not a JSON object":  notObject,
		"body is empty":      arauto.Verify(nil, signed("{}", 0), secret),
		"s old":              arauto.Options{Tolerance: time.Minute}.Verify(body, signed("{}", 2*time.Minute), secret),
		"s ahead":            arauto.Verify(body, signed("{}", -time.Hour), secret),
		"secret is empty":    arauto.Verify(body, signed("{}", 0), secret, " "),
		"variable set":       arauto.Verify(body, signed("{}", 0)),
		"cannot be negative": arauto.Options{Tolerance: -1}.Verify(body, signed("{}", 0), secret),
		"no header":          arauto.Verify(body, nil, secret),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
