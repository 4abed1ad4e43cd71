import type { ApiError } from '../api/client';
import { language, t } from '.';
import { errorMessages } from './error-codes';

/** What an error's code means on one screen, where that is more exact than its usual sentence. */
export type Reasons = Record<string, string>;

/** These are written for programmers, so the portal's words replace them in English too. */
const REWORDED = ['REQUEST_IN_PROGRESS', 'IDEMPOTENCY_KEY_REUSED', 'OUTCOME_UNKNOWN', 'ROLE_FORBIDDEN'];

function translated({ status, body: { code = '', event = '', replacement = '' } }: ApiError): string {
  if (status === 0) return t('The server could not be reached. Check your connection.');
  const message = errorMessages.get(code);
  if (message) return t(message, { event, replacement });
  // A proxy's own answer has no code.
  return status >= 500 ? t('The server could not answer. Try again in a moment.') : t('The request was refused.');
}

/** In English the server's own sentence is the more exact. */
export function explainError(error: ApiError, reasons: Reasons = {}): string {
  const { code = '', message } = error.body;
  const serverSaysItBest = language.get() === 'en' && !REWORDED.includes(code) && message;
  return reasons[code] ?? (serverSaysItBest || translated(error));
}

/** What a field must hold, for a refusal whose code says only that it is invalid. */
function ruleOf(field: string): string | undefined {
  const rules: Record<string, string> = {
    url: t('Enter a whole URL with no spaces, such as https://your-shop.example/webhooks.'),
    id: t('Use up to 128 letters, digits and signs, with no spaces or accents.'),
    document: t('Enter a CPF or CNPJ.'),
  };
  return rules[field];
}

/** `field` may be a path, such as `oauth2.tokenUrl`. It also takes the errors of whatever lies under it. */
export function fieldError(error: ApiError | null, field: string): string | undefined {
  const reasons = Object.entries(error?.body.fieldErrors ?? {})
    .filter(([name]) => name === field || name.startsWith(`${field}.`))
    .flatMap(([name, reasons]) => reasons.map((reason) => `${name.slice(field.length + 1)} ${reason}`.trim()));
  if (!error || reasons.length === 0) return undefined;
  // The server's reasons continue the field's name: "must be…".
  if (language.get() === 'en') return reasons.join('; ').replace(/^./, (first) => first.toUpperCase());
  return (error.body.code === 'VALIDATION_ERROR' && ruleOf(field)) || translated(error);
}

/** For the one mistake that is usual in a required field, the server's rule is more than a reader needs. */
export function requiredError(error: ApiError | null, field: string, value: string): string | undefined {
  const reason = fieldError(error, field);
  return reason && (value.trim() ? reason : t('Fill in this field.'));
}
