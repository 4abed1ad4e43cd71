/** The next group may have to wait for a lock, and this one's answers must not wait with it. */
const MAX_HOLD_MS = 5;

/**
 * Holds what follows a commit, its answers and its deliveries, while the next group is read and planned. That work then
 * fills the time in which the database commits. Done first, it would leave the database idle, and then the thread.
 */
export class FollowUps {
  private readonly held: (() => void)[] = [];
  private timer: NodeJS.Timeout | undefined;

  readonly hold = (followUp: () => void): void => {
    this.held.push(followUp);
    this.timer ??= setTimeout(this.release, MAX_HOLD_MS);
  };

  readonly release = (): void => {
    clearTimeout(this.timer);
    this.timer = undefined;
    for (const followUp of this.held.splice(0)) followUp();
  };
}
