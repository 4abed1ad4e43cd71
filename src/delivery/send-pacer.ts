const SENDS_A_TURN = 8;

/**
 * Starts a commit's requests a few in each turn of the event loop. Starting hundreds at once would keep the next commit
 * from reaching the database, which would stand idle meanwhile.
 */
export class SendPacer {
  private readonly sends: (() => void)[] = [];
  private overdue = 0;

  add(send: () => void): void {
    if (this.sends.push(send) === 1) setImmediate(() => this.drain());
  }

  /** Starts all that waits in the next turn. Each publishing commit calls it, so that publishing cannot outrun sending. */
  hurry(): void {
    this.overdue = this.sends.length;
  }

  private drain(): void {
    const starting = this.sends.splice(0, Math.max(SENDS_A_TURN, this.overdue));
    this.overdue = 0;
    if (this.sends.length > 0) setImmediate(() => this.drain());
    for (const send of starting) send();
  }
}
