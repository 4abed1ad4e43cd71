// Generated from the OpenAPI document by `npm run generate:sdk`. Do not edit.

import type * as api from './types.generated.js';

export interface Operations {
  createEndpoint: { takes: { body: api.EndpointCreate }; gives: api.CreatedEndpoint };
  listEndpoints: { takes: object; gives: api.EndpointList };
  getEndpoint: { takes: { id: string }; gives: api.Endpoint };
  updateEndpoint: { takes: { id: string; body: api.EndpointUpdate }; gives: api.Endpoint };
  deleteEndpoint: { takes: { id: string }; gives: api.DeletedEndpoint };
  rotateEndpointSecret: { takes: { id: string; body: api.SecretRotation }; gives: api.RotatedSecret };
  testEndpoint: { takes: { id: string; body: api.TestRequest }; gives: api.TestResult };
  checkEndpoint: { takes: { id: string }; gives: api.CheckResult };
  listDeliveries: { takes: { query: api.ListDeliveriesQuery }; gives: api.DeliveryPage };
  getDelivery: { takes: { id: string }; gives: api.DeliveryDetail };
  replayDelivery: { takes: { id: string }; gives: api.Delivery };
  replayDeliveries: { takes: { body: api.BulkReplay }; gives: api.BulkReplayResult };
  listEvents: { takes: { query: api.ListEventsQuery }; gives: api.EventPage };
  readFeed: { takes: { query: api.ReadFeedQuery }; gives: api.FeedPage };
  getStats: { takes: object; gives: api.Stats };
  getOverview: { takes: { query: api.GetOverviewQuery }; gives: api.Overview };
  rotateAccountSecret: { takes: { body: api.SecretRotation }; gives: api.RotatedSecret };
  getEventCatalog: { takes: object; gives: api.CatalogEntry[] };
  getAccount: { takes: object; gives: api.Account };
  getCharge: { takes: { id: string }; gives: api.Charge };
  getPayout: { takes: { id: string }; gives: api.Payout };
  listMedCases: { takes: { query: api.ListMedCasesQuery }; gives: api.MedCasePage };
  getMedCase: { takes: { id: string }; gives: api.MedCase };
  createTestCharge: { takes: { body: api.SandboxCharge }; gives: api.Charge };
  payTestCharge: { takes: { id: string }; gives: api.Charge };
  expireTestCharge: { takes: { id: string }; gives: api.Charge };
  failTestCharge: { takes: { id: string }; gives: api.Charge };
  refundTestCharge: { takes: { id: string; body: api.SandboxRefund }; gives: api.Charge };
  disputeTestCharge: { takes: { id: string; body: api.SandboxDispute }; gives: api.MedCase };
  simulatePayout: { takes: { body: api.SandboxPayout }; gives: api.Payout };
  listScenarios: { takes: object; gives: api.ScenarioList };
  runScenario: { takes: { name: string; body: api.ScenarioRequest }; gives: api.ScenarioRun };
  publishReport: { takes: { body: api.Report }; gives: api.ReportResult };
  publishBatch: { takes: { body: api.Batch }; gives: api.BatchResult };
  createTenant: { takes: { body: api.TenantCreate }; gives: api.Tenant | api.CreatedTenant };
  listTenants: { takes: { query: api.ListTenantsQuery }; gives: api.TenantPage };
  getTenant: { takes: { id: string }; gives: api.Tenant };
  updateTenant: { takes: { id: string; body: api.TenantUpdate }; gives: api.Tenant };
  createKey: { takes: { id: string; body: api.KeyCreate }; gives: api.CreatedKey };
  listKeys: { takes: { id: string }; gives: api.KeyList };
  revokeKey: { takes: { id: string; keyId: string }; gives: api.Deleted };
  importEndpoint: { takes: { id: string; body: api.EndpointImport }; gives: api.Endpoint | api.CreatedEndpoint };
  createPortalLink: { takes: { id: string; body: api.PortalLinkCreate }; gives: api.PortalLink };
  endPortalLinks: { takes: { id: string }; gives: api.EndedLinks };
  getTimeline: { takes: { id: string; query: api.GetTimelineQuery }; gives: api.Timeline };
  erasePersonalData: { takes: { body: api.Erasure }; gives: api.ErasureResult };
  listBrands: { takes: object; gives: api.BrandList };
  getOperatorOverview: { takes: object; gives: api.OperatorOverview };
  createProvider: { takes: { body: api.ProviderCreate }; gives: api.CreatedProvider };
  listProviders: { takes: object; gives: api.ProviderList };
  revokeProvider: { takes: { id: string }; gives: api.Deleted };
  listPix: { takes: { id: string; query: api.ListPixQuery }; gives: api.PixPage };
}

