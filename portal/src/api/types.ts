// Types only: nothing of the server reaches the bundle.
import type { Static } from '@sinclair/typebox';
import type * as admin from '../../../src/http/schemas/admin';
import type * as common from '../../../src/http/schemas/common';
import type * as deliveries from '../../../src/http/schemas/deliveries';
import type * as endpoints from '../../../src/http/schemas/endpoints';
import type * as payments from '../../../src/http/schemas/payments';

export type {
  CancelReason,
  DeliveryStatus,
  EndpointMode,
  FailureCode,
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
export type RotatedSecret = Static<typeof endpoints.RotatedSecret>;
export type TestResult = Static<typeof endpoints.TestResult>;
export type CheckResult = Static<typeof endpoints.CheckResult>;
export type Check = CheckResult['checks'][number];
export type CatalogEntry = Static<typeof endpoints.CatalogEntry>;

export type Delivery = Static<typeof deliveries.Delivery>;
export type DeliveryDetail = Static<typeof deliveries.DeliveryDetail>;
export type Attempt = DeliveryDetail['logs'][number];
export type DeliveryPage = Static<typeof deliveries.DeliveryPage>;
export type BulkReplayResult = Static<typeof deliveries.BulkReplayResult>;
export type Stats = Static<typeof deliveries.Stats>;
export type Overview = Static<typeof deliveries.Overview>;
export type EndpointActivity = Overview['endpoints'][number];

export type MedCasePage = Static<typeof payments.MedCasePage>;
export type ScenarioList = Static<typeof payments.ScenarioList>;
export type ScenarioRun = Static<typeof payments.ScenarioRun>;

export type Tenant = Static<typeof admin.Tenant>;
export type TenantPage = Static<typeof admin.TenantPage>;
export type CreatedTenant = Static<typeof admin.CreatedTenant>;
export type Key = Static<typeof admin.Key>;
export type KeyList = Static<typeof admin.KeyList>;
export type CreatedKey = Static<typeof admin.CreatedKey>;
export type PortalLink = Static<typeof admin.PortalLink>;
export type Provider = Static<typeof admin.Provider>;
export type ProviderList = Static<typeof admin.ProviderList>;
export type CreatedProvider = Static<typeof admin.CreatedProvider>;
export type Pix = Static<typeof admin.Pix>;
export type Timeline = Static<typeof admin.Timeline>;
export type TimelineEntry = Static<typeof admin.TimelineEntry>;
export type BrandList = Static<typeof admin.BrandList>;
export type OperatorOverview = Static<typeof admin.OperatorOverview>;
