// The course of one drag, between the pointer's events and the loop that sends them.

export class Gesture {
  id = crypto.randomUUID();
  isCancelled = false;
  /** Settles once the server has all of it. It fails if the end of the drag was refused. */
  done = Promise.resolve();
  #hasMoved = true;
  #isReleased = false;
  #wake = () => {};

  /** There is more to send. Moves that come while the server is busy are sent as one. */
  advance() {
    this.#hasMoved ||= !this.#isReleased;
    this.#wake();
  }

  release() {
    this.#isReleased = true;
    this.#wake();
  }

  /** Gives whether it was still under way. The rest of the drag then does nothing. */
  cancel() {
    if (this.#isReleased) return false;
    [this.isCancelled, this.#hasMoved] = [true, false];
    this.release();
    return true;
  }

  /** Waits, and gives whether there is more to send. */
  async next() {
    while (!this.#hasMoved && !this.#isReleased) {
      await new Promise((resolve) => (this.#wake = () => resolve(undefined)));
    }
    const hasMoved = this.#hasMoved;
    this.#hasMoved = false;
    return hasMoved;
  }
}
