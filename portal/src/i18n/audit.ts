import type { AuditEntry } from '../api/types';
import { t } from '.';

export const actionNames = (): Record<AuditEntry['action'], string> => ({
  'endpoint.created': t('Endpoint created'),
  'endpoint.updated': t('Endpoint changed'),
  'endpoint.deleted': t('Endpoint deleted'),
  'endpoint.recovery_started': t('Recovery started'),
  'secret.rotated': t('Secret rotated'),
  'delivery.replayed': t('Delivery replayed'),
  'deliveries.replayed': t('Deliveries replayed'),
  'replay.started': t('Replay started'),
  'replay.stopped': t('Replay stopped'),
  'tenant.created': t('Tenant created'),
  'tenant.updated': t('Tenant changed'),
  'key.created': t('Key created'),
  'key.revoked': t('Key revoked'),
  'portal_link.created': t('Portal link created'),
  'portal_links.ended': t('Portal links ended'),
  'staff_key.created': t('Staff key created'),
  'staff_key.revoked': t('Staff key revoked'),
  'personal_data.erased': t('Personal data erased'),
  'personal_data.exported': t('Personal data exported'),
  'provider.created': t('Provider created'),
  'provider.updated': t('Provider changed'),
  'provider.url_rotated': t('Provider’s URL rotated'),
  'provider.revoked': t('Provider revoked'),
  'callback.retried': t('Callback retried'),
  'callback.dismissed': t('Callback dismissed'),
  'pix.accepted': t('Pix accepted'),
  'pix.dismissed': t('Pix dismissed'),
  'pix.reopened': t('Pix reopened'),
});

export function describeActor({ kind, name, onBehalfOf }: AuditEntry['actor']): string {
  // A staff key's name is a person's choice. The server's names for the others are in English.
  const names = { admin: t('Admin key'), key: t('API key'), portal: t('Portal link'), staff: name, system: 'Arauto' };
  return onBehalfOf ? `${onBehalfOf} (${names[kind]})` : names[kind];
}
