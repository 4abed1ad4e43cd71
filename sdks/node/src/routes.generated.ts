// Generated from the OpenAPI document by `npm run generate:sdk`. Do not edit.

import type * as api from './types.generated.js';

export interface Operations {
  previewEndpointCreation: { takes: { body: api.EndpointCreate }; gives: api.EndpointPreview };
  previewEndpointChange: { takes: { id: string; body: api.EndpointChange }; gives: api.EndpointPreview };
  createEndpoint: { takes: { body: api.EndpointCreate }; gives: api.CreatedEndpoint };
  listEndpoints: { takes: { query: api.ListEndpointsQuery }; gives: api.EndpointList };
  getEndpoint: { takes: { id: string }; gives: api.Endpoint };
  updateEndpoint: { takes: { id: string; body: api.EndpointUpdate }; gives: api.Endpoint };
  deleteEndpoint: { takes: { id: string }; gives: api.DeletedEndpoint };
  rotateEndpointSecret: { takes: { id: string; body: api.SecretRotation }; gives: api.RotatedSecret };
  testEndpoint: { takes: { id: string; body: api.TestRequest }; gives: api.TestResult };
  checkEndpoint: { takes: { id: string }; gives: api.CheckResult };
  listDeliveries: { takes: { query: api.ListDeliveriesQuery }; gives: api.DeliveryPage };
  getDelivery: { takes: { id: string; query: api.GetDeliveryQuery }; gives: api.DeliveryDetail };
  replayDelivery: { takes: { id: string }; gives: api.Delivery };
  replayDeliveries: { takes: { body: api.BulkReplay }; gives: api.BulkReplayResult };
  listEvents: { takes: { query: api.ListEventsQuery }; gives: api.EventPage };
  readFeed: { takes: { query: api.ReadFeedQuery }; gives: api.FeedPage | api.TextFeedPage };
  getStats: { takes: { query: api.GetStatsQuery }; gives: api.Stats };
  getOverview: { takes: { query: api.GetOverviewQuery }; gives: api.Overview };
  startReplay: { takes: { body: api.ReplayCreate }; gives: api.ReplayDryRun | api.ReplayJob };
  listReplays: { takes: object; gives: api.ReplayJobList };
  getReplay: { takes: { id: string }; gives: api.ReplayJob };
  stopReplay: { takes: { id: string }; gives: api.ReplayJob };
  recoverEndpoint: { takes: { id: string; body: api.Recovery }; gives: api.ReplayDryRun | api.ReplayJob };
  startOperatorReplay: { takes: { body: api.OperatorReplayCreate }; gives: api.ReplayDryRun | api.ReplayJob };
  listOperatorReplays: { takes: object; gives: api.ReplayJobList };
  getOperatorReplay: { takes: { id: string }; gives: api.ReplayJob };
  stopOperatorReplay: { takes: { id: string }; gives: api.ReplayJob };
  rotateAccountSecret: { takes: { body: api.SecretRotation }; gives: api.RotatedSecret };
  listAuditEntries: { takes: { query: api.ListAuditEntriesQuery }; gives: api.AuditPage };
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
  closeTestDispute: { takes: { id: string; body: api.SandboxDisputeClosing }; gives: api.MedCase };
  triggerTestEvent: { takes: { body: api.SandboxEvent }; gives: api.SandboxEventRun };
  simulatePayout: { takes: { body: api.SandboxPayout }; gives: api.Payout };
  getTestTimeline: { takes: { id: string }; gives: api.SandboxTimeline };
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
  putEndpoint: {
    takes: { id: string; endpointId: string; body: api.EndpointImport };
    gives: api.Endpoint | api.CreatedEndpoint;
  };
  createPortalLink: { takes: { id: string; body: api.PortalLinkCreate }; gives: api.PortalLink };
  endPortalLinks: { takes: { id: string }; gives: api.EndedLinks };
  getMe: { takes: object; gives: api.Me };
  createStaffKey: { takes: { body: api.StaffKeyCreate }; gives: api.CreatedStaffKey };
  listStaffKeys: { takes: object; gives: api.StaffKeyList };
  revokeStaffKey: { takes: { id: string }; gives: api.Deleted };
  listAllAuditEntries: { takes: { query: api.ListAllAuditEntriesQuery }; gives: api.AuditPage };
  search: { takes: { query: api.SearchQuery }; gives: api.SearchResult };
  listAllDeliveries: { takes: { query: api.ListAllDeliveriesQuery }; gives: api.OperatorDeliveryPage };
  getTimeline: { takes: { id: string; query: api.GetTimelineQuery }; gives: api.Timeline };
  listBrands: { takes: object; gives: api.BrandList };
  getOperatorOverview: { takes: { query: api.GetOperatorOverviewQuery }; gives: api.OperatorOverview };
  erasePersonalData: { takes: { body: api.Erasure }; gives: api.ErasureResult };
  exportPersonalData: { takes: { body: api.ExportRequest }; gives: api.ExportPage };
  createProvider: { takes: { body: api.ProviderCreate }; gives: api.CreatedProvider };
  listProviders: { takes: object; gives: api.ProviderList };
  updateProvider: { takes: { id: string; body: api.ProviderUpdate }; gives: api.Provider };
  revokeProvider: { takes: { id: string }; gives: api.Deleted };
  rotateProviderUrl: { takes: { id: string; body: api.UrlRotation }; gives: api.CreatedProvider };
  listPix: { takes: { id: string; query: api.ListPixQuery }; gives: api.PixPage };
  listCallbacks: { takes: { query: api.ListCallbacksQuery }; gives: api.CallbackPage };
  getCallback: { takes: { id: string }; gives: api.Callback };
  retryCallback: { takes: { id: string }; gives: api.Callback };
  dismissCallback: { takes: { id: string; body: api.CallbackDismissal }; gives: api.Callback };
  searchPix: { takes: { query: api.SearchPixQuery }; gives: api.PixPage };
  getPix: { takes: { endToEndId: string }; gives: api.Pix };
  acceptPix: { takes: { endToEndId: string; body: api.PixAcceptance }; gives: api.Pix };
  dismissPix: { takes: { endToEndId: string; body: api.PixNote }; gives: api.Pix };
  reopenPix: { takes: { endToEndId: string; body: api.PixNote }; gives: api.Pix };
  getReconciliation: { takes: { query: api.GetReconciliationQuery }; gives: api.Reconciliation };
}

