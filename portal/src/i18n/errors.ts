import type { ApiError } from '../api/client';
import { language, t } from '.';

function knownReason({ status, body }: ApiError): string | undefined {
  if (status === 0) return t('The server could not be reached. Check your connection.');
  if (status >= 500) return t('The server could not answer. Try again in a moment.');
  if (status === 429) return t('Too many requests. Wait a moment and try again.');
  const reasons: Record<string, string> = {
    READ_ONLY: t('This link is read-only.'),
    HTTPS_REQUIRED: t('The URL must start with https://.'),
    TARGET_NOT_ALLOWED: t('The URL must use HTTPS and lead to a public address.'),
    NOT_REPLAYABLE: t('Only a failing or cancelled delivery can be replayed.'),
    NOWHERE_TO_REPLAY: t('No active endpoint is waiting for this event. Create or activate one.'),
    PAUSED: t('Sending is paused'),
    LEGACY_WEBHOOK_EVENT: t('{event} is a retired name. Use {replacement}.', {
      event: body.event ?? '',
      replacement: body.replacement ?? '',
    }),
  };
  return reasons[body.code ?? ''];
}

/** The server's English is the more exact, so it stands wherever no translation is needed or known. */
export function explainError(error: ApiError): string {
  const serverSaysItBest = language.get() === 'en' && error.body.message;
  return serverSaysItBest || (knownReason(error) ?? error.message);
}

export function fieldError(error: ApiError | null, field: string): string | undefined {
  const reasons = Object.entries(error?.body.fieldErrors ?? {})
    .filter(([name]) => name.split(/[.[]/)[0] === field)
    .flatMap(([, reasons]) => reasons);
  if (!error || reasons.length === 0) return undefined;
  // The server's reasons continue the field's name: "must be…".
  const sentence = reasons.join('; ').replace(/^./, (first) => first.toUpperCase());
  return (language.get() !== 'en' && knownReason(error)) || sentence;
}

/** For the one mistake that is usual in a name, the server's rule is more than a reader needs. */
export function nameError(error: ApiError | null, name: string): string | undefined {
  const reason = fieldError(error, 'name');
  return reason && (name.trim() ? reason : t('Enter a name.'));
}
