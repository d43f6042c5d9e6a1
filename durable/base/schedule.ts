import { host } from "./host.ts";

/** The platform gives up on an alarm that keeps throwing, so a job that fails is put off instead. */
const RETRY_MS = 10_000;

/** A time that is always past. It never changes, so the same alarm is not set twice. */
export const AT_ONCE = 1;

export interface Job {
  /** When it next has work, by what the object has stored. */
  due(): number | undefined;
  run(): unknown;
}

/** An object has one alarm. This keeps it at the earliest of the object's jobs. */
export class Schedule {
  readonly #ctx: DurableObjectState;
  readonly #jobs: Record<string, Job>;
  readonly #retries = new Map<Job, number>();
  /** The alarm that this instance last set. */
  #alarm = Number.POSITIVE_INFINITY;

  constructor(ctx: DurableObjectState, jobs: Record<string, Job>) {
    this.#ctx = ctx;
    this.#jobs = jobs;
  }

  #timeOf(job: Job): number {
    return this.#retries.get(job) ?? job.due() ?? Number.POSITIVE_INFINITY;
  }

  /** Call it straight after a write. The alarm then shares that commit, so no work is left without one. */
  update(): void {
    const time = Math.min(...Object.values(this.#jobs).map((job) => this.#timeOf(job)));
    if (time === this.#alarm) return;
    const { id, storage } = this.#ctx;
    if (Number.isFinite(time)) void storage.setAlarm(host.room?.bookAlarm(id, time) ?? time);
    else void storage.deleteAlarm();
    this.#alarm = time;
  }

  /** The object's `alarm`: runs the jobs that are due, in their order. */
  async ring(): Promise<void> {
    for (const [name, job] of Object.entries(this.#jobs)) {
      try {
        if (this.#timeOf(job) > Date.now()) continue;
        this.#retries.delete(job);
        await job.run();
      } catch (error) {
        console.error(`The job ${name} of ${this.#ctx.id.name} failed for now.`, error);
        this.#retries.set(job, Date.now() + RETRY_MS);
      }
    }
    // The alarm that is running is used up, even if the next one is for the same time.
    this.#alarm = Number.NaN;
    this.update();
  }

  /** For an object that is being erased. */
  clear(): Promise<void> {
    this.#retries.clear();
    this.#alarm = Number.POSITIVE_INFINITY;
    return this.#ctx.storage.deleteAlarm();
  }
}
