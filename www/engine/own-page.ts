// The file that this page came from. On `file://` it cannot be fetched, so it is read from the
// document, before anything is painted.

/** They are named one by one, because extensions add elements of their own. */
const PAGE_PARTS = [
  "meta[charset]",
  "meta[name=viewport]",
  "meta[name=color-scheme]",
  "meta[name=description]",
  "meta[http-equiv=Content-Security-Policy]",
  "title",
  "link[rel=icon]",
  "script[type=module]:not([src])",
  "style[rel=stylesheet]",
];

function html(selector: string): string {
  return document.querySelector(selector)?.outerHTML ?? "";
}

function page(): string {
  const head = PAGE_PARTS.map((part) => html(`head > ${part}`)).join("\n");
  return `<!doctype html>\n<html lang="en"><head>\n${head}\n</head><body>${html("#app")}</body></html>\n`;
}

function report(): File | undefined {
  const mark = html("meta[name=selftime-report]");
  // Its name is part of the address, so it stays the same wherever the file is moved.
  return mark ? new File([mark, html("#selftime-report")], "this report") : undefined;
}

/** Without any report. Under `npm run dev`, the page is not one file. */
export const ownHtml: string | undefined = import.meta.env.DEV ? undefined : page();

/** The report that was saved inside it. */
export const ownReport: File | undefined = report();
