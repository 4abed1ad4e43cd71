import { createContext, useContext } from 'react';
import type { StaffRole } from '../api/types';
import { t } from '../i18n';

/** What the console offers, and to whom besides the owner. The server decides; this only keeps dead buttons off screen. */
const ROLES_FOR = {
  overview: ['metrics'],
  read: ['support', 'finance'],
  decide: ['finance'],
  createTenants: ['backend'],
  writableLinks: ['backend'],
  own: [],
} satisfies Record<string, StaffRole[]>;

export type Ability = keyof typeof ROLES_FOR;

export const may = (role: StaffRole, ability: Ability): boolean =>
  role === 'owner' || (ROLES_FOR[ability] as StaffRole[]).includes(role);

export const RoleContext = createContext<StaffRole>('metrics');

export function useMay(ability: Ability): boolean {
  return may(useContext(RoleContext), ability);
}

export function describeRoles(): Record<StaffRole, [name: string, reach: string]> {
  return {
    support: [t('Support'), t('Reads tenants, deliveries and Pix, and replays. Never sees a secret.')],
    finance: [t('Finance'), t('What support may do, plus the Pix desk’s decisions and reconciliation.')],
    publisher: [t('Publisher'), t('Sends reports, and reads the operator’s feed.')],
    backend: [t('Backend'), t('What a publisher may do, plus creating tenants and portal links.')],
    metrics: [t('Metrics'), t('Reads the metrics and the overview.')],
    owner: [t('Owner'), t('Everything, including marking a charge as paid.')],
  };
}
