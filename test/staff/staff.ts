import { clientOf, ok } from '../support/arauto.js';

/** A new staff key, with `call` as its client. */
export async function hire(arauto, role, fields = {}, headers = {}) {
  const made = await ok(arauto.admin('POST', '/admin/v1/keys', { name: `The ${role} key`, role, ...fields }));
  return { ...made, call: clientOf(arauto.url, made.key, headers) };
}

/** A client for a portal link's token. */
export const holderOfLink = (arauto, { url }) => clientOf(arauto.url, url.split('#token=')[1]);

/** The newest audit entries. */
export const auditOf = async (arauto, search = '') =>
  (await ok(arauto.admin('GET', `/admin/v1/audit?limit=100&${search}`))).data;
