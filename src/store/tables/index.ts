// Every table but `migrations`. A test holds these declarations against the real schema of both databases.

export * from './counters.js';
export * from './deliveries.js';
export * from './endpoints.js';
export * from './events.js';
export * from './installation.js';
export * from './payments.js';
export * from './pix.js';
export * from './providers.js';
export * from './replay-jobs.js';
export * from './saved-answers.js';
export * from './staff.js';
export * from './tenants.js';
