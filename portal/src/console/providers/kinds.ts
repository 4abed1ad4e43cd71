import type { Provider } from '../../api/types';
import { t } from '../../i18n';

type Kinds = Record<Provider['kind'], [name: string, secret?: string]>;

/** Each format's name, and what its secret is, if it has one. */
export function providerKinds(): Kinds {
  const publicKey = t('The provider’s public key, as PEM.');
  const token = t('The token that the provider sends.');
  const login = t('user:password, for Basic authentication.');
  return {
    pix: [t('Pix API (Efí, Inter and others)')],
    asaas: ['Asaas', token],
    celcoin: ['Celcoin', login],
    pagarme: ['Pagar.me', login],
    pagbank: ['PagBank', token],
    starkbank: ['Stark Bank', publicKey],
    starkinfra: ['Stark Infra', publicKey],
    woovi: ['Woovi', publicKey],
  };
}
