import localFont from "next/font/local";

// Next reads these options at build time, so each must be written out. It preloads the two Latin
// faces, which keeps text from jumping as they arrive.
const inter = localFont({
  src: "../node_modules/@fontsource-variable/inter/files/inter-latin-wght-normal.woff2",
  variable: "--font-inter",
  weight: "100 900",
  adjustFontFallback: false,
});

// Antonio's own metrics set capitals low in their line. The overrides centre them in a bar.
const antonio = localFont({
  src: "../node_modules/@fontsource-variable/antonio/files/antonio-latin-wght-normal.woff2",
  variable: "--font-antonio",
  weight: "100 700",
  adjustFontFallback: false,
  declarations: [
    { prop: "ascent-override", value: "110%" },
    { prop: "descent-override", value: "20%" },
  ],
});

const antonioExtended = localFont({
  src: "../node_modules/@fontsource-variable/antonio/files/antonio-latin-ext-wght-normal.woff2",
  variable: "--font-antonio-extended",
  weight: "100 700",
  adjustFontFallback: false,
  preload: false,
  declarations: [
    { prop: "ascent-override", value: "110%" },
    { prop: "descent-override", value: "20%" },
    { prop: "unicode-range", value: "U+0100-02BA, U+1E00-1EFF" },
  ],
});

/** The classes that define the theme's font variables. */
export const FONTS = [inter, antonio, antonioExtended].map(({ variable }) => variable).join(" ");
