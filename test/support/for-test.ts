import { onTestFinished } from 'vitest';
import { ADMIN_KEY, ENCRYPTION_KEY, newLocation, removeLocation, startArauto } from './arauto.js';
import { Load } from './load.js';

/** An empty database that is removed when the test ends, after whatever was started on it. */
export async function locationForTest(database) {
  const location = await newLocation(database);
  onTestFinished(() => removeLocation(location));
  return location;
}

export async function startForTest(options) {
  const arauto = await startArauto(options);
  onTestFinished(() => arauto.stop());
  return arauto;
}

export function loadForTest() {
  const load = new Load({ adminKey: ADMIN_KEY, encryptionKey: ENCRYPTION_KEY });
  onTestFinished(() => load.close());
  return load;
}

/** How many attempts a server has made, by its log. */
export const attemptsOf = ({ logs }) => logs.filter((line) => line.includes('"msg":"attempt"')).length;
