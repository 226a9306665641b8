/** Puts a text on one line, and escapes all that a renderer would take for markup or a link. */
export function escapeMarkdown(text: string): string {
  const words = text.split(/[\s\p{Cc}]+/u).filter(Boolean);
  // Some renderers link an address even when it is escaped, but none does in a code span.
  const safe = words.map((word) =>
    /:\/\/|www\.|@/i.test(word)
      ? `\`${word.replaceAll("`", "'")}\``
      : word.replace(/[\\`*_[\]<>&|~#$]/g, "\\$&"),
  );
  return safe.join(" ").replace(/^[-+=]|(?<=^\d+)[.)]/, "\\$&");
}

/** Escapes text for XML and HTML, and drops the characters that XML forbids even when escaped. */
export function escapeMarkup(text: string): string {
  return text
    .replace(/[^\t\n\r\x20-\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/gu, "")
    .replace(/[<>&"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}
