import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import { present } from './collections.js';
import { SetupError } from './errors.js';
import { sha256 } from './ids.js';

const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** Encrypts with the newest key (AES-256-GCM), and decrypts with whichever key a value names. */
export class Keyring {
  readonly newestId: string;
  private readonly keys: Map<string, Buffer>;

  constructor(hexKeys: string[]) {
    this.keys = new Map(hexKeys.map((hex) => [sha256(hex.toLowerCase()).slice(0, 8), Buffer.from(hex, 'hex')]));
    this.newestId = present(this.ids[0], 'An encryption key');
  }

  get ids(): string[] {
    return [...this.keys.keys()];
  }

  /** Refuses a list of keys that cannot open secrets sealed with all of these. */
  require(keyIds: string[]): void {
    const missing = keyIds.find((id) => !this.keys.has(id));
    if (missing) {
      throw new SetupError(
        `Wrong encryption key: this database's secrets are encrypted with a key (id ${missing}) that ARAUTO_ENCRYPTION_KEY, or the data folder's encryption-key file, does not list.`,
      );
    }
  }

  seal(value: unknown): string {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv('aes-256-gcm', this.key(this.newestId), nonce);
    const encrypted = Buffer.concat([cipher.update(JSON.stringify(value)), cipher.final()]);
    return `${this.newestId}.${Buffer.concat([nonce, cipher.getAuthTag(), encrypted]).toString('base64')}`;
  }

  open<T>(sealed: string): T {
    const [keyId = '', encoded = ''] = sealed.split('.');
    const bytes = Buffer.from(encoded, 'base64');
    const decipher = createDecipheriv('aes-256-gcm', this.key(keyId), bytes.subarray(0, NONCE_BYTES));
    decipher.setAuthTag(bytes.subarray(NONCE_BYTES, NONCE_BYTES + TAG_BYTES));
    return JSON.parse(
      Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES + TAG_BYTES)), decipher.final()]).toString(),
    );
  }

  /** Gives nothing for a value that is damaged, or whose key is not listed. */
  tryOpen<T>(sealed: string): T | undefined {
    try {
      return this.open<T>(sealed);
    } catch {
      return undefined;
    }
  }

  private key(keyId: string): Buffer {
    return present(this.keys.get(keyId), `The encryption key with the id ${keyId}`);
  }
}
