// Files are inlined into the page as two digits for every 13 bits. Base64 would add 150 kB.

/** Printable ASCII, but for what has to be escaped in a string or can end a script element. */
const DIGITS = Array.from({ length: 95 }, (_, at) => String.fromCharCode(32 + at))
  .filter((digit) => !'"\\<`'.includes(digit))
  .join("");
const BITS = 13;

/** For the build. The first digit says whether the last byte is padding. */
export function toText(bytes: Uint8Array): string {
  const pairs = Array.from({ length: Math.ceil((8 * bytes.length) / BITS) }, (_, index) => {
    const [first = 0, second = 0, third = 0] = bytes.subarray((BITS * index) >> 3);
    const value = ((first | (second << 8) | (third << 16)) >> ((BITS * index) & 7)) % 2 ** BITS;
    return `${DIGITS[value % DIGITS.length]}${DIGITS[Math.floor(value / DIGITS.length)]}`;
  });
  return `${((BITS * pairs.length) >> 3) - bytes.length}${pairs.join("")}`;
}

/** The bytes of a file that the build inlined. */
export function embedded(text: string): Uint8Array<ArrayBuffer> {
  const values = Uint8Array.from({ length: 128 }, (_, code) =>
    DIGITS.indexOf(String.fromCharCode(code)),
  );
  const [bytes, base] = [new Uint8Array((BITS * (text.length >> 1)) >> 3), DIGITS.length];
  for (let at = 1, written = 0, bits = 0, count = 0; at < text.length; at += 2) {
    const value =
      (values[text.charCodeAt(at)] ?? 0) + base * (values[text.charCodeAt(at + 1)] ?? 0);
    bits |= value << count;
    for (count += BITS; count >= 8; count -= 8, bits >>= 8) bytes[written++] = bits;
  }
  return bytes.subarray(0, bytes.length - Number(text[0]));
}
