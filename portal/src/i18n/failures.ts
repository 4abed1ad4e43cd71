import type { CancelReason, Check, FailureCode } from '../api/types';
import { t } from '.';

export interface Explanation {
  title: string;
  advice: string;
}

function adviceForStatus(status: number): string {
  if (status === 401 || status === 403)
    return t(
      'It turned the request down. Check that it uses the current secret and verifies the raw body, and that no firewall or login stands in front of it.',
    );
  if (status === 404 || status === 410) return t('Nothing lives at this path. Check the URL of the endpoint.');
  if (status === 405) return t('The route must accept POST.');
  if (status >= 502 && status <= 504) return t('A proxy answered, but the application behind it is down or too slow.');
  if (status >= 500) return t('Your code failed while handling the event. Look in its logs at this time.');
  return t('Only a 2xx answer confirms a delivery. Answer 200 even to events that you ignore.');
}

export function explainFailure(code: FailureCode, statusCode: number | null): Explanation {
  const status = statusCode ?? 0;
  const explanations: Record<FailureCode, [title: string, advice: string]> = {
    HTTP_STATUS: [t('Your server answered {status}', { status }), adviceForStatus(status)],
    REDIRECT: [
      t('Your server redirected the request'),
      t('Redirects are not followed. Save the final URL in the endpoint.'),
    ],
    RATE_LIMITED: [
      t('Your server asked us to slow down'),
      t('A 429 uses an attempt. Raise the rate limit of this route.'),
    ],
    TIMEOUT: [t('Your server took too long'), t('Answer 200 at once, and do the heavy work in a queue.')],
    DNS_FAILURE: [t('The domain was not found'), t('Check the spelling of the URL and the DNS records of the domain.')],
    CONNECTION_REFUSED: [
      t('The connection was refused'),
      t('Nothing answers at this address and port. Check that the server is up and that the firewall lets us in.'),
    ],
    CONNECTION_BROKEN: [
      t('The connection broke before the answer'),
      t('Your server or its proxy hung up. Look for a crash or a restart at this time.'),
    ],
    INVALID_RESPONSE: [t('The answer was not valid HTTP'), t('Check that the URL and its port lead to a web server.')],
    TARGET_NOT_ALLOWED: [t('This address is not allowed'), t('The URL must use HTTPS and lead to a public address.')],
    TLS_INCOMPLETE_CHAIN: [
      t('The certificate chain is incomplete'),
      t('Serve the intermediate certificate too (fullchain.pem). Browsers hide this fault.'),
    ],
    TLS_EXPIRED: [t('The certificate has expired'), t('Renew it and reload your server.')],
    TLS_WRONG_HOST: [t('The certificate is for another domain'), t('Issue one that covers the domain in the URL.')],
    TLS_UNTRUSTED: [t('The certificate is not trusted'), t('Use one from a public authority, not a self-signed one.')],
    TLS_FAILURE: [t('The secure connection failed'), t('Check that this port speaks HTTPS, with TLS 1.2 or later.')],
    TLS_CLIENT_CERTIFICATE: [
      t('Your server wants another client certificate'),
      t('Give the endpoint a valid certificate and key, from an authority that your server trusts.'),
    ],
    FIREWALL_CHALLENGE: [
      t('A firewall answered in place of your server'),
      t('Ask your host to exempt this URL from its bot protection.'),
    ],
    OAUTH2_FAILURE: [
      t('No OAuth2 token could be obtained'),
      t('Check that the token server is up, and check the token URL, client id, secret and scope.'),
    ],
    PROXY_FAILURE: [
      t('Our proxy could not reach your server'),
      t('Check that the server is up and that the firewall lets us in. If so, contact support.'),
    ],
    SENDER_FAULT: [
      t('We could not send it'),
      t('The fault is ours, and uses no attempt. Nothing needs to change on your side.'),
    ],
  };
  const [title, advice] = explanations[code];
  return { title, advice };
}

export function explainCancellation(reason: CancelReason): string {
  return {
    ENDPOINT_REPLACED: t('Another endpoint took over this failing delivery.'),
    ENDPOINT_INACTIVE: t('Its endpoint was deactivated, or stopped taking this event.'),
    ENDPOINT_DELETED: t('Its endpoint was deleted.'),
    DATA_ERASED: t('The personal data in it was erased.'),
  }[reason];
}

export function explainCheck(code: Check['code']): Explanation {
  const explanations: Record<Check['code'], [title: string, advice: string]> = {
    accepts_signed: [t('Accepts a signed event'), t('Check the URL and the secret, and answer 2xx.')],
    accepts_odd_body: [t('Accepts odd spacing and accents'), t('Verify the raw body, before any JSON parsing.')],
    accepts_repeat: [t('Accepts a repeated event'), t('Answer 2xx to an event that you have already handled.')],
    accepts_unknown_type: [
      t('Accepts an unknown event type'),
      t('Answer 2xx to types that you do not know, and ignore them.'),
    ],
    rejects_wrong_signature: [
      t('Rejects a wrong signature'),
      t('Anyone could forge a payment. Verify the signature and answer 401.'),
    ],
    rejects_missing_signature: [t('Rejects a missing signature'), t('Answer 401 when the signature header is absent.')],
    rejects_stale_signature: [t('Rejects an old signature'), t('Refuse timestamps more than 5 minutes old.')],
    answers_in_time: [t('Answers within 5 seconds'), t('Answer 200 at once, and do the heavy work in a queue.')],
  };
  const [title, advice] = explanations[code];
  return { title, advice };
}
