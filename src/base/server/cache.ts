/** A map that forgets its oldest entry when full, for what one isolate remembers between requests. */
export class Cache<Value> extends Map<string, Value> {
  override set(key: string, value: Value): this {
    if (this.size >= 10_000 && !this.has(key)) this.delete(this.keys().next().value as string);
    return super.set(key, value);
  }
}
