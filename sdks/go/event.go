package arauto

import (
	"bytes"
	"encoding/json"
	"net/http"
	"strings"
)

// Event is a verified delivery, in one shape for every dialect.
type Event struct {
	// ID is the same on every retry, move and replay: deduplicate on it.
	// For a sha256= body it comes from an unsigned header, and is empty without that.
	ID string
	// Type is a name such as "charge.paid". New types may appear at any time.
	Type string
	// DeliveryID is empty outside the moonip dialect.
	DeliveryID string
	// Test marks a delivery for which no order may be released.
	Test bool
	// Data is the resource: data.object, data, or the moneyfly dialect's flat body.
	Data json.RawMessage
	// Payload is the whole body.
	Payload json.RawMessage
}

// Parse verifies a delivery as Verify does, and gives its event.
func Parse(body []byte, header http.Header, secrets ...string) (*Event, error) {
	return Options{}.Parse(body, header, secrets...)
}

// Parse is the package's Parse, with these options.
func (o Options) Parse(body []byte, header http.Header, secrets ...string) (*Event, error) {
	received, claimed, err := o.authenticate(body, header, secrets)
	if err != nil {
		return nil, err
	}
	payload := readObject(body)
	if payload == nil {
		return nil, refusal("the signature holds, but the body is not a JSON object")
	}
	// What is signed comes before what is only in a header.
	event := &Event{
		ID:         firstText(claimed.standardID, payload.text("event_id"), payload.text("id"), received.branded("-event-id")),
		Type:       firstText(payload.text("type"), payload.text("event"), received.branded("-event-type")),
		DeliveryID: received.branded("-delivery-id"),
		Test:       strings.EqualFold(received.branded("-test"), "true"),
		Payload:    bytes.Clone(body),
	}
	event.Data = event.Payload
	if data := readObject(payload["data"]); data != nil {
		event.Data = payload["data"]
		// Outside the envelope, "object" is one of the resource's own fields.
		if payload.text("object") == "event" && readObject(data["object"]) != nil {
			event.Data = data["object"]
		}
	}
	return event, nil
}

type object map[string]json.RawMessage

// readObject gives nil for anything but a JSON object.
func readObject(text []byte) object {
	var fields object
	if json.Unmarshal(text, &fields) != nil {
		return nil
	}
	return fields
}

// text gives "" for a field that is missing or is no string.
func (o object) text(name string) string {
	var value string
	if json.Unmarshal(o[name], &value) != nil {
		return ""
	}
	return value
}

func firstText(candidates ...string) string {
	for _, text := range candidates {
		if text != "" {
			return text
		}
	}
	return ""
}
