// Types only, so that none of these files reaches the bundle.

import type { Static } from '@sinclair/typebox';
import type { ALARM_REASONS, HoldReason } from '../../../src/core/vocabulary';
import type * as admin from '../../../src/http/schemas/admin';
import type * as common from '../../../src/http/schemas/common';
import type * as deliveries from '../../../src/http/schemas/deliveries';
import type * as endpoints from '../../../src/http/schemas/endpoints';
import type * as overview from '../../../src/http/schemas/overview';
import type * as payments from '../../../src/http/schemas/payments';
import type * as pix from '../../../src/http/schemas/pix';
import type * as previews from '../../../src/http/schemas/previews';
import type * as providers from '../../../src/http/schemas/providers';
import type * as replays from '../../../src/http/schemas/replays';
import type * as staff from '../../../src/http/schemas/staff';

export type { StaffRole } from '../../../src/core/actor';
export type { UnsentCode } from '../../../src/core/unsent-codes';
export type {
  CancelReason,
  DeliveryStatus,
  DeskAction,
  EndpointMode,
  FailureCode,
  IgnoredCode,
  PixStatus,
  ScenarioName,
} from '../../../src/core/vocabulary';
export type { PublicCharge as Charge, PublicPayout as Payout } from '../../../src/payments/schemas';

export type ErrorBody = Static<typeof common.ErrorBody>;
export type Brand = Static<typeof common.Brand>;

export type Account = Static<typeof endpoints.Account>;
export type Endpoint = Static<typeof endpoints.Endpoint>;
export type EndpointList = Static<typeof endpoints.EndpointList>;
export type CreatedEndpoint = Static<typeof endpoints.CreatedEndpoint>;
export type EndpointPreview = Static<typeof previews.EndpointPreview>;
export type RotatedSecret = Static<typeof endpoints.RotatedSecret>;
export type TestResult = Static<typeof endpoints.TestResult>;
export type CheckResult = Static<typeof endpoints.CheckResult>;
export type Check = CheckResult['checks'][number];
export type CatalogEntry = Static<typeof endpoints.CatalogEntry>;

export type Delivery = Static<typeof deliveries.Delivery>;
export type DeliveryDetail = Static<typeof deliveries.DeliveryDetail>;
export type Attempt = DeliveryDetail['logs'][number];
export type DeliveryPage = Static<typeof deliveries.DeliveryPage>;
export type ReplayJob = Static<typeof replays.ReplayJob>;
export type ReplayJobList = Static<typeof replays.ReplayJobList>;
export type Stats = Static<typeof deliveries.Stats>;
export type Overview = Static<typeof overview.Overview>;
export type EndpointActivity = Overview['endpoints'][number];

export type SandboxTimeline = Static<typeof payments.SandboxTimeline>;
export type ScenarioList = Static<typeof payments.ScenarioList>;
export type ScenarioRun = Static<typeof payments.ScenarioRun>;

export type Tenant = Static<typeof admin.Tenant>;
export type TenantPage = Static<typeof admin.TenantPage>;
export type CreatedTenant = Static<typeof admin.CreatedTenant>;
export type Key = Static<typeof admin.Key>;
export type KeyList = Static<typeof admin.KeyList>;
export type CreatedKey = Static<typeof admin.CreatedKey>;
export type PortalLink = Static<typeof admin.PortalLink>;
export type TimelineEntry = Static<typeof admin.TimelineEntry>;
export type BrandList = Static<typeof admin.BrandList>;
export type OperatorOverview = Static<typeof overview.OperatorOverview>;
export type SearchResult = Static<typeof admin.SearchResult>;
export type ErasureResult = Record<'resources' | 'events' | 'pix' | 'callbacks', number>;

export type Me = Static<typeof staff.Me>;
export type StaffKey = Static<typeof staff.StaffKey>;
export type StaffKeyList = Static<typeof staff.StaffKeyList>;
export type CreatedStaffKey = Static<typeof staff.CreatedStaffKey>;
export type AuditEntry = Static<typeof staff.AuditEntry>;

export type Provider = Static<typeof providers.Provider>;
export type ProviderList = Static<typeof providers.ProviderList>;
export type CreatedProvider = Static<typeof providers.CreatedProvider>;
export type Callback = Static<typeof providers.Callback>;

export type Pix = Static<typeof pix.Pix>;
export type PixPage = Static<typeof pix.PixPage>;
export type PixReason = HoldReason | (typeof ALARM_REASONS)[number];
export type Reconciliation = Static<typeof pix.Reconciliation>;