export const ROUTES: Record<keyof Operations, [method: string, path: string]> = {
  previewEndpointCreation: ['POST', '/v1/webhooks/endpoints/preview'],
  previewEndpointChange: ['POST', '/v1/webhooks/endpoints/{id}/preview'],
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
  startReplay: ['POST', '/v1/webhooks/replays'],
  listReplays: ['GET', '/v1/webhooks/replays'],
  getReplay: ['GET', '/v1/webhooks/replays/{id}'],
  stopReplay: ['DELETE', '/v1/webhooks/replays/{id}'],
  recoverEndpoint: ['POST', '/v1/webhooks/endpoints/{id}/recover'],
  startOperatorReplay: ['POST', '/admin/v1/replays'],
  listOperatorReplays: ['GET', '/admin/v1/replays'],
  getOperatorReplay: ['GET', '/admin/v1/replays/{id}'],
  stopOperatorReplay: ['DELETE', '/admin/v1/replays/{id}'],
  rotateAccountSecret: ['POST', '/v1/webhooks/rotate-secret'],
  listAuditEntries: ['GET', '/v1/webhooks/audit'],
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
  closeTestDispute: ['POST', '/v1/sandbox/disputes/{id}/close'],
  triggerTestEvent: ['POST', '/v1/sandbox/events'],
  simulatePayout: ['POST', '/v1/sandbox/payouts'],
  getTestTimeline: ['GET', '/v1/sandbox/payments/{id}/timeline'],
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
  putEndpoint: ['PUT', '/admin/v1/tenants/{id}/endpoints/{endpointId}'],
  createPortalLink: ['POST', '/admin/v1/tenants/{id}/portal-links'],
  endPortalLinks: ['DELETE', '/admin/v1/tenants/{id}/portal-links'],
  getMe: ['GET', '/admin/v1/me'],
  createStaffKey: ['POST', '/admin/v1/keys'],
  listStaffKeys: ['GET', '/admin/v1/keys'],
  revokeStaffKey: ['DELETE', '/admin/v1/keys/{id}'],
  listAllAuditEntries: ['GET', '/admin/v1/audit'],
  search: ['GET', '/admin/v1/search'],
  listAllDeliveries: ['GET', '/admin/v1/deliveries'],
  getTimeline: ['GET', '/admin/v1/tenants/{id}/timeline'],
  listBrands: ['GET', '/admin/v1/brands'],
  getOperatorOverview: ['GET', '/admin/v1/overview'],
  erasePersonalData: ['POST', '/admin/v1/erasures'],
  exportPersonalData: ['POST', '/admin/v1/exports'],
  createProvider: ['POST', '/admin/v1/providers'],
  listProviders: ['GET', '/admin/v1/providers'],
  updateProvider: ['PATCH', '/admin/v1/providers/{id}'],
  revokeProvider: ['DELETE', '/admin/v1/providers/{id}'],
  rotateProviderUrl: ['POST', '/admin/v1/providers/{id}/rotate-url'],
  listPix: ['GET', '/admin/v1/providers/{id}/pix'],
  listCallbacks: ['GET', '/admin/v1/callbacks'],
  getCallback: ['GET', '/admin/v1/callbacks/{id}'],
  retryCallback: ['POST', '/admin/v1/callbacks/{id}/retry'],
  dismissCallback: ['POST', '/admin/v1/callbacks/{id}/dismiss'],
  searchPix: ['GET', '/admin/v1/pix'],
  getPix: ['GET', '/admin/v1/pix/{endToEndId}'],
  acceptPix: ['POST', '/admin/v1/pix/{endToEndId}/accept'],
  dismissPix: ['POST', '/admin/v1/pix/{endToEndId}/dismiss'],
  reopenPix: ['POST', '/admin/v1/pix/{endToEndId}/reopen'],
  getReconciliation: ['GET', '/admin/v1/reconciliation'],
};
