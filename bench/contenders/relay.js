// The ceiling: it signs and sends, and stores nothing. Its answer waits for the receivers', which bounds what is in flight.
import { post, serveReports } from './plain.js';

await serveReports((deliveries) => Promise.all(deliveries.map(post)));
