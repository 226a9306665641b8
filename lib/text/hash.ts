/** Hashes a text to a whole number from 1 to 2^52. It is fast, and not cryptographic. */
export function hashOf(text: string): number {
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;
  for (let place = 0; place < text.length; place++) {
    const code = text.charCodeAt(place);
    low = Math.imul(low ^ code, 0x01000193);
    high = Math.imul(high + code, 0x2c1b3c6d) ^ (high >>> 15);
  }
  return (high >>> 12) * 2 ** 32 + ((low ^ (low >>> 16)) >>> 0) + 1;
}