export const ROUTES: Record<keyof Operations, [method: string, path: string]> = {
  createEndpoint: ['POST', '/v1/webhooks/endpoints'],
  listEndpoints: ['GET', '/v1/webhooks/endpoints'],
  getEndpoint: ['GET', '/v1/webhooks/endpoints/{id}'],
  updateEndpoint: ['PATCH', '/v1/webhooks/endpoints/{id}'],
  deleteEndpoint: ['DELETE', '/v1/webhooks/endpoints/{id}'],
  rotateEndpointSecret: ['POST', '/v1/webhooks/endpoints/{id}/rotate-secret'],
  testEndpoint: ['POST', '/v1/webhooks/endpoints/{id}/test'],
  checkEndpoint: ['POST', '/v1/webhooks/endpoints/{id}/check'],
  listDeliveries: ['GET', '/v1/webhooks/deliveries'],
  getDelivery: ['GET', '/v1/webhooks/deliveries/{id}'],
  replayDelivery: ['POST', '/v1/webhooks/deliveries/{id}/replay'],
  replayDeliveries: ['POST', '/v1/webhooks/deliveries/replay-bulk'],
  listEvents: ['GET', '/v1/webhooks/events'],
  readFeed: ['GET', '/v1/webhooks/feed'],
  getStats: ['GET', '/v1/webhooks/stats'],
  getOverview: ['GET', '/v1/webhooks/overview'],
  rotateAccountSecret: ['POST', '/v1/webhooks/rotate-secret'],
  getEventCatalog: ['GET', '/v1/webhooks/event-catalog'],
  getAccount: ['GET', '/v1/account'],
  getCharge: ['GET', '/v1/charges/{id}'],
  getPayout: ['GET', '/v1/payouts/{id}'],
  listMedCases: ['GET', '/v1/med/cases'],
  getMedCase: ['GET', '/v1/med/cases/{id}'],
  createTestCharge: ['POST', '/v1/sandbox/charges'],
  payTestCharge: ['POST', '/v1/sandbox/charges/{id}/pay'],
  expireTestCharge: ['POST', '/v1/sandbox/charges/{id}/expire'],
  failTestCharge: ['POST', '/v1/sandbox/charges/{id}/fail'],
  refundTestCharge: ['POST', '/v1/sandbox/charges/{id}/refund'],
  disputeTestCharge: ['POST', '/v1/sandbox/charges/{id}/dispute'],
  simulatePayout: ['POST', '/v1/sandbox/payouts'],
  listScenarios: ['GET', '/v1/sandbox/scenarios'],
  runScenario: ['POST', '/v1/sandbox/scenarios/{name}'],
  publishReport: ['POST', '/admin/v1/events'],
  publishBatch: ['POST', '/admin/v1/events/batch'],
  createTenant: ['POST', '/admin/v1/tenants'],
  listTenants: ['GET', '/admin/v1/tenants'],
  getTenant: ['GET', '/admin/v1/tenants/{id}'],
  updateTenant: ['PATCH', '/admin/v1/tenants/{id}'],
  createKey: ['POST', '/admin/v1/tenants/{id}/keys'],
  listKeys: ['GET', '/admin/v1/tenants/{id}/keys'],
  revokeKey: ['DELETE', '/admin/v1/tenants/{id}/keys/{keyId}'],
  importEndpoint: ['POST', '/admin/v1/tenants/{id}/endpoints'],
  createPortalLink: ['POST', '/admin/v1/tenants/{id}/portal-links'],
  endPortalLinks: ['DELETE', '/admin/v1/tenants/{id}/portal-links'],
  getTimeline: ['GET', '/admin/v1/tenants/{id}/timeline'],
  erasePersonalData: ['POST', '/admin/v1/erasures'],
  listBrands: ['GET', '/admin/v1/brands'],
  getOperatorOverview: ['GET', '/admin/v1/overview'],
  createProvider: ['POST', '/admin/v1/providers'],
  listProviders: ['GET', '/admin/v1/providers'],
  revokeProvider: ['DELETE', '/admin/v1/providers/{id}'],
  listPix: ['GET', '/admin/v1/providers/{id}/pix'],
};
