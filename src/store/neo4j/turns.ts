/** Queues by key, so that tasks which would only wait for one lock in Neo4j wait here, without a connection. */
export class Turns {
  private readonly tails = new Map<string, Promise<unknown>>();

  take<T>(key: string, task: () => Promise<T>): Promise<T> {
    const result = (this.tails.get(key) ?? Promise.resolve()).then(task);
    const leave = (): void => {
      if (this.tails.get(key) === tail) this.tails.delete(key);
    };
    const tail = result.then(leave, leave);
    this.tails.set(key, tail);
    return result;
  }
}

/** All who ask before a task begins share its answer, so no answer is older than its question. */
export class SharedTurns<Answer> {
  private readonly turns = new Turns();
  private readonly upcoming = new Map<string, Promise<Answer>>();

  take(key: string, task: () => Promise<Answer>): Promise<Answer> {
    const answer =
      this.upcoming.get(key) ??
      this.turns.take(key, () => {
        this.upcoming.delete(key);
        return task();
      });
    this.upcoming.set(key, answer);
    return answer;
  }
}
