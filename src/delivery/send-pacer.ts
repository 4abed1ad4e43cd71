const SLICE = 8;

/**
 * Starts the sends of a commit a few at a time. Started all at once, they would keep the next commit from reaching the
 * database, which would stand idle meanwhile.
 */
export class SendPacer {
  private readonly sends: (() => void)[] = [];
  private overdue = 0;

  add(send: () => void): void {
    if (this.sends.push(send) === 1) setImmediate(() => this.drain());
  }

  /** The next commit is on its way, so all that waits can start. That also keeps publishing from outrunning sending. */
  hurry(): void {
    this.overdue = this.sends.length;
  }

  private drain(): void {
    const starting = this.sends.splice(0, Math.max(SLICE, this.overdue));
    this.overdue = 0;
    if (this.sends.length > 0) setImmediate(() => this.drain());
    for (const send of starting) send();
  }
}
