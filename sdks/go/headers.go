package arauto

import (
	"net/http"
	"slices"
	"strings"
)

const signatureSuffix = "-signature"

// Hosting proxies add these to the requests that they pass on. They are never the delivery's signature.
var proxySignatures = []string{"x-vercel-proxy-signature", "fly-src-signature"}

// headers holds a request's headers by lower-case name, and knows which of them has the signature.
type headers struct {
	values        map[string][]string
	signatureName string
}

// A map that was built by hand, as in a cloud function, may have names that http.Header.Get would miss.
func readHeaders(header http.Header, chosen string) (*headers, error) {
	h := &headers{values: map[string][]string{}, signatureName: strings.ToLower(strings.TrimSpace(chosen))}
	for name, values := range header {
		name = strings.ToLower(name)
		h.values[name] = append(h.values[name], values...)
	}
	if h.signatureName != "" {
		if _, found := h.values[h.signatureName]; !found {
			return nil, refusal("the request has no %s header", chosen)
		}
		return h, nil
	}
	names := slices.DeleteFunc(h.namesEndingIn(signatureSuffix), func(name string) bool {
		return slices.Contains(proxySignatures, name)
	})
	switch len(names) {
	case 0:
		return nil, refusal("the request has no header whose name ends in -signature")
	case 1:
		h.signatureName = names[0]
		return h, nil
	default:
		return nil, refusal("the request has several signature headers, %q: name one in Options.SignatureHeader", names)
	}
}

func (h *headers) get(name string) string {
	return strings.TrimSpace(strings.Join(h.values[name], ", "))
}

// branded("-test") is X-Acme-Test beside X-Acme-Signature, and never a proxy's X-AB-Test.
func (h *headers) branded(suffix string) string {
	if brand, found := strings.CutSuffix(h.signatureName, signatureSuffix); found {
		return h.get(brand + suffix)
	}
	// A signature that a proxy renamed tells nothing of the brand.
	if names := h.namesEndingIn(suffix); len(names) > 0 {
		return h.get(names[0])
	}
	return ""
}

func (h *headers) namesEndingIn(suffix string) []string {
	var names []string
	for name := range h.values {
		if strings.HasSuffix(name, suffix) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
