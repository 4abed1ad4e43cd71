/** All shares together get this many full allowances. Past that, each share may hold only one thing at a time. */
const FULL_SHARES = 8;

/** Counts how much of something each share holds. A share that holds nothing always has room, so none starves. */
export class Allowance {
  private readonly held = new Map<string, number>();
  private total = 0;

  constructor(private readonly perShare: number) {}

  /** `own` is what the asking request already holds. If that is all that its share holds, it has room, however large. */
  hasRoom(share: string, amount: number, own = 0): boolean {
    const held = this.held.get(share) ?? 0;
    return held === own || (held + amount <= this.perShare && this.total + amount <= FULL_SHARES * this.perShare);
  }

  /** A negative amount gives back. */
  add(share: string, amount: number): void {
    const held = (this.held.get(share) ?? 0) + amount;
    this.total += amount;
    if (held === 0) this.held.delete(share);
    else this.held.set(share, held);
  }
}
