import type { Payload } from './agent.js';

/** A field of a payload as text, empty when it is missing or something else. */
export function textOf(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

export function fieldsOf(value: unknown): Payload {
  return typeof value === 'object' && value !== null ? (value as Payload) : {};
}
