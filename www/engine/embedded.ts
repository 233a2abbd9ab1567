// Files are inlined into the page as five digits for every four bytes. Base64 would add 120 kB.

/** None of them has to be escaped in a string, or can end a script element. */
const DIGITS =
  "!#%&()*+,-./0123456789:;=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[]^_abcdefghijklmnopqrstuvwxyz~";

/** For the build. The first digit says how many bytes of padding there are. */
export function toText(bytes: Uint8Array): string {
  const words = new Uint32Array(Math.ceil(bytes.length / 4));
  new Uint8Array(words.buffer).set(bytes);
  const digits = (word: number): string =>
    [4, 3, 2, 1, 0].map((place) => DIGITS[Math.floor(word / 85 ** place) % 85]).join("");
  return `${words.byteLength - bytes.length}${Array.from(words, digits).join("")}`;
}

/** The bytes of a file that the build inlined. */
export function embedded(text: string): Uint8Array<ArrayBuffer> {
  const values = Uint8Array.from({ length: 128 }, (_, code) =>
    DIGITS.indexOf(String.fromCharCode(code)),
  );
  const words = new Uint32Array((text.length - 1) / 5);
  for (let index = 0, at = 1; index < words.length; index++) {
    let word = 0;
    for (const end = at + 5; at < end; at++) word = word * 85 + (values[text.charCodeAt(at)] ?? 0);
    words[index] = word;
  }
  return new Uint8Array(words.buffer, 0, words.byteLength - Number(text[0]));
}
