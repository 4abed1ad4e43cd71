/** A member of a `Bag`, which keeps its place there. */
export interface Bagged {
  placeInBag: number;
}

/**
 * A set for objects that come and go thousands of times a second. A `Set` that lives long leaves its discarded tables
 * in V8's old generation, where they keep former members alive until the next full collection.
 */
export class Bag<Member extends Bagged> {
  private readonly members: Member[] = [];

  add(member: Member): void {
    member.placeInBag = this.members.push(member) - 1;
  }

  /** The member must be in the bag. */
  delete({ placeInBag }: Member): void {
    const last = this.members.pop() as Member;
    if (placeInBag === this.members.length) return;
    this.members[placeInBag] = last;
    last.placeInBag = placeInBag;
  }

  list(): Member[] {
    return [...this.members];
  }
}
